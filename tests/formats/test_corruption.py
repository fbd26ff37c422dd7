"""Every file that is parsed, cut and corrupted by seed: it is read, or refused by name, quickly and in little memory.

Set ZIHAND_ROUNDS to try more.
"""

import os
import random
import shutil
import time
import tracemalloc
from io import BytesIO
from zipfile import ZipFile

import pytest
from fontTools import subset
from PIL import Image

import zihand
from tests.formats.test_databases import FORMATS, OTHERS
from tests.inks import EXAMPLE, example_sample, scrawled
from zihand.formats import images

ROUNDS = int(os.environ.get("ZIHAND_ROUNDS", 80))
MOST_SECONDS, MOST_BYTES = 20, 400 * 2**20
NUMBERS = b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\0", b"9e999", b"99999999", b"-1", b"[]", b"null"


def corrupted(data, rng):
    """Most changes fall near an end, where the headers and tables of contents are."""
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 3])):
        reach = rng.randrange(min(len(data), rng.choice([60, 400, len(data)])) or 1)
        at, number = rng.choice([reach, reach, max(len(data) - 1 - reach, 0)]), rng.choice(NUMBERS)
        byte, mark = rng.randbytes(1), bytes(rng.sample(b"(),9", 1))
        span, new = rng.choice([(1, byte), (1, mark), (len(number), number), (1, number), (len(data), b"")])
        data[at : at + span] = new
    return bytes(data)


def corrupted_within(data, rng):
    """A zip with one member corrupted and a right checksum."""
    old, file = ZipFile(BytesIO(data)), BytesIO()
    victim = rng.choice(old.namelist())
    with ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, corrupted(old.read(name), rng) if name == victim else old.read(name))
    return file.getvalue()


def check(victims, use, rounds=ROUNDS):
    use()
    rng, originals, refused = random.Random(victims[0].name), {path: path.read_bytes() for path in victims}, 0
    for number in range(rounds):
        data = originals[victim := rng.choice(victims)]
        victim.write_bytes((corrupted_within if data[:2] == b"PK" and number % 2 else corrupted)(data, rng))
        start = time.monotonic()
        tracemalloc.start()
        try:
            use()
        except zihand.InputError as error:
            refused += 1
            assert any(path.name in str(error) for path in victims) and "\n" not in str(error), error
        finally:
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        assert time.monotonic() - start < MOST_SECONDS and peak < MOST_BYTES, f"round {number}"
        victim.write_bytes(data)
    assert refused
    return refused


def check_samples(path, *others, rounds=ROUNDS):
    return check([path, *others], lambda: list(zihand.read_samples(path)), rounds)


@pytest.mark.parametrize("name", FORMATS | OTHERS)
def test_databases(tmp_path, name):
    for file, data in (files := (FORMATS | OTHERS)[name]).items():
        (tmp_path / file).write_bytes(data)
    assert check_samples(*(tmp_path / file for file in files), rounds=max(ROUNDS, 150)) > 30


@pytest.mark.parametrize("suffix", sorted(images.FORMATS.keys() - {".jpeg", ".tiff", ".heif"}))
def test_images(tmp_path, suffix, monkeypatch):
    monkeypatch.setattr(images, "PDF_SIDE", 200)
    Image.open(EXAMPLE / "我.png").convert("RGB").resize((64, 64)).save(path := tmp_path / f"我{suffix}")
    check_samples(path)


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "table"])
def test_archives_and_tables(tmp_path, kind):
    (folder := tmp_path / "scans").mkdir()
    shutil.copy(EXAMPLE / "我.png", folder / "a.png")
    (table := folder / "labels.tsv").write_text("file\tlabel\na.png\t我\n", "utf-8")
    if kind == "table":
        check([table], lambda: list(zihand.read_samples(folder)))
    else:
        check_samples(tmp_path / shutil.make_archive(tmp_path / "set", kind, folder))


def test_a_hand(tmp_path):
    samples = [example_sample("我"), zihand.Sample.from_strokes("十", scrawled("十", 0))]
    hand = zihand.collect(samples, tmp_path / "me.hand").hand
    check([hand], lambda: zihand.export(hand, shutil.rmtree(tmp_path / "out", True) or tmp_path / "out"))


def traces():
    return [zihand.Sample.from_strokes(char, scrawled(char, seed)) for char in "十口" for seed in range(2)]


def test_a_recognizer(tmp_path):
    model = zihand.train_recognizer(traces(), tmp_path / "my.model").model
    check([model], lambda: zihand.Recognizer(model).recognize(traces()[0]))


def test_a_googlenet(tmp_path):
    model = zihand.train_googlenet(traces(), tmp_path / "net.onnx", width=0.125, epochs=1).model
    check([model], lambda: zihand.evaluate(traces(), traces(), model=model), ROUNDS // 2)


def test_a_checkpoint(tmp_path):
    def resume():
        zihand.train_cyclegan(traces(), tmp_path / "run", recipe="small", steps=1, blocks=1, resume=True)

    resume()
    check([tmp_path / "run/checkpoint.safetensors"], resume, ROUNDS // 2)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_fonts(example_font, tmp_path, flavor):
    path, options = tmp_path / f"a.{flavor or 'ttf'}", [f"--flavor={flavor}"] * bool(flavor)
    subset.main([str(example_font[1]), "--text=永，A", "--name-IDs=1", f"--output-file={path}", *options])
    check([path], lambda: zihand.write(path, "永，A永", tmp_path / "a.png", paper="60x60", vertical=True))


def test_a_text(tmp_path):
    (path := tmp_path / "letter.txt").write_text("见字如面，窗外的雨刚停。" * 3, "gb18030")
    check([path], lambda: zihand.read_text(path))
