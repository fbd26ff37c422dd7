"""Text is read as it was typed, or refused with the cure."""

import zipfile

import pytest

import zihand
from tests.inks import EXAMPLE
from zihand.formats.text import decode

UTF8 = ["谢谢老师★★", "永", "é", "★", "（＾＿＾）", "亍丌兀", "# coding: gbk\n你好", "BMW 很好", "a" * 300_000 + "好"]
GBK = ["你好", "晚安", "再见", "张三", "王芳", "加油", "早上好", "我爱你", "对不起"]
GBK += ["生日快乐", "新年快乐", "圣诞快乐", "恭喜发财", "一路顺风"]
BIG5 = ["生日快樂", "早安～", "見字如面，你最近好嗎？"]


def zipped(path, names, encoding):
    """As Windows writes one: names in the system's encoding, with no flag."""
    raw = {f"<{number}>".ljust(len(name.encode(encoding)), "_"): name for number, name in enumerate(names)}
    with zipfile.ZipFile(path, "w") as archive:
        for stand_in in raw:
            archive.write(EXAMPLE / "我.png", stand_in)
    for stand_in, name in raw.items():
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), name.encode(encoding)))
    return path


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [*((name, UTF8) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")), ("gbk", GBK), ("cp950", BIG5)],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("end", ["", "\r\n"])
def test_short_texts_are_read_as_typed(encoding, texts, end):
    assert [decode((text + end).encode(encoding)) for text in texts] == [text + end for text in texts]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("单词".encode("gbk"), "not surely"),  # as good in Big5
        ("試試".encode("cp950"), "not surely"),
        ("don’t won’t".encode("cp1252"), "not surely"),
        ("谢谢老师".encode()[:-1], "cut short"),
        (rb"{\rtf1\ansi\ansicpg936 \'c4\'e3\'ba\'c3}", "formatted"),
        ("<!DOCTYPE html><p>你好".encode("utf-16"), "formatted"),
        (b'<?xml version="1.0"?><w:wordDocument/>', "formatted"),
        (b"%PDF-1.4\n1 0 obj\n", "not surely"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "not surely"),  # Word's and WPS's
        ((EXAMPLE / "我.png").read_bytes(), "not surely"),
    ],
    ids=range(10),
)
def test_what_is_unsure_or_not_plain_text_is_refused_with_the_cure(tmp_path, data, cause):
    (path := tmp_path / "信.txt").write_bytes(data)
    with pytest.raises(zihand.InputError, match=f"信.txt: .*{cause}.*save it as plain text in UTF-8"):
        zihand.read_text(path)
    with pytest.raises(zihand.InputError, match=f"信.txt: .*{cause}"):
        zihand.collect(EXAMPLE / "我.png", tmp_path / "me.hand", transcript=path)


def test_a_text_that_is_only_named_as_a_word_file_is_refused(run, tmp_path):
    (tmp_path / "信.docx").write_text("我", "utf-8")
    result = run("write", "me.hand", "信.docx", "-o", "a.pdf", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith("error: 信.docx: ")


@pytest.mark.parametrize("encoding", ["gbk", "cp950", "utf-8"])
@pytest.mark.parametrize("names", [["我.png", "你.png", "好.png"], [f"照片/照片{n}.png" for n in range(30)]])
def test_short_names_in_a_zip(tmp_path, encoding, names):
    archive = zipped(tmp_path / "a.zip", names, encoding)
    assert {sample.source for sample in zihand.read_samples(archive)} == {str(archive / name) for name in names}


def test_a_zip_of_unsure_names_is_not_mislabelled(tmp_path):
    with pytest.raises(zihand.InputError, match="unpack it"):
        list(zihand.read_samples(zipped(tmp_path / "a.zip", ["单.png", "词.png"], "gbk")))


def test_short_labels_in_a_table(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.png").write_bytes((EXAMPLE / "我.png").read_bytes())
    (tmp_path / "labels.csv").write_bytes("a.png,你\r\nb.png,好\r\n".encode("gbk"))
    assert [sample.label for sample in zihand.read_samples(tmp_path)] == ["你", "好"]
