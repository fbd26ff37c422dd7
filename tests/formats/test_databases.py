"""Every reader of pen traces and databases, on files built from the published layouts."""

import gzip
import json
import shutil
import struct

import numpy as np
import pytest

import zihand
from tests.inks import EXAMPLE, SHARED, gnt_record, pot_record
from zihand import InputError

TEN = [[[20, 60], [60, 61], [110, 60]], [[64, 10], [64, 120]]]
TWO = [[[30, 40], [90, 40]], [[10, 90], [120, 90]]]
BOTH = [("十", TEN), ("二", TWO)]
HIT_LABELS = "十二".encode("gbk")


def hit_vectors():
    records = [bytes([len(t), *map(len, t), *(v for s in t for p in s for v in p)]) for t in (TEN, TWO)]
    return struct.pack("<i2H", 2, *map(len, records)) + b"".join(records)


def couch():
    index, data = struct.pack("<i", 2), b""
    for label, trace in BOTH:
        index += struct.pack("<BIII", 1, 0, 0, len(data))
        data += b"\2" + label.encode("gbk") + struct.pack("<3H2H2I", sum(map(len, trace)), 2, 2, 0, 3, 0, 70)
        data += b"".join(struct.pack("<H", len(s)) + np.array(s, "<u2").tobytes() for s in trace)
    return {"007.idx": index, "007.dat": data}


def mpf(rows):
    dimensions = len(rows[0][1])
    tail = struct.pack("<20sH20sii", b"GB", 2, b"unsigned char", len(rows), dimensions)
    head = b"MPF".ljust(8, b"\0") + b"a comment\0" + tail
    return struct.pack("<I", 4 + len(head)) + head + b"".join(c.encode("gbk") + bytes(row) for c, row in rows)


def tegaki(root):
    def strokes(trace):
        points = ("".join(f'<point x="{x}.0" y="{y}" timestamp="1"/>' for x, y in stroke) for stroke in trace)
        return "".join(f"<stroke>{stroke}</stroke>" for stroke in points)

    body = "".join(f"<character><utf8>&#{ord(c)};</utf8><strokes>{strokes(t)}</strokes></character>" for c, t in BOTH)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root}>{body}</{root}>'.encode()


INKML = """<ink xmlns="http://www.w3.org/2003/InkML"><annotation type="writer">007</annotation>
<traceFormat><channel name="T"/><channel name="Y"/><channel name="X"/></traceFormat>
<trace xml:id="a">0 60 20, 1'1'40, 2"-2"10</trace><trace id="b">0 10 64, 1 120 *</trace>
<traceGroup><traceGroup><annotation type="truth">十</annotation><traceView traceDataRef="#a"/>
<traceView traceDataRef="b"/></traceGroup><traceGroup><annotation type="truth">二</annotation>
<trace>0 40 30,1 40 90</trace><trace type="penUp">0 40 90,1 90 10</trace><trace>0 90 10,1'0!120</trace>
</traceGroup></traceGroup></ink>"""
ZINNIA = """(character (value 十)(width 128)(height 128)(strokes ((20 60)(60 61)(110 60))((64 10)(64 120))))
(character (width 128) (value 二)
  (strokes ((30 40) (90 40)) ((10 90) (120 90))))"""
TDIC = (
    "十\r\n:2\r\n3 (20 60) (60 61) (110 60) \r\n2 (64 10) (64 120)\r\n\r\n二\n:2\n2 (30 40) (90 40)\n2 (10 90) (120 90)"
)
OBJECTS = [{"label": label, "strokes": trace} for label, trace in BOTH]

FORMATS = {
    "pot": {"007-c.pot": b"".join(pot_record(c.encode("gbk")[::-1], t) for c, t in BOTH)},
    "hit": {"007_vectors": hit_vectors(), "labels.txt": HIT_LABELS},
    "hit with a header": {"007_vectors": hit_vectors(), "labels": b"\2\0\2" + HIT_LABELS},
    "couch": couch(),
    "tegaki": {"007.xml": tegaki("character-collection")},
    "tomoe": {"007.xml.gz": gzip.compress(tegaki("dictionary"))},
    "tdic": {"007.tdic": TDIC.encode("utf-8-sig")},
    "zinnia": {"007.s": ZINNIA.encode()},
    "inkml": {"a.inkml": INKML.encode("utf-16")},
    "json": {"007.json": json.dumps(OBJECTS, indent=1, ensure_ascii=False).encode()},
    "json lines": {"007.jsonl": "\n".join(map(json.dumps, OBJECTS)).encode()},
}
OTHERS = {
    "gnt": {"007.gnt": gnt_record(b"\xb0\xa1", np.eye(5, dtype="u1")) * 2},
    "mpf": {"007.mpf": mpf([("十", [1, 2, 3]), ("１", [4, 5, 6])])},
    "hit images": {"007_images": struct.pack("<IBB", 2, 3, 4) + bytes(range(24)), "labels.txt": HIT_LABELS},
}


