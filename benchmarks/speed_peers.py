"""The peers of `speed.py`, each doing zihand's job as its own manual says, on every core."""

import sys
from importlib import import_module
from multiprocessing import Pool
from pathlib import Path

from PIL import Image, ImageFont

PAGE, SIZE, MARGIN = (1654, 2339), 63, 157  # A4 at 200 dpi, with zihand's 8 mm characters and 20 mm margins


def handright(font: str, text: str) -> None:
    peer = import_module("handright")
    margins = {f"{side}_margin": MARGIN for side in ("left", "top", "right", "bottom")}
    paper, face = Image.new("RGB", PAGE, "white"), ImageFont.truetype(font, SIZE)
    template = peer.Template(paper, face, line_spacing=round(1.5 * SIZE), fill=(27, 36, 71), **margins)
    Path("out").mkdir()
    with Pool() as pool:
        for number, page in enumerate(peer.handwrite(Path(text).read_text("utf-8"), template, 0, pool.imap)):
            page.save(f"out/{number}.png")


def rapidocr(folder: str) -> None:
    engine = import_module("rapidocr").RapidOCR()
    for path in sorted(Path(folder).iterdir()):
        print(path, engine(path, use_det=False, use_cls=False).txts)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
