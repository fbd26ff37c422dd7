"""Word files, as python-docx and LibreOffice save them."""

from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import numpy as np
import pytest
from docx.enum.section import WD_SECTION
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsdecls

import zihand
from tests.documents.words import append, element, report, run
from tests.inks import EXAMPLE
from zihand.documents.model import PageBreak, Style, Text
from zihand.documents.word import read_word

LIBREOFFICE = Path(__file__).with_name("libreoffice.docx")


def read(document):
    document.save(file := BytesIO())
    return read_word(file.getvalue())


def rewritten(change, name="word/document.xml"):
    with ZipFile(LIBREOFFICE) as old, ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return file.getvalue()


def test_python_docx_and_libreoffice_give_the_same_document():
    document = zihand.read_document(LIBREOFFICE)
    assert read(report()) == document
    title, body, first, second, bullet, table, formula, pinyin, page_break, date = document.blocks
    assert (title.text, title.align, title.heading, document.title) == ("报告", "center", 1, "学习报告")
    assert body.indent == 2
    assert body.spans == (
        Text("我"),
        Text("在", Style(struck=True)),
        Text("再", Style(underline=True)),
        Text("写一次H"),
        Text("2", Style(script="sub")),
        Text("O"),
    )
    assert [one.label for one in (first, second, bullet)] == ["1.", "2.", "•"]
    cells = [[(cell.paragraphs[0].text, cell.columns, cell.rows) for cell in row] for row in table.rows]
    assert cells == [[("成绩", 1, 2), ("语文", 2, 1)], [("95", 1, 1), ("98", 1, 1)]]
    assert (formula.text, pinyin.spans[1]) == ("解得x^2=(√5)/3", Text("好", ruby="hǎo"))
    assert (page_break, date.text, date.align) == (PageBreak(), "三月八日", "right")
    assert document.left_out == ("the header or footer “第一中学”",)


def test_chinese_indents_and_numbers():
    def change(xml):
        return xml.replace(b'w:firstLine="480"', b'w:firstLine="480" w:firstLineChars="300"')

    assert read_word(rewritten(change)).blocks[1].indent == 3
    for form, text, labels in [("chineseCounting", "%1、", ["一、", "二、"]), ("upperRoman", "(%1)", ["(I)", "(II)"])]:
        data = rewritten(
            lambda xml, form=form, text=text: xml.replace(b"decimal", form.encode()).replace(b"%1.", text.encode()),
            "word/numbering.xml",
        )
        assert [one.label for one in read_word(data).blocks[2:4]] == labels


def test_changes_fields_and_sections_are_as_word_shows_them_and_the_rest_is_named():
    document = docx.Document()
    paragraph = document.add_paragraph("甲")
    append(paragraph, "<w:del><w:r><w:delText>删</w:delText></w:r></w:del><w:ins><w:r><w:t>乙</w:t></w:r></w:ins>")
    append(paragraph, '<w:fldSimple w:instr="DATE"><w:r><w:t>丙</w:t></w:r></w:fldSimple><w:r><w:object/></w:r>')
    link = document.part.relate_to("https://example.com/a", RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    append(paragraph, f'<w:hyperlink {nsdecls("r")} r:id="{link}"><w:r><w:t>链</w:t></w:r></w:hyperlink>')
    document.add_comment(paragraph.runs[0], "批注")
    paragraph.add_run().add_picture(str(EXAMPLE / "我.png"))
    document.add_section(WD_SECTION.CONTINUOUS)
    document.add_section(WD_SECTION.NEW_PAGE)
    document.add_paragraph("丁")
    found = read(document)
    assert [getattr(one, "text", "page") for one in found.blocks] == ["甲乙丙链", "", "page", "丁"]
    assert {one.code.removeprefix("left-out-") for one in found.left_out} == {"comments", "objects", "pictures", "link"}


@pytest.mark.parametrize(
    ("equation", "typed"),
    [
        (element("rad", deg=run("3"), e=run("8")), "8^(1/3)"),
        (element("sSubSup", e=run("a"), sub=run("n"), sup=run("-1")), "a_n^(−1)"),
        (element("d", e=run("1+2")) + element("func", fName=run("sin"), e=run("x")), "(1+2)sinx"),
        (element("nary", naryPr="<m:chr m:val='∑'/>", sub=run("i=1"), sup=run("n"), e=run("i")), "∑_(i=1)^ni"),
    ],
)
def test_equations_keep_their_structure(equation, typed):
    paragraph = f"<w:body><w:p><m:oMath {nsdecls('m')}>{equation}</m:oMath></w:p>"
    data = rewritten(lambda xml: xml.replace(b"<w:body>", paragraph.encode()))
    assert read_word(data).blocks[0].text == typed


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: b"", "damaged"),
        (lambda: LIBREOFFICE.read_bytes()[:9000], "damaged"),
        (lambda: rewritten(lambda xml: xml[:2000]), "damaged"),
        (lambda: rewritten(lambda xml: b"<workbook/>"), "not a Word document"),
        (lambda: rewritten(lambda xml: b"<d><body>" + b"<p>" * 5000 + b"</p>" * 5000 + b"</body></d>"), "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        (lambda: rewritten(lambda xml: xml + b" " * 2**24), "16 MB"),
        (lambda: rewritten(lambda xml: xml.replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 600_000)), "tags"),
        (lambda: rewritten(lambda xml: xml.replace("报告".encode(), b"a" * 500_001)), "500,000"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused_by_name(tmp_path, make, said):
    (tmp_path / "a.docx").write_bytes(make())
    with pytest.raises(zihand.InputError, match=f"a.docx: .*{said}"):
        zihand.read_document(tmp_path / "a.docx")


def test_corruption_gives_the_document_or_a_refusal():
    whole, rng, refused = LIBREOFFICE.read_bytes(), np.random.default_rng(0), 0
    for at in [*rng.integers(0, 8000, 10), *-rng.integers(1, 900, 20)]:
        data = bytearray(whole)
        data[at] ^= 0xFF
        try:
            assert "报告" in read_word(bytes(data)).text
        except zihand.InputError:
            refused += 1
    assert refused > 5
