"""The inputs of `speed.py`, made in the current folder. Each ends in 1 or in 10, for its size."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
from capture import images_of, sheet_photo
from mockup import paper
from mockup.camera import Shot, photograph
from PIL import Image
from recognition import expression

import zihand
from zihand.characters.charsets import Charset, characters
from zihand.characters.reference import reference
from zihand.numeric import Bitmap


def text_of(count: int, rng: np.random.Generator) -> str:
    """Characters drawn by their frequency, which repeat less than those of real text do."""
    chars = list(characters(Charset.GB2312_1))
    chances = np.array([reference().frequency(char) for char in chars])
    return "".join(rng.choice(chars, count, p=chances / chances.sum()))


def as_json(samples: list[zihand.Sample]) -> str:
    traces = ((one, one.ink) for one in samples if isinstance(one.ink, tuple))
    rows = ({"label": one.label, "writer": one.writer, "strokes": [s.tolist() for s in ink]} for one, ink in traces)
    return "\n".join(map(json.dumps, rows))


def photos(images: dict[str, Bitmap], scale: int, rng: np.random.Generator) -> None:
    for number in range(scale):
        sheet = zihand.make_sheet("sheet.pdf", chars="".join(rng.choice(list(images), 100, replace=False)))
        Path(f"sheets{scale}/{number}.jpg").write_bytes(sheet_photo(sheet, 0, images, rng))
        text = "".join(filter(images.__contains__, text_of(200, rng)))
        page, count = paper.written_page([images[char] for char in text], rng, gap=0.3, paper="ruled")
        Path(f"pages{scale}/{number}.jpg").write_bytes(photograph(page, rng, Shot(4000, 5, 2, 0, 0.7)))
        Path(f"pages{scale}/{number}.txt").write_text(text[:count], "utf-8")


def main(seed: str, *files: str) -> None:
    rng = np.random.default_rng(int(seed))
    writers = [Path(one) for one in rng.permutation(files)[:20]]
    images = {char: image for char, image in images_of(writers[0]).items() if char in reference()}
    chars, traces = rng.permutation(list(images)).tolist(), list(zihand.read_samples(writers))
    for scale in (1, 10):
        for name in ("images", "sheets", "pages", "traces", "writers", "few"):
            Path(f"{name}{scale}").mkdir(exist_ok=True)
        for char in chars[: 200 * scale]:
            Image.fromarray(images[char]).save(f"images{scale}/{char}.png")
        zihand.collect(f"images{scale}", f"{scale}.hand")
        photos(images, scale, rng)
        Path(f"text{scale}.txt").write_text(text_of(1000 * scale, rng), "utf-8")
        picked = [traces[at] for at in rng.choice(len(traces), 1100 * scale, replace=False)]
        picked = [one for one in picked if one.label in images and one.ink][: 1000 * scale]
        Path(f"traces{scale}/all.jsonl").write_text(as_json(picked))
        Path(f"traces{scale}.s").write_text("".join(map(expression, picked)), "utf-8")
        for number, writer in enumerate(writers[: 2 * scale]):
            for name in ("writers", "few")[: 1 + (number < scale)]:
                shutil.copy(writer, f"{name}{scale}")
        classes, names = set(chars[: 30 * scale]), sorted({one.writer for one in traces})
        for name, half in (("a", names[:10]), ("b", names[10:])):
            own = [one for one in traces if one.label in classes and one.writer in half]
            Path(f"{name}{scale}.jsonl").write_text(as_json(own))
    zihand.make_font("1.hand", "1.ttf")
    zihand.train_cyclegan("images1", "run", steps=200)


if __name__ == "__main__":
    main(*sys.argv[1:])
