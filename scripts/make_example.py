"""Redraw the examples: what zihand asks for in the Long Cang font, as images and as photos of sheets. Needs npm.

python scripts/make_example.py [--cache FOLDER]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image, ImageDraw, ImageFont
from reference.packages import CACHE, unpacked

import zihand
from zihand.characters.symbols import is_wide
from zihand.ink.sample import BASELINE

FOLDER = Path(__file__).parents[1] / "examples/long-cang"
PHOTOS = FOLDER.with_name("photos")
CELL, SIZE = 160, 128
SHOT = Shot(side=2200, tilt=12, turn=4, curl=3, shadow=0.7, light=(1, 0.96, 0.9), desk=90, quality=70)


def written(char: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    image = Image.new("L", (CELL, CELL), 255)
    y, anchor = (CELL / 2, "mm") if is_wide(char) else (CELL * BASELINE, "ms")
    ImageDraw.Draw(image).text((CELL / 2, y), char, font=font, fill=0, anchor=anchor)
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    package = unpacked("npm", "@fontsource/long-cang@5.3.0", parser.parse_args().cache) / "package"
    path = package / "files/long-cang-chinese-simplified-400-normal.woff"
    font, has = ImageFont.truetype(path, SIZE), TTFont(path).getBestCmap()
    FOLDER.mkdir(parents=True, exist_ok=True)
    for old in FOLDER.glob("*.png"):
        old.unlink()
    for char in zihand.characters_to_write():
        written(char, font).save(FOLDER / f"{char}.png", optimize=True)
    shutil.copy(package / "LICENSE", FOLDER / "OFL.txt")

    PHOTOS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        sheet = zihand.make_sheet(Path(folder, "sheet.pdf"))
        for number, chars in enumerate(sheet.pages):
            page, origin = paper.printed_page(sheet.sheet, number)
            for index, char in enumerate(chars):
                if ord(char) in has:
                    paper.fill(page, origin, index, np.asarray(written(char, font)), size=1.05)
            (PHOTOS / f"page{number + 1}.jpg").write_bytes(photograph(page, np.random.default_rng(number), SHOT))
    shutil.copy(package / "LICENSE", PHOTOS / "OFL.txt")


if __name__ == "__main__":
    main()
