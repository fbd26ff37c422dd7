"""One letter for each row of a table."""

import pytest

import zihand
from zihand.api.documents import document_of
from zihand.documents.model import PageBreak, Style, Text

LETTER = zihand.parse_markdown("<u>{{ 称呼</u>}}：\n\n|座位|\n|-|\n|«座位»|")


@pytest.mark.parametrize(
    "data",
    [
        '称呼,座位\n各位老师,"第一桌,靠窗"\n各位同学\n'.encode(),
        "\ufeff称呼;座位;\r\n 各位老师 ;第一桌,靠窗;\r\n;;\r\n各位同学;;\r\n".encode(),
        "称呼\t座位\r\n各位老师\t第一桌,靠窗\r\n各位同学\t\r\n".encode("utf-16"),
        '称呼,座位\r\n各位老师,"第一桌,靠窗"\r\n各位同学,\r\n'.encode("gbk"),
    ],
    ids=range(4),
)
def test_a_table_gives_the_same_letters_however_it_was_saved(tmp_path, data):
    (tmp_path / "a.csv").write_bytes(data)
    document = document_of(LETTER, tmp_path / "a.csv")
    assert document.text == "各位老师：\n座位\n第一桌,靠窗\n各位同学：\n座位\n"
    assert document.blocks[0].spans == (Text("各位老师", Style(underline=True)), Text("："))
    assert document.blocks.count(PageBreak()) == 1


def test_a_value_stays_text():
    value = "**$x$** <u>{{座位}}</u>"
    assert document_of(LETTER, [{"称呼": value, "座位": 7}]).text == f"{value}：\n座位\n7"


@pytest.mark.parametrize(
    ("text", "table", "said"),
    [
        ("{{名}}", "a,b\n1,2", "no column is headed '名'; the columns are: a, b"),
        ("你好", "a\n1", "no field"),
        ("{{a}}", "a\n", "no rows"),
        ("{{a}}", "a,a\n1,2", "two columns"),
        ("{{a}}", "a,b\n1,2\n1,2,3", "line 3 has more cells"),
        ("{{a}}" + "永" * 9000, "a" + "\n1" * 5000, "500,000"),
    ],
    ids=range(6),
)
def test_a_slip_is_named(tmp_path, text, table, said):
    (tmp_path / "a.csv").write_text(table)
    with pytest.raises(zihand.InputError, match=said):
        document_of(text, tmp_path / "a.csv")
