"""Redraw docs/calligraphy.png: a verse in fonts that the CycleGAN engine made. No sample is shown.

python scripts/make_calligraphy.py CAPTION=FONT...
"""

import argparse
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

VERSE = "白日依山尽黄河入海流", "欲穷千里目更上一层楼"  # by Wang Zhihuan (688–742)
SIZE, CAPTION, MARGIN = 120, 24, 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", nargs="+")
    fonts, strip = parser.parse_args().fonts, len(VERSE) * SIZE + CAPTION + MARGIN
    page = Image.new("L", (len(VERSE[0]) * SIZE + 2 * MARGIN, len(fonts) * strip + MARGIN), 255)
    pen = ImageDraw.Draw(page)
    for number, (caption, path) in enumerate(one.split("=") for one in fonts):
        top, face = MARGIN + number * strip, ImageFont.truetype(path, SIZE)
        pen.text((MARGIN, top - 8), caption, 120, ImageFont.load_default(CAPTION))
        for row, line in enumerate(VERSE):
            pen.text((MARGIN, top + CAPTION + (row + 0.88) * SIZE), line, 20, face, anchor="ls")
    page.quantize(16).save(Path(__file__).parents[1] / "docs/calligraphy.png", optimize=True)


if __name__ == "__main__":
    main()
