"""Redraw docs/hands.png: one passage in several hands. Samples of its characters are withheld, so all are generated.

python scripts/make_paragraphs.py CAPTION=SAMPLES...
"""

import argparse
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import zihand

TEXT = (  # by Tao Yuanming (365–427)
    "晋太元中，武陵人捕鱼为业。缘溪行，忘路之远近。忽逢桃花林，夹岸数百步，"
    "中无杂树，芳草鲜美，落英缤纷。渔人甚异之，复前行，欲穷其林。"
)
INKS = ("#1b2447", "#203a9a", "#151515")
CAPTION = 26


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hands", nargs="+")
    strips = []
    for number, (caption, path) in enumerate(one.split("=") for one in parser.parse_args().hands):
        samples = [sample for sample in zihand.read_samples(path) if sample.label and sample.label not in TEXT]
        with tempfile.TemporaryDirectory() as folder:
            output, color = Path(folder, "page.png"), INKS[number % len(INKS)]
            zihand.write(samples, TEXT, output, paper="200x44", margin=4, color=color)
            strip = Image.open(output).convert("RGB")
        ImageDraw.Draw(strip).text((32, 0), caption, "#777", ImageFont.load_default(CAPTION))
        strips.append(strip)
    page = Image.new("RGB", (strips[0].width, 20 + sum(strip.height for strip in strips)), "white")
    for number, strip in enumerate(strips):
        page.paste(strip, (0, 20 + number * strip.height))
    page.quantize(64).save(Path(__file__).parents[1] / "docs/hands.png", optimize=True)


if __name__ == "__main__":
    main()
