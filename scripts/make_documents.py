"""Draw docs/documents.jpg: the four example documents, in the example's hand.

python scripts/make_documents.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image

import zihand

ROOT = Path(__file__).parents[1]
DOCUMENTS = ROOT / "examples/documents"
WIDTH, HEIGHT, GAP = 800, 740, 12  # pixels
PAGES: dict[str, dict[str, Any]] = {
    "leave-request.md": {"ruling": "xinzhi", "ink": zihand.PageInk("fountain"), "margin": (10, 14)},
    "homework.md": {"ruling": "ruled", "size": 7, "ink": zihand.PageInk("pencil", scanned=True), "margin": (8, 14)},
    "essay.md": {"ruling": "zuowen", "margin": (10, 14)},
    "letter.md": {"background": DOCUMENTS / "notebook.jpg", "ink": zihand.PageInk("ballpoint")},
}


def main() -> None:
    picture = Image.new("RGB", (2 * WIDTH + GAP, 2 * HEIGHT + GAP), "#999999")
    with TemporaryDirectory() as folder:
        hand = zihand.collect(ROOT / "examples/long-cang", Path(folder, "me.hand")).hand
        for number, (name, options) in enumerate(PAGES.items()):
            page = Image.open(zihand.write(hand, DOCUMENTS / name, Path(folder, f"{name}.png"), **options).files[0])
            page.thumbnail((WIDTH, 2 * WIDTH), Image.Resampling.LANCZOS)
            top = WIDTH // 8 if "background" in options else 0
            corner = number % 2 * (WIDTH + GAP), number // 2 * (HEIGHT + GAP)
            picture.paste(page.crop((0, top, WIDTH, top + HEIGHT)), corner)
    picture.save(ROOT / "docs/documents.jpg", quality=80, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
