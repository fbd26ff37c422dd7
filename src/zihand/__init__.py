"""A complete Chinese font from about 200 characters of your handwriting.

import zihand

print(zihand.characters_to_write(200))  # write these, and save each as 永.png and so on
report = zihand.make_font("my-samples", "me.ttf", name="我的字")
print(report.suggestions)  # the characters that would improve it most
"""

from importlib import import_module
from typing import TYPE_CHECKING

from zihand.errors import InputError, OutputError, ZihandError

if TYPE_CHECKING:
    from zihand.api import FontReport, characters_to_write, make_font
    from zihand.formats.samples import Skipped
    from zihand.ink.sample import Sample

__all__ = [
    "FontReport",
    "InputError",
    "OutputError",
    "Sample",
    "Skipped",
    "ZihandError",
    "characters_to_write",
    "make_font",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The numeric libraries take a second to load, which `zihand --help` should not wait for.
        if name not in __all__:
            raise AttributeError(f"module 'zihand' has no attribute {name!r}")
        return getattr(import_module("zihand.api"), name)
