"""Tables of labels, as spreadsheets, pandas and people write them."""

import shutil

import pytest

import zihand
from tests.inks import EXAMPLE
from zihand.formats.samples import read_samples


def read(folder, table):
    for name in "abc":
        shutil.copy(EXAMPLE / "我.png", folder / f"img_{name}.png")
    text = table.format(*(f"img_{name}.png" for name in "abc")).replace("|", "\r\n")
    (folder / "labels.csv").write_bytes(text.encode("utf-8-sig"))
    skipped = []
    labels = "".join(sample.label or "?" for sample in read_samples([folder], skipped.append))
    return labels, [one.cause for one in skipped]


@pytest.mark.parametrize(
    ("table", "labels"),
    [
        ("1,{},永|2,{},和|3,{},九", "永和九"),
        ("{},1,永|{},2,和|{},3,九", "永和九"),
        (",file,label|0,{},永|1,{},和|2,{},九", "永和九"),
        (",Unnamed: 0,file,label|0,8,{},永|1,9,{},7|2,10,{},九", "永7九"),
        ("我的字,,,|,,,|序号,文件名,汉字,书写者|1,{},永,张|2,{},和,张|3,{},九,张|合计,3,,", "永和九"),
        ('"file" ,"label"|"1","{}","永"|"2","{}","和"|"3","{}","九"', "永和九"),
        ("sep=;|;No.;image;char;|;1;{};永;|;2;{};,;|;3;{};九;", "永,九"),
        ("file,label,char|{},0,永|{},1,和|{},2,九", "永和九"),
        ('file,note,label|{},"two|lines",永|{},好,和|{},,九', "永和九"),
        ("{},U+6C38,永|{},U+548C,和|{},U+4E5D,九", "永和九"),
        ("{}\t\t永|{}\t和|{}\t九", "永和九"),
        ("{}，永|{}, 和|{}，九", "永和九"),
        ('1,{},"|2,{},"|3,{},九', '""九'),
        ("1,{},永|2,{},|3,{},九", "永?九"),
        ("{},1|{},2|{},3", "123"),
        ("1,{},7|2,{},0|3,{},7", "707"),
        (",file,label|0,{},1|1,{},2|2,{},3", "123"),
        ("label,file|1,{}|2,{}|3,{}", "123"),
    ],
)
def test_the_label_column_is_found_among_the_others(tmp_path, table, labels):
    assert read(tmp_path, table) == (labels, [])


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("{},张,永|{},张,和|{},张,九", "line 1 could give img_a.png the label 张 or 永. Head the characters' column"),
        ("1,{}|2,{}|3,{}", "count rows"),
        ("file,序号|{},1|{},2|{},3", "count rows"),
        ("1,{},yong|2,{},he|3,{},jiu", "count rows"),
        ("file,label|{},3|{},1207|{},5", "count rows or classes"),
        ("{0},永|{1},和|{2},九|{0},水", "line 4 gives img_a.png a second label"),
    ],
)
def test_an_unclear_table_is_refused_with_its_images(tmp_path, table, said):
    labels, (cause,) = read(tmp_path, table)
    assert (labels, said in cause) == ("", True)
    with pytest.raises(zihand.InputError, match=said):
        zihand.collect(tmp_path, tmp_path / "me.hand")


def test_a_word_is_not_replaced_by_its_row_number(tmp_path):
    assert read(tmp_path, "1,{},永|2,{},和平|3,{},九") == ("永九", ["its label '和平' is not one character"])
