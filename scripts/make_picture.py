"""Redraw docs/example.png: some of the example's samples, beside text made only of generated characters.

python scripts/make_picture.py
"""

import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

import zihand

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "examples/long-cang"
TEXT = (  # the Thousand Character Classic, which repeats no character
    "天地玄黄宇宙洪荒日月盈昃辰宿列张寒来暑往秋收冬藏闰余成岁律吕调阳云腾致雨露结为霜"
    "金生丽水玉出昆冈剑号巨阙珠称夜光果珍李柰菜重芥姜海咸河淡鳞潜羽翔龙师火帝鸟官人皇"
)
CELL, ROWS, SAMPLE_COLUMNS, MADE_COLUMNS, MARGIN, GAP = 96, 5, 5, 10, 30, 70


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = zihand.make_font(SAMPLES, Path(folder, "example.ttf"))
        with report.font.open("rb") as file:
            font = ImageFont.truetype(file, round(CELL * 0.9))
    top, right = MARGIN + 50, MARGIN + SAMPLE_COLUMNS * CELL + GAP
    page = Image.new("L", (right + MADE_COLUMNS * CELL + MARGIN, top + ROWS * CELL + MARGIN), 255)
    pen, caption = ImageDraw.Draw(page), ImageFont.load_default(26)
    pen.text((MARGIN, MARGIN), f"{ROWS * SAMPLE_COLUMNS} of the {len(report.written)} samples", 90, caption)
    pen.text((right, MARGIN), "Generated: none of these is among the samples", 90, caption)
    for i, char in enumerate(zihand.characters_to_write(ROWS * SAMPLE_COLUMNS)):
        sample = ImageOps.crop(Image.open(SAMPLES / f"{char}.png"), 10).resize((CELL - 6, CELL - 6))
        row, column = divmod(i, SAMPLE_COLUMNS)
        page.paste(ImageOps.expand(sample, 1, 200), (MARGIN + column * CELL, top + row * CELL))
    for i, char in enumerate([char for char in TEXT if char not in report.written][: ROWS * MADE_COLUMNS]):
        row, column = divmod(i, MADE_COLUMNS)
        pen.text((right + column * CELL, top + (row + 0.8) * CELL), char, 0, font, anchor="ls")
    page.save(ROOT / "docs/example.png", optimize=True)


if __name__ == "__main__":
    main()
