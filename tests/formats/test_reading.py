import csv
import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import Image

import zihand
from tests.inks import EXAMPLE, example_image, gnt_record, pot_record
from zihand.formats.labels import label_from_name
from zihand.formats.samples import read_samples

PNG = (EXAMPLE / "我.png").read_bytes()


def read(*paths):
    skipped = []
    return list(read_samples(paths, skipped.append)), skipped


def fill(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@pytest.mark.parametrize(
    ("stem", "label"),
    [
        *((stem, "永") for stem in ("永", "永_2", "永 (2)", "永 - 副本", "U+6C38", "u+6c38_3", "uni6C38")),
        ("U+003F", "?"),
        ("_", "_"),
        ("e\u0301", "é"),
        ("U+20BB7", "𠮷"),
        *((stem, None) for stem in ("永远", "IMG_0042", "0001", "U+D800", "U+FFFFFF", "U+000A", " ", "")),
    ],
)
def test_labels_from_names(stem, label):
    assert label_from_name(stem) == label


def test_a_folder_is_read_to_any_depth_without_its_litter(tmp_path):
    files = {"永.PNG": PNG, "第二天/和_2.png": PNG, "photo.png": PNG, "notes.txt": b"x"}
    litter = {".DS_Store": b"x", "Thumbs.db": b"x", "._永.png": b"x", "__MACOSX/永.png": b"x"}
    samples, skipped = read(fill(tmp_path, files | litter), tmp_path / "永.PNG")
    assert sorted(sample.label or "" for sample in samples) == ["", "和", "永"]
    assert skipped == []


def test_numbered_images_are_not_taken_for_digits(tmp_path):
    fill(tmp_path, {f"series/{n}.png": PNG for n in (1, 2, 10)} | {"digits/1.png": PNG})
    assert [sample.label for sample in read(tmp_path)[0]] == ["1", None, None, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
def test_a_label_table_in_any_encoding(tmp_path, encoding):
    chars = zihand.characters_to_write(30, traditional=encoding == "big5")
    lines = ["file\tchar", "", *(f"{n:03}.png\t{char} " for n, char in enumerate(chars))]
    fill(tmp_path, {f"{n:03}.png": PNG for n in range(30)} | {"labels.tsv": "\r\n".join(lines).encode(encoding)})
    samples, skipped = read(tmp_path)
    assert "".join(sample.label for sample in samples) == chars
    assert skipped == []


@pytest.mark.parametrize("separator", ",;")
def test_a_label_table_as_a_spreadsheet_saves_it(tmp_path, separator):
    labels = {"a, 1.png": "永", "b.png": ",", "c.png": '"', "d.png": ";"}
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("file", "label"), *labels.items()])
    fill(tmp_path, dict.fromkeys(labels, PNG) | {"labels.csv": table.getvalue().encode("utf-8-sig")})
    assert [sample.label for sample in read(tmp_path)[0]] == list(labels.values())


