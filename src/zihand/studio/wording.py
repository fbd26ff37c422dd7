"""Messages as the page gets them: in both languages, so that it can switch without asking again."""

from typing import Any

from fastapi.responses import JSONResponse, Response

from zihand.messages import LANGUAGES, Message, catalogue

PAGE = "page."  # how the codes of the page's own words begin


def worded(value: Any) -> Any:
    """JSON, with each message in it as its code and its wordings."""
    if isinstance(value, Message):
        return {"code": value.code} | {language: value.worded(language, "studio") for language in LANGUAGES}
    if isinstance(value, dict):
        return {name: worded(inner) for name, inner in value.items()}
    return list(map(worded, value)) if isinstance(value, list) else value


def error(status: int, message: Message) -> Response:
    return JSONResponse({"error": worded(message)}, status)


def page_words() -> dict[str, dict[str, str]]:
    own = (item for item in catalogue().items() if item[0].startswith(PAGE))
    return {code.removeprefix(PAGE): {"en": wording.english, "zh": wording.chinese} for code, wording in own}
