"""Redraw examples/long-cang: the characters that zihand asks for, in the Long Cang handwriting font. Needs npm.

python scripts/make_example.py [--cache FOLDER]
"""

import argparse
import shutil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from reference.packages import CACHE, unpacked

import zihand

FOLDER = Path(__file__).parents[1] / "examples/long-cang"
CELL, SIZE = 160, 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    package = unpacked("npm", "@fontsource/long-cang@5.3.0", parser.parse_args().cache) / "package"
    font = ImageFont.truetype(package / "files/long-cang-chinese-simplified-400-normal.woff", SIZE)
    FOLDER.mkdir(parents=True, exist_ok=True)
    for old in FOLDER.glob("*.png"):
        old.unlink()
    for char in zihand.characters_to_write():
        image = Image.new("L", (CELL, CELL), 255)
        ImageDraw.Draw(image).text((CELL / 2, CELL / 2), char, font=font, fill=0, anchor="mm")
        image.save(FOLDER / f"{char}.png", optimize=True)
    shutil.copy(package / "LICENSE", FOLDER / "OFL.txt")


if __name__ == "__main__":
    main()
