"""Word's `.docx`. Mammoth reads its text, tables, fields, symbols, notes and tracked changes.

Mammoth knows nothing of equations, pinyin or inherited formatting. So those are read first and kept in lists, and it
gets a bare copy of the text in which each paragraph's alignment, and each run's font, is an index into a list.
"""

import posixpath
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring
from zipfile import BadZipFile, ZipFile

import mammoth.docx
from mammoth import documents as parsed

from zihand.documents import model
from zihand.documents.equations import formula_of
from zihand.documents.model import Block, Cell, Document, Formula, Paragraph, Span, Style, Table, Text
from zihand.documents.word_styles import Styles
from zihand.errors import InputError
from zihand.formats import xml
from zihand.messages import Message

MOST_BYTES, MOST_TAGS = 16 * 2**20, 600_000  # of all the XML that is read; pictures are not
OLE = b"\xd0\xcf\x11\xe0"  # a .doc or .wps, or a .docx with a password
MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
NOTES = "footnotes", "endnotes"
DRAWINGS = "drawing", "pict", "object"
WRAPPERS = "hyperlink", "fldSimple", "dir", "bdo"
UNSEEN = "bookmarkStart", "bookmarkEnd", "permStart", "permEnd", "tblPrEx", "separator", "continuationSeparator"


def read_word(data: bytes) -> Document:
    """Raises `InputError` if it is damaged, locked or too large."""
    if data.startswith(OLE):
        raise InputError(Message("word-old-or-locked"))
    try:
        return _Reader(ZipFile(BytesIO(data))).document()
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, ValueError, TypeError) as error:
        raise InputError(Message("word-damaged")) from error


