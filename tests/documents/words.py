"""A Word file as python-docx saves it. `libreoffice.docx` is the same, after

soffice --headless --convert-to docx:"MS Word 2007 XML" --outdir OTHER FILE
"""

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt


def run(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def element(name, **parts):
    return f"<m:{name}>{''.join(f'<m:{tag}>{inner}</m:{tag}>' for tag, inner in parts.items())}</m:{name}>"


def append(paragraph, xml):
    paragraph._p.extend(list(parse_xml(f"<w:p {nsdecls('w', 'm')}>{xml}</w:p>")))


def report():
    document = docx.Document()
    document.core_properties.title = "学习报告"
    document.styles["Normal"].font.size = Pt(12)
    signature = document.styles.add_style("Signed", 1)
    signature.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    document.add_heading("报告", 1).alignment = WD_ALIGN_PARAGRAPH.CENTER
    body = document.add_paragraph("我")
    body.paragraph_format.first_line_indent = Pt(24)
    body.add_run("在").font.strike = True
    body.add_run("再").underline = True
    body.add_run("写")
    body.add_run("一次H").bold = True
    body.add_run("2").font.subscript = True
    body.add_run("O")
    body.add_run("不见").font.hidden = True
    for text in ("读书", "写字"):
        document.add_paragraph(text, "List Number")
    document.add_paragraph("休息", "List Bullet")
    table = document.add_table(2, 3, "Table Grid")
    table.cell(0, 0).merge(table.cell(1, 0)).text = "成绩"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "语文"
    table.cell(1, 1).text, table.cell(1, 2).text = "95", "98"
    root = f"<m:rad><m:radPr><m:degHide m:val='1'/></m:radPr><m:deg/><m:e>{run('5')}</m:e></m:rad>"
    formula = element("sSup", e=run("x"), sup=run("2")) + run("=") + element("f", num=root, den=run("3"))
    append(document.add_paragraph("解得"), f"<m:oMath>{formula}</m:oMath>")
    ruby = "<w:rubyPr/><w:rt><w:r><w:t>hǎo</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>好</w:t></w:r></w:rubyBase>"
    append(document.add_paragraph("很"), f"<w:r><w:ruby>{ruby}</w:ruby></w:r>")
    document.add_page_break()
    document.add_paragraph("三月八日", "Signed")
    document.sections[0].header.paragraphs[0].text = "第一中学"
    return document
