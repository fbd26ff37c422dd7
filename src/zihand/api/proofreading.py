"""The composed hanzi, and the written parts in them, that most deserve the writer's eye."""

from collections import defaultdict
from heapq import nlargest
from typing import NamedTuple

from zihand.characters.charsets import Charset, characters, is_traditional
from zihand.characters.reference import reference
from zihand.engines.parts import PartsEngine
from zihand.ink.glyph import draw_all
from zihand.messages import Message
from zihand.progress import Progress, tracked

GLYPHS, PARTS, EXAMPLES = 36, 8, 4
STEADY = 4  # sound uses that each part is credited with, so that one bad glyph does not condemn it


class DoubtfulGlyph(NamedTuple):
    char: str
    why: Message


class DoubtfulPart(NamedTuple):
    """A `part` that was taken from a `sample`, for `uses` hanzi. `instead` is the most frequent of those."""

    part: str
    sample: str
    uses: int
    examples: str
    instead: str


class Proofreading(NamedTuple):
    composed: int
    glyphs: list[DoubtfulGlyph]
    parts: list[DoubtfulPart]


def proofread(engine: PartsEngine, progress: Progress | None) -> Proofreading:
    """Compose the common hanzi of the writer's script, and give the least certain first."""
    charset = Charset.BIG5 if is_traditional(engine.written) else Charset.GB2312_1
    chars = [char for char in characters(charset) if char in reference()]
    drawn = tracked(draw_all(engine, [(char, 0) for char in chars]), Message("stage-drawing"), len(chars), progress)
    proofs = {glyph.char: engine.proofs[glyph.char] for glyph in drawn if glyph.char in engine.proofs}

    def doubt(char: str) -> float:
        return proofs[char].doubt

    uses = defaultdict[tuple[str, str], list[str]](list)
    for char, proof in proofs.items():
        for origin in dict.fromkeys((one.part, one.sample) for one in proof.origins if one.part and one.strokes > 1):
            uses[origin].append(char)
    worst = nlargest(PARTS, uses, lambda origin: sum(map(doubt, uses[origin])) / (len(uses[origin]) + STEADY))
    parts = [
        DoubtfulPart(*one, len(used), "".join(nlargest(EXAMPLES, used, doubt)), max(used, key=reference().frequency))
        for one, used in zip(worst, map(uses.__getitem__, worst), strict=True)
    ]
    glyphs = [
        DoubtfulGlyph(char, next(iter(proofs[char].faults), Message("fault-none")))
        for char in nlargest(GLYPHS, proofs, doubt)
    ]
    return Proofreading(len(proofs), glyphs, parts)
