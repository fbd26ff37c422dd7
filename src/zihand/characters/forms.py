"""The printed form of any hanzi: its reference strokes, or else strokes put together from its decomposition."""

from functools import lru_cache

from zihand.characters.assembly import assemble
from zihand.characters.charsets import is_hanzi
from zihand.characters.reference import Character, reference


def has_form(char: str) -> bool:
    return char in reference() or _assembled(char) is not None


def form_of(char: str) -> Character:
    """Raises `KeyError` unless it `has_form`."""
    if char in reference():
        return reference()[char]
    if (character := _assembled(char)) is None:
        raise KeyError(char)
    return character


@lru_cache(4096)
def _assembled(char: str) -> Character | None:
    return assemble(char) if is_hanzi(char) else None