def read(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return list(zihand.read_samples(folder / next(iter(files))))


def contents(samples):
    return [(sample.label, [stroke.tolist() for stroke in sample.ink]) for sample in samples]


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_alone_in_a_folder_and_in_archives(tmp_path, name):
    samples = read(tmp_path / "data/set", FORMATS[name])
    assert contents(samples) == BOTH
    assert {sample.writer for sample in samples} == {"007"}
    (tmp_path / "downloads").mkdir()
    zipped = shutil.make_archive(tmp_path / "downloads/set", "zip", tmp_path / "data")
    tarred = shutil.make_archive(tmp_path / "set", "gztar", tmp_path / "data")
    for path in (tmp_path / "data", zipped, tarred, tmp_path / "downloads"):
        assert contents(zihand.read_samples(path)) == BOTH


@pytest.mark.parametrize("name", [name for name in FORMATS | OTHERS if name != "tomoe"])
def test_a_cut_file_is_an_error_that_names_the_file_and_the_place(tmp_path, name):
    files = (FORMATS | OTHERS)[name]
    cut = next(file for file in reversed(files) if "labels" not in file)
    with pytest.raises(InputError, match=r"(byte|line) \d+") as error:
        read(tmp_path, files | {cut: files[cut][:-4]})
    assert cut in str(error.value)


def test_features_and_images(tmp_path):
    vectors = read(tmp_path, OTHERS["mpf"])
    assert [(sample.label, sample.ink.values.tolist()) for sample in vectors] == [("十", [1, 2, 3]), ("1", [4, 5, 6])]
    images = read(tmp_path / "Document/03", OTHERS["hit images"])
    assert images[1].ink.tolist() == np.arange(12, 24).reshape(3, 4).tolist()
    assert (images[1].label, images[1].writer, images[1].document) == ("二", "03/007", True)


def test_labels_that_do_not_match_in_number_are_refused(tmp_path):
    with pytest.raises(InputError, match="has 1 labels"):
        read(tmp_path, FORMATS["hit"] | {"labels.txt": HIT_LABELS[:2]})


@pytest.mark.parametrize("value", [TEN, [TEN], {"strokes": [[{"x": x, "y": y, "t": 1} for x, y in s] for s in TEN]}])
def test_json_as_applications_write_it(tmp_path, value):
    assert contents(read(tmp_path, {"十.json": json.dumps(value).encode()})) == [("十", TEN)]


def test_short_utf8_files_keep_their_labels(tmp_path):
    for char in zihand.characters_to_write(150) + zihand.characters_to_write(50, traditional=True):
        text = json.dumps({"label": char, "strokes": TEN}, ensure_ascii=False)
        assert read(tmp_path, {"sample.json": text.encode()})[0].label == char


@pytest.mark.parametrize(
    "text", ['{"strokes": 3}', "[[[1]]]", '[[[1, "a"]]]', "[[[NaN, 1]]]", "[" * 100_000, str([[[0, 1]] * 20_001])]
)
def test_json_that_is_not_strokes(tmp_path, text):
    with pytest.raises(InputError, match=r"a\.json"):
        read(tmp_path, {"a.json": text.encode()})


def test_folders_of_classes_and_folders_of_writers(tmp_path):
    for name in ("我/001.png", "我/002.png", "的/001.png", "anna/我.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(EXAMPLE / "我.png", tmp_path / name)
    found = [(sample.label, sample.writer) for sample in zihand.read_samples(tmp_path)]
    assert found == [("我", "anna"), ("我", "001"), ("我", "002"), ("的", "001")]


@pytest.mark.skipif(not SHARED.exists(), reason="needs real files")
@pytest.mark.parametrize(
    ("name", "count", "writers"), [("tegaki.tar.gz", 6606, 2), ("tegaki-zh_TW.xml", 39, 1), ("hiragana.tdic", 48, 1)]
)
def test_real_files(name, count, writers):
    samples = list(zihand.read_samples(SHARED / "data/pen" / name))
    assert (len(samples), len({sample.writer for sample in samples})) == (count, writers)
    assert all(sample.label and sample.ink for sample in samples)
