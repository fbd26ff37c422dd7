"""The `palt` feature, which sets full-width glyphs by their ink."""

from collections import defaultdict
from collections.abc import Iterable

from zihand.output.glyf import EM, Packed
from zihand.output.rhythm import Rhythm

STEP = 20  # font units. Glyphs that agree within this share a rule, which keeps the code short and quick to compile.


def proportional(glyphs: Iterable[tuple[str, str, Packed]], rhythm: Rhythm) -> str:
    """Feature code, for each (character, glyph's name, glyph)."""
    alike = defaultdict[tuple[int, int], list[str]](list)
    for char, name, glyph in glyphs:
        left, _, right, _ = glyph.bounds
        if glyph.advance == EM and glyph.record and (room := rhythm.room(char, left / EM, right / EM)):
            start, stop = (STEP * round(EM * end / STEP) for end in room)
            alike[-start, stop - start - EM].append(name)
    rules = "".join(f"pos [{' '.join(names)}] <{shift} 0 {grown} 0>;" for (shift, grown), names in alike.items())
    return f"feature palt {{ {rules} }} palt;" if rules else ""
