"""The limits of the options that calls take."""

from collections.abc import Iterable

from zihand.errors import OutputError
from zihand.messages import Message

RANGES = {
    "neatness": (0, 1),
    "weight": (0.5, 2),
    "indent": (0, 20),
    "variants": (1, 8),
    "minutes": (0.01, 100_000),
    "steps": (1, 10**8),
    "blocks": (1, 12),
    "width": (0.05, 2),
    "size": (32, 256),
    "epochs": (0.001, 10_000),
    "test_writers": (0, 10**6),
    "seeds": (1, 100),
    "jobs": (1, 1024),
}


def check_ranges(**options: float | None) -> None:
    """None stands for a default, and passes."""
    for name, value in options.items():
        least, most = RANGES[name]
        if value is not None and not least <= value <= most:
            raise OutputError(Message("out-of-range", name=name.replace("_", " "), least=least, most=most, value=value))


def check_choice(name: str, value: str | None, choices: Iterable[str]) -> None:
    if value is not None and value not in list(choices):
        raise OutputError(Message("no-such-choice", name=name, value=value, choices=", ".join(choices)))
