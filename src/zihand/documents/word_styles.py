"""What a Word paragraph or run inherits from its styles, and the numbers of list items. Mammoth reads neither."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from zihand.documents.model import LIST_INDENT, Align, Paragraph, Style

ALIGNS: dict[str, Align] = {"center": "center", "right": "right", "end": "right"}
OFF = "0", "false", "off", "none"
LEVELS = 9
DIGITS = "零一二三四五六七八九"
ROMAN = dict(M=1000, CM=900, D=500, CD=400, C=100, XC=90, L=50, XL=40, X=10, IX=9, V=5, IV=4, I=1)  # noqa: C408
CYCLES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
}


class Styles:
    """From the roots of `styles.xml` and `numbering.xml`, with no namespaces. Give it the paragraphs in order."""

    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {one.get("styleId"): one for one in styles.iterfind("style")}
        usual = (one for one in self._styles.values() if one.get("type") == "paragraph" and one.get("default") == "1")
        self._usual = next((one.get("styleId") for one in usual), None)
        self._defaults = styles.findall("docDefaults/*")
        self._abstract = {one.get("abstractNumId"): one for one in numbering.iterfind("abstractNum")}
        self._lists = {one.get("numId"): one for one in numbering.iterfind("num")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._restarted: set[tuple[str | None, int]] = set()

    def paragraph(self, paragraph: Element) -> Paragraph:
        """Its form, with no spans."""
        sources = self._sources(paragraph)
        label, level = self._label(sources)
        names = " ".join(_value([style], "name") or "" for style in sources[1:2]).lower()
        outline = _number(_value(sources, "pPr/outlineLvl"), LEVELS)
        named = re.fullmatch(r"heading (\d)|title", names)
        heading = int(named[1] or 1) if named else int(outline) + 1 if 0 <= outline < LEVELS else 0
        align = ALIGNS.get(_value(sources, "pPr/jc") or "", "left")
        first, hanging, left = (
            self._length(paragraph, sources, *names) for names in (["firstLine"], ["hanging"], ["left", "start"])
        )
        if label:  # its hanging indent only makes room for the label
            return Paragraph((), align, 0 if hanging else first, level * LIST_INDENT, label, heading)
        return Paragraph((), align, -min(hanging, left) if hanging else first, left, "", heading)

    def starts_page(self, paragraph: Element) -> bool:
        return _is_on(self._sources(paragraph), "pPr/pageBreakBefore")

    def run(self, run: Element, paragraph: Element) -> Style | None:
        """None for hidden text."""
        sources = [run, *self._chain(_value([run], "rPr/rStyle")), *self._sources(paragraph)[1:]]
        script = _value(sources, "rPr/vertAlign")
        if _is_on(sources, "rPr/vanish"):
            return None
        return Style(
            _is_on(sources, "rPr/u"),
            _is_on(sources, "rPr/strike") or _is_on(sources, "rPr/dstrike"),
            "sup" if script == "superscript" else "sub" if script == "subscript" else "",
        )

    def _sources(self, paragraph: Element) -> list[Element]:
        return [paragraph, *self._chain(_value([paragraph], "pPr/pStyle") or self._usual), *self._defaults]

    def _chain(self, name: str | None) -> Iterator[Element]:
        for _ in range(20):  # styles may be based on one another in a ring
            if not name or (style := self._styles.get(name)) is None:
                return
            yield style
            name = _value([style], "basedOn")

    def _length(self, paragraph: Element, sources: list[Element], *names: str) -> float:
        """In characters. Chinese Word gives an indent in hundredths of one, and others in twentieths of a point."""
        half_points = _number(_value([*paragraph.findall("r")[:1], *sources], "rPr/sz"), 0) or 21
        for indent in (one for source in sources for one in source.findall("pPr/ind")):
            for name in names:
                if characters := _number(indent.get(f"{name}Chars"), 0):
                    return max(characters / 100, 0)
                if name in indent.attrib:
                    return max(round(2 * _number(indent.get(name), 0) / (10 * half_points)) / 2, 0)
        return 0

    def _label(self, sources: list[Element]) -> tuple[str, int]:
        """The next label in the paragraph's list, and its level."""
        name = _value(sources, "pPr/numPr/numId")
        level = int(min(max(_number(_value(sources, "pPr/numPr/ilvl"), 0), 0), LEVELS - 1))
        if (own := self._lists.get(name)) is None:
            return "", 0
        shared = _value([own], "abstractNumId")
        abstract = self._abstract.get(shared, own)

        def definition(at: int) -> list[Element]:
            return [*own.findall(f"lvlOverride[@ilvl='{at}']/lvl"), *abstract.findall(f"lvl[@ilvl='{at}']")]

        def start(at: int) -> int:
            return int(_number(_value(definition(at), "start"), 1))

        counts = self._counts.setdefault(shared, {})
        counts[level] = counts.get(level, start(level) - 1) + 1
        restart = _value([own], f"lvlOverride[@ilvl='{level}']/startOverride")
        if restart and (name, level) not in self._restarted:
            self._restarted.add((name, level))
            counts[level] = int(_number(restart, 1))
        for deeper in range(level + 1, LEVELS):
            counts.pop(deeper, None)
        if _value(definition(level), "numFmt") == "bullet":
            return "•", level

        def spelled(field: re.Match[str]) -> str:
            at = int(field[1]) - 1
            return _spelled(counts.get(at, start(at)), _value(definition(at), "numFmt") or "")

        return re.sub("%([1-9])", spelled, (_value(definition(level), "lvlText") or "")[:80]).strip(), level


def _spelled(number: int, form: str) -> str:
    if form == "none":
        return ""
    if cycle := CYCLES.get(form.removesuffix("Chinese")):
        return cycle[number - 1] if 0 < number <= len(cycle) else str(number)
    if form.endswith("Roman") and 0 < number < 4000:
        letters = ""
        for numeral, worth in ROMAN.items():
            letters, number = letters + numeral * (number // worth), number % worth
        return letters.lower() if form.startswith("lower") else letters
    if form.startswith(("chinese", "japanese", "taiwanese", "ideograph")) and 0 < number < 100:
        tens, ones = divmod(number, 10)
        return DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + DIGITS[ones] * (ones > 0)
    return f"{number:02}" if form == "decimalZero" else str(number)


def _value(sources: list[Element], path: str) -> str | None:
    """From the first source that has the property."""
    return next((found.get("val", "") for source in sources if (found := source.find(path)) is not None), None)


def _is_on(sources: list[Element], path: str) -> bool:
    return _value(sources, path) not in (None, *OFF)


def _number(text: str | None, default: float) -> float:
    return float(text) if text and re.fullmatch(r"-?\d{1,9}(\.\d+)?", text) else default
