"""Markdown as people type it."""

import pytest

import zihand
from zihand import parse_markdown
from zihand.documents.model import Divider, Formula, PageBreak, Paragraph, Style, Text


def forms(markdown, *fields):
    return [(one.text, *(getattr(one, name) for name in fields)) for one in parse_markdown(markdown).blocks]


@pytest.mark.parametrize(
    "right",
    [
        '<p align="right">名<br>日</p>',
        '<p align="right">\n名\n日\n</p>',
        "<div align=RIGHT>\n\n名\n\n日\n\n</div>",
        '<div style="text-align: right">名  \r\n日</div>',
    ],
)
def test_lines_are_aligned_by_html_and_a_title_is_centred(right):
    assert forms(f"# 题\n## 节\n<center>中</center>\n\n{right}\n\n尾", "align", "heading") == [
        ("题", "center", 1),
        ("节", "left", 2),
        ("中", "center", 0),
        ("名", "right", 0),
        ("日", "right", 0),
        ("尾", None, 0),
    ]


@pytest.mark.parametrize("indent", ["\u3000\u3000", "&emsp;&emsp;", "    "])
def test_an_indent_is_kept_however_it_is_typed(indent):
    assert forms(f"头\n\n{indent}**正**文") == [("头",), ("\u3000\u3000正文",)]


def test_emphasis_closes_beside_chinese_punctuation():
    (line,) = parse_markdown("**注意：**今天~~“下雨。”~~不<u>去</u>H<sub>2</sub>").blocks
    assert line.spans == (
        Text("注意：今天"),
        Text("“下雨。”", Style(struck=True)),
        Text("不"),
        Text("去", Style(underline=True)),
        Text("H"),
        Text("2", Style(script="sub")),
    )


def test_lists_are_numbered_and_nested():
    assert forms("3. 甲\n   续\n4. 乙\n   - 丙", "label", "left") == [
        ("甲", "3.", 0),
        ("续", "", 1.2),
        ("乙", "4.", 0),
        ("丙", "•", 1.2),
    ]


def test_tables_breaks_and_pinyin():
    markdown = "|a|b|\n|-:|:-:|\n|1<br>2||\n\n---\n\n\\newpage\n<ruby>好<rp>(</rp><rt>hǎo</rt><rp>)</rp></ruby>"
    table, *rest = parse_markdown(markdown).blocks
    cells = [[[(one.text, one.align) for one in cell.paragraphs] for cell in row] for row in table.rows]
    assert cells == [[[("a", "right")], [("b", "center")]], [[("1", "right"), ("2", "right")], []]]
    assert rest == [Divider(), PageBreak(), Paragraph((Text("好", ruby="hǎo"),))]


@pytest.mark.parametrize("text", ["价格$5，另一个$6。", "花了5$，还剩$3", "a $ $ b", "a<b>c <name> <张三> 1 < 2 & 3"])
def test_what_only_looks_like_markup_stays_text(text):
    assert parse_markdown(text).blocks == (Paragraph((Text(text),)),)


def test_formulas_are_inline_or_on_a_centred_line():
    first, second = parse_markdown("设$a_1*b_2*c<1$，\n$$x^2$$").blocks
    assert [type(span) for span in first.spans] == [Text, Formula, Text]
    assert (first.text, second.text, second.align) == ("设a_1*b_2*c<1，", "x^2", "center")


def test_what_a_pen_cannot_write_is_named():
    document = parse_markdown("---\ntitle: 信\n---\n![猫](a.png)[这里](https://example.com/a) <https://example.com/b>")
    assert (document.title, document.text) == ("信", "这里 https://example.com/b")
    assert document.left_out == ("the picture “猫”", "the address of a link, https://example.com/a")


@pytest.mark.parametrize(
    ("markdown", "said"),
    [
        (r"$\frac{1}{2$", "cannot make sense"),
        (r"$\farc12$", r"unknown command, \\farc"),
        ("$" + "x+" * 2000 + "1$", "too long"),
        ("<u>" * 200 + "</u>", "tags are open"),
        ("永" * 500_001, "500,000"),
    ],
    ids=range(5),
)
def test_a_slip_is_named(markdown, said):
    with pytest.raises(zihand.InputError, match=said):
        parse_markdown(markdown)


def test_a_txt_stays_plain_and_markdown_may_be_gbk(tmp_path):
    text = "# 今天天气很好，我们~~一起~~去公园散步。$x$"
    for name in ("a.txt", "a.md"):
        (tmp_path / name).write_bytes(text.encode("gbk"))
    assert zihand.read_document(tmp_path / "a.txt").blocks == (Paragraph((Text(text),)),)
    assert zihand.read_document(tmp_path / "a.md") == parse_markdown(text)
