"""Markdown. markdown-it turns it into HTML, so that tags such as `<center>` and `<u>` are read in the same pass."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from html.parser import HTMLParser
from typing import Any, cast
from urllib.parse import unquote

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from zihand.characters.charsets import is_hanzi
from zihand.documents import model
from zihand.documents.model import Align, Block, Cell, Document, Formula, Paragraph, Span, Style, Table, Text
from zihand.errors import InputError
from zihand.messages import Message

JOINER = "\u2060"  # invisible, and neither a space nor punctuation to the parser
_MARK = "[—…“”‘’·\u3001-\u303f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65]"
# CommonMark expects spaces between words, so it does not close **注意：**下雨, and it strips an indent of U+3000.
NEEDS_JOINER = re.compile(rf"(?<={_MARK})(?=[*~]{{1,3}}\w)|(?<=\w)[*~]{{1,3}}(?={_MARK})|^(?=\u3000)", re.MULTILINE)
PAGE_BREAK = re.compile(r"(?:page-)?break-(before|after) *: *(?:always|page)")
MOST_NESTED, LONGEST_FORMULA = 100, 2000

END = "<line-end>"  # our own tag, which ends a line if one has begun
HEADINGS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {*HEADINGS, "p", "div", "center", "blockquote", "pre", "ul", "ol", "li", "table", "tr", "td", "th", "caption"}
STYLES: dict[str, dict[str, Any]] = {
    **{tag: {"underline": True} for tag in ("u", "ins")},
    **{tag: {"struck": True} for tag in ("s", "del", "strike")},
    "sub": {"script": "sub"},
    "sup": {"script": "sup"},
}
UNSEEN = {"rp", "script", "style"}
PLAIN = {"a", "b", "i", "em", "strong", "code", "span", "font", "mark", "small", "big", "kbd", "rb", "thead", "tbody"}
TAGS = {*BLOCKS, *STYLES, *UNSEEN, *PLAIN, "ruby", "rt"}


def parse_markdown(text: str) -> Document:
    """Raises `InputError` if it is too long, or a formula makes no sense."""
    model.check_length(len(text))
    text = re.sub(r"^\\(?:newpage|pagebreak) *$", "\f", re.sub("\r\n?", "\n", text), flags=re.MULTILINE)
    text = NEEDS_JOINER.sub(rf"\g<0>{JOINER}", text.removeprefix("\ufeff")).replace("\f", f"{JOINER}\f{JOINER}")
    html = _parser().render(text)
    reader = _Reader({*re.findall(r"</(\w+)", html.lower())})
    reader.feed(html)
    reader.close()
    return reader.document()


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_block")
    parser.use(front_matter_plugin).use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)

    def rendered(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
        kind, content = tokens[at].type, tokens[at].content
        if kind == "front_matter":
            title = re.search(r"""^title: *["']?(.*?)["']? *$""", content, re.MULTILINE)
            return f'<front-matter title="{escape(title[1] if title else "")}">'
        if kind == "code_block":  # four spaces before Chinese are an indent
            if not any(map(is_hanzi, content)):
                return f"<pre>{escape(content)}</pre>"
            return "".join(f"{END}\u3000\u3000{parser.renderInline(one)}{END}" for one in content.split("\n") if one)
        if kind.startswith("math") and not _is_formula(content, kind == "math_inline"):
            return escape(f"{tokens[at].markup}{content}{tokens[at].markup}")
        if kind.startswith("math"):
            formula = f'<latex source="{escape(content)}">'
            return formula if kind == "math_inline" else f"<center>{formula}</center>"
        return END

    own = "paragraph_open", "paragraph_close", "softbreak", "front_matter", "code_block"
    for name in (*own, "math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(name, rendered)
    return parser


@dataclass
class _Open:
    """An element that has not yet been closed, with what its text inherits."""

    tag: str
    form: Paragraph = field(default_factory=Paragraph)
    style: Style = field(default_factory=Style)
    attributes: dict[str, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)  # of the document, or of the cell that it is in
    rows: list[list[Cell]] | None = None  # of the table that it is in
    number: int = 0  # of a list's next item


class _Reader(HTMLParser):
    def __init__(self, closed: set[str]) -> None:
        """`closed` are the tags that end somewhere. Any other is text, as in a<b>c, unless it starts a block."""
        super().__init__()
        self._tags = TAGS & (closed | BLOCKS)
        self._open = [_Open("")]
        self._spans: list[Span] = []
        self._title = self._label = ""
        self._left_out = Counter[tuple[str, str]]()

    def document(self) -> Document:
        self._close_to(1)
        self._end_line()
        left_out = (Message(code, name=name) for code, name in self._left_out)
        return Document(tuple(self._open[0].blocks), self._title, tuple(left_out))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes, top = {name: value or "" for name, value in attrs}, self._open[-1]
        if tag in BLOCKS or tag in ("line-end", "br", "hr"):
            self._end_line(even_empty=tag == "br")
        if tag == "hr":
            top.blocks.append(model.Divider())
        elif tag == "latex":
            self._spans.append(_formula(attributes.get("source", ""), top.style))
        elif tag == "front-matter":
            self._title = attributes.get("title", "")
        elif tag == "img":
            self._left_out["left-out-picture", attributes.get("alt") or unquote(attributes.get("src", ""))[:80]] += 1
        elif tag in self._tags:
            self._begin(tag, attributes)
        elif tag not in ("line-end", "br"):
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if tag in (tags := [one.tag for one in self._open]):
            self._close_to(len(tags) - 1 - tags[::-1].index(tag))

    def handle_data(self, data: str) -> None:
        top, tags = self._open[-1], {one.tag for one in self._open}
        if "rt" in tags and self._spans and isinstance(base := self._spans[-1], Text):
            self._spans[-1] = base._replace(ruby=base.ruby + data)
        elif not tags & UNSEEN:
            data = data.removesuffix("\n") if "pre" in tags else data.replace("\n", "")
            if data := data if self._spans or "pre" in tags else data.lstrip(" "):
                self._spans.append(Text(data, top.style))

    def _begin(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == self._open[-1].tag and tag in ("p", "li", "td", "th"):  # HTML lets these go unclosed
            self._close_to(len(self._open) - 1)
        if len(self._open) > MOST_NESTED:
            raise InputError(Message("markdown-too-deep", most=MOST_NESTED))
        top, css = self._open[-1], attributes.get("style", "").lower()
        form, style = top.form, top.style._replace(**STYLES.get(tag, {}))
        if tag in HEADINGS:
            form = form._replace(heading=HEADINGS[tag], align=form.align or ("center" if tag == "h1" else "left"))
        if tag in ("blockquote", "pre", "li", "td", "th"):
            form = form._replace(align=form.align or "left")
        if tag == "blockquote" or (tag in ("ul", "ol") and any(one.tag == "li" for one in self._open)):
            form = form._replace(left=form.left + (2 if tag == "blockquote" else model.LIST_INDENT))
        asked = re.search(r"text-align *: *(\w+)", css)
        align = asked[1] if asked else attributes.get("align", tag).lower()
        if align in ("left", "center", "right") and tag in BLOCKS - {"table"}:
            form = form._replace(align=cast(Align, align))
        opened = _Open(tag, form, style, attributes, top.blocks, top.rows, _whole(attributes.get("start"), 1))
        if tag == "li":
            self._label, top.number = f"{top.number}." if top.tag == "ol" else "•", top.number + 1
        elif tag == "table":
            opened.rows = []
        elif tag == "tr" and top.rows is not None:
            top.rows.append([])
        elif tag in ("td", "th") and top.rows:
            opened.blocks, opened.form = [], form._replace(left=0)
        elif tag == "a" and "://" in (address := attributes.get("href", "")):
            opened.number = len(self._spans)
            opened.attributes = {"address": unquote(address)}
        if (found := PAGE_BREAK.search(css)) and found[1] == "before":
            top.blocks.append(model.PageBreak())
        self._open.append(opened)

    def _close_to(self, depth: int) -> None:
        while len(self._open) > depth:
            if self._open[-1].tag in BLOCKS:
                self._end_line(even_empty=self._open[-1].tag == "li" and bool(self._label))
            closed, top = self._open.pop(), self._open[-1]
            if closed.tag == "table" and closed.rows and any(closed.rows):
                top.blocks.append(Table(tuple(map(tuple, closed.rows))))
            elif closed.blocks is not top.blocks and closed.rows:
                spans = (max(1, _whole(closed.attributes.get(name), 1)) for name in ("colspan", "rowspan"))
                closed.rows[-1].append(Cell(tuple(model.paragraphs_in(closed.blocks)), *spans))
            elif (address := closed.attributes.get("address")) and self._spans[closed.number :] != [Text(address)]:
                self._left_out["left-out-link", address] += 1
            if (found := PAGE_BREAK.search(closed.attributes.get("style", "").lower())) and found[1] == "after":
                top.blocks.append(model.PageBreak())

    def _end_line(self, even_empty: bool = False) -> None:
        if self._spans or even_empty:
            top = self._open[-1]
            runs_on = not self._label and any(one.tag == "li" for one in self._open)
            form = top.form._replace(label=self._label, left=top.form.left + model.LIST_INDENT * runs_on)
            top.blocks += model.blocks_of(self._spans, form)
            self._spans, self._label = [], ""


def _is_formula(text: str, is_inline: bool) -> bool:
    """What lies between two prices is none."""
    is_prose = is_inline and any(map(is_hanzi, text)) and not re.search(r"[\\=^_+<>]", text)
    return bool(text.strip()) and not is_prose


def _formula(latex: str, style: Style) -> Formula:
    latex = " ".join(latex.replace(JOINER, "").split())
    if len(latex) > LONGEST_FORMULA:
        raise InputError(Message("formula-too-large", formula=latex[:40]))
    try:
        bare = re.sub(r"\\.", "", latex)
        if bare.count("{") != bare.count("}"):
            raise ValueError("a brace is not closed")
        mathml = convert(re.sub(r"\{aligned\}", "{align*}", latex))
    except Exception as error:  # latex2mathml's errors have no common base
        raise InputError(Message("formula-unread", formula=latex)) from error
    if unknown := re.search(r">(\\[A-Za-z]+)<", mathml):
        raise InputError(Message("formula-unknown", formula=latex, command=unknown[1]))
    return Formula(latex, mathml, style)


def _whole(digits: str | None, default: int) -> int:
    return int(digits) if digits and digits.isdecimal() and len(digits) < 10 else default