@pytest.mark.parametrize("suffix", [".json", ".s", ".tdic", ".pot", ".gnt"])
def test_an_empty_file_of_samples_is_an_error(tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").touch()
    with pytest.raises(zihand.InputError, match="it is empty"):
        list(zihand.read_samples(path))


def test_a_table_overrules_names_and_serves_images_given_one_by_one(tmp_path):
    table = 'a.png\t永\n"sub\\B.PNG"\t""""\nU+548C\tc.png\nd.png\t"\ngone.png\t九\n'
    fill(tmp_path, dict.fromkeys(["a.png", "sub/b.png", "c.png", "d.png"], PNG) | {"labels.tsv": table.encode()})
    samples, skipped = read(tmp_path)
    assert [sample.label for sample in samples] == ["永", "和", '"', '"']
    assert [cause for _, cause in skipped] == ["it lists gone.png, which is not there"]
    samples, skipped = read(tmp_path / "a.png")
    assert ([sample.label for sample in samples], skipped) == (["永"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5"])
def test_a_zip_whose_names_do_not_say_their_encoding(tmp_path, encoding):
    chars = zihand.characters_to_write(30, traditional=encoding == "big5")
    names = {f"{n:0{len(char.encode(encoding))}}.png": f"{char}.png" for n, char in enumerate(chars)}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for stand_in in names:
            archive.writestr(f"hand/{stand_in}", PNG)
    data = file.getvalue()
    for stand_in, name in names.items():
        data = data.replace(f"hand/{stand_in}".encode(), f"hand/{name}".encode(encoding))
    samples, skipped = read(fill(tmp_path, {"hand.ZIP": data}) / "hand.ZIP")
    assert ({sample.label for sample in samples}, skipped) == (set(chars), [])


def turned_with_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return image.rotate(90), {"exif": exif, "quality": 95}


@pytest.mark.parametrize(
    ("suffix", "convert"),
    [
        (".png", lambda image: (Image.merge("LA", [image.point(lambda _: 0), image.point(lambda v: 255 - v)]), {})),
        (".png", lambda image: (Image.fromarray(np.asarray(image).astype(np.uint16) * 257), {})),
        (".png", lambda image: (image.convert("P"), {})),
        (".jpg", lambda image: (image.convert("CMYK"), {"quality": 95})),
        (".jpeg", turned_with_exif),
        (".webp", lambda image: (image, {"lossless": True})),
    ],
    ids=["transparent", "16-bit", "palette", "CMYK", "EXIF", "WebP"],
)
def test_images_as_people_save_them(tmp_path, suffix, convert):
    image, options = convert(Image.open(io.BytesIO(PNG)))
    image.save(tmp_path / f"我{suffix}", **options)
    (sample,), _ = read(tmp_path)
    assert np.abs(sample.ink.astype(int) - example_image("我")).mean() < 1


def test_each_bad_file_is_named_with_its_cause(tmp_path):
    header = b"IHDR" + struct.pack(">II", 15000, 15000) + PNG[24:29]
    huge = PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]
    files = {"好.png": PNG, "空.png": b"", "断.png": PNG[:300], "大.png": huge, "a.docx": b"x", "labels.tsv": b"a,b"}
    bad_zip = fill(tmp_path / "other", {"cut.zip": b"PK\3\4"}) / "cut.zip"
    samples, skipped = read(fill(tmp_path / "in", files), tmp_path / "missing", bad_zip)
    assert [sample.label for sample in samples] == ["好"]
    causes = {"空.png": "not an image", "断.png": "damaged", "大.png": "pixels", "a.docx": "not read"}
    causes |= {"labels.tsv": "a tab", "missing": "No such file", "cut.zip": "archive is cut short"}
    assert len(skipped) == len(causes)
    for name, cause in causes.items():
        assert any(source.endswith(name) and cause in said for source, said in skipped)


def test_pot_swaps_label_bytes_and_keeps_relative_sizes(tmp_path):
    large, small = [[(0, 0), (100, 0)], [(50, -50), (50, 50)]], [[(500, 500), (510, 520)], [(505, 505)]]
    data = pot_record(b"\xa1\xb0\0\0", large) + pot_record(b"\0A\0\0", small) + pot_record(b"B\0\0\0", large)
    samples, skipped = read(fill(tmp_path, {"w.pot": data}) / "w.pot")
    assert ([sample.label for sample in samples], skipped) == (["啊", "A", "B"], [])
    assert [stroke.tolist() for stroke in samples[1].ink] == [[[500, 500], [510, 520]], [[505, 505]]]
    assert [tuple(sample.frame) for sample in samples[:2]] == [(-20, -70, 140), (435, 440, 140)]


def test_gnt_keeps_label_bytes_in_order(tmp_path):
    image = example_image("我")[:150]
    (sample,), _ = read(fill(tmp_path, {"w.gnt": gnt_record(b"\xb0\xa1", image)}))
    assert sample.label == "啊"
    assert np.array_equal(sample.ink, image)


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("w.pot", pot_record(b"\xa1\xb0\0\0", [[(0, 0), (9, 9)]])),
        ("w.gnt", gnt_record(b"\xb0\xa1", np.eye(3, dtype="u1"))),
    ],
    ids=["pot", "gnt"],
)
def test_a_cut_database_gives_its_whole_records_and_the_offset(tmp_path, name, record):
    for kept in range(1, len(record)):
        samples, (problem,) = read(fill(tmp_path, {name: record + record[:kept]}))
        assert len(samples) == 1
        assert f"byte {len(record)}" in problem.cause
