"""Word's equations (OMML, ECMA-376 part 1, 22.1) as MathML. Elements come with no namespaces."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, tostring

from zihand.documents.model import Formula

# Those that are just a MathML element with their arguments as its children.
SCHEMATA = {
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
    "func": ("mrow", "fName", "e"),
    "phant": ("mphantom", "e"),
}
LINEAR = {
    "mfrac": "{}/{}",
    "msqrt": "√{}",
    "mroot": "{}^(1/{})",
    "msup": "{}^{}",
    **dict.fromkeys(("msub", "munder"), "{}_{}"),
    **dict.fromkeys(("msubsup", "munderover"), "{}_{}^{}"),
}
ACCENTS = {"\u20d7": "→", "\u0305": "―", "\u0304": "―"}  # the forms that stretch
TOKEN = re.compile(r"(?P<mn>\d+(?:\.\d+)?)|(?P<mi>arc(?:sin|cos|tan)|sin|cos|tan|cot|log|lim|ln|lg|\w)|(?P<mo>\S)")


def formula_of(equation: Element) -> Formula:
    """Of an `oMath`."""
    math = _element("math", *_row(equation))
    return Formula(_linear(math), tostring(math, encoding="unicode"))


def _linear(element: Element) -> str:
    """As one would type it: x^2, (a+b)/2."""
    parts = list(map(_linear, element))
    if element.tag not in LINEAR:
        return (element.text or "") + (" " if element.tag in ("mtable", "mtr") else "").join(parts)
    return LINEAR[element.tag].format(*(part if len(part) < 2 or part.isalnum() else f"({part})" for part in parts))


def _element(tag: str, *children: Element, text: str | None = None, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = text
    element.extend(children)
    return element


def _row(parent: Element | None) -> Element:
    return _element("mrow", *(made for child in ([] if parent is None else parent) for made in _converted(child)))


def _converted(source: Element) -> Iterator[Element]:
    def part(name: str) -> Element:
        row = _row(source.find(name))
        return row[0] if len(row) == 1 else row  # each needless row doubles the time of the layout

    def option(name: str, default: str) -> str:
        found = source.find(f"{source.tag}Pr/{name}")
        return default if found is None else found.get("val", "")

    def sign(text: str, **attributes: str) -> Element:
        return _element("mo", text=text, **attributes)

    def has(name: str) -> bool:
        return len(_row(source.find(name))) > 0

    match source.tag:
        case "r":
            text = "".join(one.text or "" for one in source.iter("t"))
            if source.find("rPr/nor") is not None and text.strip():
                yield _element("mtext", text=text)
                return
            for token in TOKEN.finditer(text.replace("&", "").replace("-", "−")):  # & only aligns
                yield sign(token[0], stretchy="false") if token["mo"] else _element(str(token.lastgroup), text=token[0])
        case tag if tag in SCHEMATA:
            yield _element(SCHEMATA[tag][0], *map(part, SCHEMATA[tag][1:]))
        case "f" if option("type", "bar") in ("lin", "skw"):
            yield from (part("num"), sign("/", stretchy="false"), part("den"))
        case "f":
            bar = {"linethickness": "0"} if option("type", "bar") == "noBar" else {}
            yield _element("mfrac", part("num"), part("den"), **bar)
        case "rad":
            yield _element("mroot", part("e"), part("deg")) if has("deg") else _element("msqrt", part("e"))
        case "sPre":
            yield from (_element("msubsup", _element("mrow"), part("sub"), part("sup")), part("e"))
        case "d":
            inner = [one for e in source.findall("e") for one in (sign(option("sepChr", "|")), *_row(e))][1:]
            opening, closing = (
                [sign(fence, stretchy="true", fence="true", form=form)] if fence else []
                for fence, form in ((option("begChr", "("), "prefix"), (option("endChr", ")"), "postfix"))
            )
            yield _element("mrow", *opening, *inner, *closing)
        case "nary":
            operator, limits = option("chr", "∫"), [name for name in ("sub", "sup") if has(name)]
            tag = "m" + "".join(limits)
            if option("limLoc", "subSup" if operator in "∫∬∭∮" else "undOvr") == "undOvr":
                tag = tag.replace("sub", "under").replace("sup", "over")
            yield _element(tag, sign(operator), *map(part, limits)) if limits else sign(operator)
            yield part("e")
        case "acc":
            accent = option("chr", "\u0302")
            yield _element("mover", part("e"), sign(ACCENTS.get(accent, accent)), accent="true")
        case "bar" | "groupChr":
            mark = sign("―" if source.tag == "bar" else option("chr", "⏟"))
            yield _element("mover" if option("pos", "bot") == "top" else "munder", part("e"), mark)
        case "borderBox":
            yield _element("menclose", part("e"), notation="box")
        case "m" | "eqArr":
            rows = [row.findall("e") for row in source.findall("mr")] or [[e] for e in source.findall("e")]
            cells = (_element("mtr", *(_element("mtd", *_row(e)) for e in row)) for row in rows)
            yield _element("mtable", *cells, columnalign="left" if source.tag == "eqArr" else "center")
        case tag if not tag.endswith("Pr") and tag not in ("del", "moveFrom"):
            yield from _row(source)
