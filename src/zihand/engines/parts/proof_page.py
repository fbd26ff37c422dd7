"""The proof page: every composed hanzi in the font, the least certain first."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from urllib.parse import quote

from zihand.characters.assembly import is_doubtful
from zihand.engines.parts.proof import Method, Proof
from zihand.formats.signature import signed
from zihand.messages import Message

FIRST = 200  # glyphs shown large


def proof_page(font_file: str, family: str, proofs: Mapping[str, Proof], suggestions: str) -> bytes:
    """HTML that sets its glyphs in the font file of that name beside it."""
    from jinja2 import Environment  # slow to load

    def doubt(char: str) -> float:
        return proofs[char].doubt + is_doubtful(char)  # proofreading trusts the printed form

    ranked = [(char, proofs[char], is_doubtful(char)) for char in sorted(sorted(proofs), key=doubt, reverse=True)]
    counts = Counter(proof.method for proof in proofs.values())
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        files(__package__).joinpath("proof.html").read_text("utf-8")
    )
    methods = [(method, counts[method], counts[method] / max(len(proofs), 1)) for method in Method]
    url = quote(font_file, safe="", errors="surrogateescape")
    page = template.render(
        said=cache(lambda code: Message(code).worded()),
        url=url,
        family=family,
        methods=methods,
        first=ranked[:FIRST],
        rest=ranked[FIRST:],
        suggestions=suggestions,
    )
    return signed(page.encode(errors="replace"))