class _Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._bytes, self._tags = archive, 0, 0
        (self._main,) = self._related("")["officeDocument"]
        self._parts = self._related(self._main)
        self._styles = Styles(self._part("styles"), self._part("numbering"))
        self._forms: list[tuple[Paragraph, str, str]] = []  # each with the page breaks before and after it
        self._runs: list[Style | Span] = []
        self._notes: list[Any] = []
        self._left_out = Counter[str]()
        self._links: dict[str | None, str] = {}  # the text of each, by the id of its address

    def document(self) -> Document:
        roots = {"document": self._xml(self._main)} | {name: self._part(name) for name in NOTES if name in self._parts}
        if roots["document"].find("body") is None:
            raise ValueError("it is another kind of Office file")
        model.check_length(sum(len(one.text or "") for root in roots.values() for one in root.iter("t")))
        # A section's type says how it begins, and it is stated where the section ends.
        types = [one.find("type") for one in roots["document"].iterfind(".//pPr/sectPr")]
        types.append(roots["document"].find("body/sectPr/type"))
        self._new_pages = (one is None or one.get("val") != "continuous" for one in types[1:])
        bare = BytesIO()
        with ZipFile(bare, "w") as archive:
            for name, root in roots.items():
                self._strip(root, root)
                for element in root.iter():
                    element.tag = f"{{{MAIN}}}{element.tag}"
                    element.attrib = {f"{{{MAIN}}}{key}": value for key, value in element.items() if "rsid" not in key}
                archive.writestr(f"word/{name}.xml", tostring(root))
        result = mammoth.docx.read(bare)
        blocks = list(self._blocks(result.value.children))
        for number, reference in enumerate(list(self._notes), 1):
            body = self._blocks(result.value.notes.resolve(reference).body)
            first, *rest = list(model.paragraphs_in(body)) or [Paragraph()]
            blocks += [*[model.Divider()] * (number == 1), first._replace(label=f"[{number}]"), *rest]
        return Document(tuple(blocks), self._title(), tuple(self._unwritten(result.messages)))

    def _title(self) -> str:
        return "".join(self._xml(name).findtext("title", "") for name in self._related("").get("core-properties", []))

    def _unwritten(self, warnings: Iterable[Any]) -> Iterator[Message]:
        for kind in ("header", "footer"):
            texts = ("".join(one.text or "" for one in self._xml(name).iter("t")) for name in self._parts.get(kind, []))
            yield from (Message("left-out-header", name=text) for text in dict.fromkeys(texts) if text.strip())
        for one in self._relations(self._main):
            address = one.get("Target", "")
            if one.get("Id") in self._links and self._links[one.get("Id")].rstrip("/") != address.rstrip("/"):
                yield Message("left-out-link", name=address)
        yield from (Message(code, count=count) for code, count in self._left_out.items())
        for warning in dict.fromkeys(one.message for one in warnings if "ignored" in one.message):
            yield Message("left-out-element", name=re.sub("^.*ignored: ", "", warning))

    def _xml(self, name: str) -> Element:
        self._bytes += self._archive.getinfo(name).file_size
        data = self._archive.read(name) if self._bytes <= MOST_BYTES else b""
        self._tags += data.count(b"<")
        if self._bytes > MOST_BYTES or self._tags > MOST_TAGS:
            raise InputError(Message("word-too-large", most=MOST_BYTES // 2**20, tags=MOST_TAGS))
        try:
            root = xml.parse(data)
        except InputError as error:
            raise InputError(Message("word-damaged")) from error
        for element in root.iter():
            element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        return root

    def _relations(self, name: str) -> list[Element]:
        folder, file = posixpath.split(name)
        table = posixpath.join(folder, "_rels", f"{file}.rels")
        return list(self._xml(table)) if table in self._archive.namelist() else []

    def _related(self, name: str) -> dict[str, list[str]]:
        """The parts that a part refers to, by their kind."""
        folder, names = posixpath.dirname(name), set(self._archive.namelist())
        found: dict[str, list[str]] = {}
        for one in self._relations(name):
            if (target := posixpath.normpath(posixpath.join(folder, one.get("Target", ""))).lstrip("/")) in names:
                found.setdefault(one.get("Type", "").rpartition("/")[2], []).append(target)
        return found

    def _part(self, kind: str) -> Element:
        return self._xml(self._parts[kind][0]) if kind in self._parts else Element(kind)

    def _strip(self, parent: Element, paragraph: Element) -> None:
        parent[:] = [made for child in list(parent) for made in self._stripped(child, paragraph)]

    def _stripped(self, element: Element, paragraph: Element) -> Iterator[Element]:
        """What Mammoth gets in the place of an element."""
        tag = element.tag
        if tag == "p":
            yield self._paragraph(element)
        elif tag == "oMath":
            yield self._keyed(Element("r"), formula_of(element))
        elif tag == "r" and (ruby := element.find("ruby")) is not None:
            base, reading = (
                "".join(one.text or "" for one in ruby.iterfind(f"{part}//t")) for part in ("rubyBase", "rt")
            )
            yield self._keyed(Element("r"), Text(base, self._styles.run(element, paragraph) or Style(), reading))
        elif tag == "r":
            if (style := self._styles.run(element, paragraph)) is not None:
                self._strip(element, paragraph)
                yield self._keyed(element, style)
        elif tag == "AlternateContent":
            for child in element.findall("Fallback/*") or element.findall("Choice[1]/*"):
                yield from self._stripped(child, paragraph)
        elif tag in DRAWINGS:
            boxes = element.findall(".//txbxContent")
            self._left_out.update(["left-out-objects" if tag == "object" else "left-out-pictures"] * (not boxes))
            element.tag, element[:] = "pict", boxes
            self._strip(element, paragraph)
            yield element
        elif tag == "commentReference":
            self._left_out["left-out-comments"] += 1
        elif tag in (*WRAPPERS, "oMathPara"):
            self._links[element.get("id")] = "".join(one.text or "" for one in element.iter("t"))
            self._strip(element, paragraph)
            yield from element
        elif tag not in (*UNSEEN, "pPr", "rPr", "oMathParaPr", "moveFrom") and (tag != "del" or not len(element)):
            element.tag = {"cr": "br", "ptab": "tab"}.get(tag, tag)
            self._strip(element, paragraph)
            yield element

    def _paragraph(self, element: Element) -> Element:
        form, bare = self._styles.paragraph(element), Element("p")
        if element.find("oMathPara") is not None and element.find("r/t") is None:
            form = form._replace(
                align=form.align if element.find(".//oMathParaPr/jc[@val='left']") is not None else "center"
            )
        ends_page = element.find("pPr/sectPr") is not None and next(self._new_pages, True)
        properties = SubElement(bare, "pPr")
        SubElement(properties, "jc", val=str(len(self._forms)))
        self._forms.append((form, "\f" * self._styles.starts_page(element), "\f" * ends_page))
        if element.find("pPr/rPr/del") is not None:
            SubElement(SubElement(properties, "rPr"), "del")
        bare.extend([made for child in element for made in self._stripped(child, element)])
        return bare

    def _keyed(self, run: Element, meaning: Style | Span) -> Element:
        if meaning != Style():
            SubElement(SubElement(run, "rPr"), "rFonts", ascii=str(len(self._runs)))
            self._runs.append(meaning)
        return run

    def _blocks(self, elements: Iterable[Any]) -> Iterator[Block]:
        for element in elements:
            if isinstance(element, parsed.Paragraph):
                form, before, after = self._forms[int(element.alignment)]
                spans = [Text(before), *self._spans(element.children, Style()), Text(after)]
                yield from model.blocks_of(spans, form)
            elif isinstance(element, parsed.Table):
                rows = (row.children for row in element.children if isinstance(row, parsed.TableRow))
                cells = tuple(
                    tuple(self._cell(one) for one in row if isinstance(one, parsed.TableCell)) for row in rows
                )
                yield from [Table(cells)] * any(cells)
            elif spans := list(self._spans([element], Style())):  # an equation may stand outside any paragraph
                yield from model.blocks_of(spans, Paragraph(align="center"))

    def _cell(self, cell: Any) -> Cell:
        return Cell(tuple(model.paragraphs_in(self._blocks(cell.children))), max(cell.colspan, 1), cell.rowspan)

    def _spans(self, elements: Iterable[Any], style: Style) -> Iterator[Span]:
        for element in elements:
            if isinstance(element, parsed.Run):
                meaning = self._runs[int(element.font)] if element.font else style
                yield from [meaning] if isinstance(meaning, Text | Formula) else self._spans(element.children, meaning)
            elif isinstance(element, parsed.Text):
                yield Text(element.value.replace("\n", " "), style)
            elif isinstance(element, parsed.Tab):
                yield Text("\t", style)
            elif isinstance(element, parsed.Break):
                yield Text("\f" if element.break_type == "page" else "\n")
            elif isinstance(element, parsed.Checkbox):
                yield Text("☑" if element.checked else "□", style)
            elif isinstance(element, parsed.NoteReference):
                self._notes.append(element)
                yield Text(f"[{len(self._notes)}]", Style(script="sup"))
            else:
                yield from self._spans(getattr(element, "children", ()), style)
