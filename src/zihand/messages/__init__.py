"""Everything that zihand tells a user is a code and its values. `catalogue.po` words each in English and Chinese."""

import locale
import os
from collections.abc import Callable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple, Self

type Language = Literal["en", "zh"]

LANGUAGES: tuple[Language, ...] = "en", "zh"
SETTINGS = "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"  # in gettext's order


class Wording(NamedTuple):
    """Templates for `str.format`. English takes the `plural`, if there is one, unless the value `count` is 1."""

    english: str
    plural: str
    chinese: str


class Message(str):
    """As a string, it is the English. Values may be messages too."""

    code: str
    values: Mapping[str, Any]

    def __new__(cls, code: str, /, **values: Any) -> Self:
        message = super().__new__(cls, _worded(code, values, "en"))
        message.code, message.values = code, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], Mapping[str, Any]]:
        return (self.code,), self.values

    def worded(self, language: Language | None = None, place: str = "") -> str:
        """In a language, by default the user's. A `place`, such as "studio", may have its own wording: `code.place`."""
        values = {
            name: value.worded(language, place) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        code = own if (own := f"{self.code}.{place}") in catalogue() else self.code
        return _worded(code, values, language or users_language())

    def with_texts(self, change: Callable[[str], str]) -> Message:
        """The same message, with each text and path among its values changed."""

        def changed(value: Any) -> Any:
            if isinstance(value, Message):
                return value.with_texts(change)
            return change(str(value)) if isinstance(value, str | os.PathLike) else value

        return Message(self.code, **{name: changed(value) for name, value in self.values.items()})


def users_language() -> Language:
    """By the environment, or on Windows by the system's locale."""
    name = next(filter(None, map(os.environ.get, SETTINGS)), None) or locale.getlocale()[0] or ""
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


@cache
def catalogue() -> dict[str, Wording]:
    import polib  # `zihand --help` needs none of it

    entries = polib.pofile(files(__package__).joinpath("catalogue.po").read_text("utf-8"))
    return {
        str(one.msgctxt): Wording(one.msgid, one.msgid_plural, one.msgstr or one.msgstr_plural.get(0, ""))
        for one in entries
    }


def _worded(code: str, values: Mapping[str, Any], language: Language) -> str:
    english, plural, chinese = catalogue()[code]
    return (chinese if language == "zh" else plural if plural and values["count"] != 1 else english).format_map(values)
