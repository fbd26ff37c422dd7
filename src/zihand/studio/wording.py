"""Messages as the page gets them: in both languages, so that it can switch without asking again."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fastapi.responses import JSONResponse, Response

from zihand.errors import ZihandError
from zihand.files import PathName
from zihand.messages import LANGUAGES, Message, catalogue

PAGE = "page."  # how the codes of the page's own words begin
NAME_AN_OPTION = "out-of-range", "no-such-choice"


def worded(value: Any) -> Any:
    """JSON, with each message in it as its code and its wordings."""
    if isinstance(value, Message):
        if value.code in NAME_AN_OPTION:
            value = Message(value.code, **{**value.values, "name": _label(value.values["name"])})
        return {"code": value.code} | {language: value.worded(language, "studio") for language in LANGUAGES}
    if isinstance(value, dict):
        return {name: worded(inner) for name, inner in value.items()}
    return list(map(worded, value)) if isinstance(value, list) else value


def codes_in(message: Message) -> list[str]:
    """Its own, and those of the messages within it."""
    inner = (value for value in message.values.values() if isinstance(value, Message))
    return [message.code, *(code for one in inner for code in codes_in(one))]


def error(status: int, message: Message) -> Response:
    return JSONResponse({"error": worded(message)}, status)


def invalid(problem: Mapping[str, Any]) -> Message:
    """One of pydantic's errors, by the label that its field has on the page."""
    field, limits = _label(str(problem["loc"][-1])), problem.get("ctx", {})
    if "ge" in limits:
        return Message("field-too-small", field=field, least=limits["ge"])
    if "le" in limits:
        return Message("field-too-large", field=field, most=limits["le"])
    if "max_length" in limits:
        return Message("field-too-long", field=field, count=limits["max_length"])
    return Message("field-not-whole" if problem["type"].startswith("int_") else "field-invalid", field=field)


def plainly(message: Message, *folders: PathName) -> Message:
    """With files named as the user knows them, and not by where the studio has put them."""

    def plain(text: str) -> str:
        for folder in folders:
            if Path(folder).name:
                text = text.replace(f"{folder}{os.sep}", "")
        return text

    return message.with_texts(plain)


@contextmanager
def without_folders(*folders: PathName) -> Iterator[None]:
    try:
        yield
    except ZihandError as problem:
        raise type(problem)(plainly(problem.message, *folders)) from problem


def page_words() -> dict[str, dict[str, str]]:
    own = (item for item in catalogue().items() if item[0].startswith(PAGE))
    return {code.removeprefix(PAGE): {"en": wording.english, "zh": wording.chinese} for code, wording in own}


def _label(field: str) -> Message:
    code = f"{PAGE}field.{field}"
    return Message(code if code in catalogue() else "field-unnamed")
