"""Every choice on the page. A half-typed one is kept too, and is judged only when something is made of it."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from zihand.api.ranges import RANGES
from zihand.studio.workspace import Json

Word = Annotated[str, Field(max_length=200)]
Text = Annotated[str, Field(max_length=2000)]
LongText = Annotated[str, Field(max_length=100_000)]


class LookSettings(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    neatness: Annotated[float, Field(ge=RANGES["neatness"][0], le=RANGES["neatness"][1])] = 0.0
    weight: Annotated[float, Field(ge=RANGES["weight"][0], le=RANGES["weight"][1])] = 1.0


class FontSettings(LookSettings):
    name: Word = ""
    charset: Literal["auto", "standard", "big5", "all", "gbk"] = "auto"
    include: Text = ""
    variants: int = 1


class LetterSettings(LookSettings):
    """See `zihand.write`. None is its default."""

    letter: LongText = ""
    markdown: bool = False
    output: Literal["pdf", "png", "svg", "film", "paths", "gcode"] = "pdf"
    paper: Word = "a4"
    custom_paper: Word = "150x100"
    ruling: Word = "plain"
    vertical: bool = False
    size: float | None = None
    margin: Word = "20"
    pitch: float | None = None
    spacing: float | None = None
    indent: float | None = None
    pen: Word = "gel"
    color: Word = ""
    scanned: bool = False
    seed: int = 0
    plotter: Word = "grbl-z"
    pen_up: Text = ""
    pen_down: Text = ""
    pause: float | None = None
    feed: float | None = None
    origin: Word = "bottom-left"


class Settings(FontSettings, LetterSettings):
    language: Literal["en", "zh"] | None = None  # None is the browser's
    traditional: bool = False
    sheet_paper: Literal["a4", "letter"] = "a4"
    count: float | None = 200
    chars: Text = ""
    transcript: LongText = ""
    skipped: Text = ""
    preview: Text = "春眠不觉晓，处处闻啼鸟。夜来风雨声，花落知多少。"
    typing: Text = "见字如面。\nHello, 123!"
    recognized: LongText = ""

    @classmethod
    def stored(cls, record: Json) -> Settings:
        """A value that this version cannot take costs only itself."""
        try:
            return cls.model_validate(record)
        except ValidationError as error:
            wrong = {one["loc"][0] for one in error.errors()}
            return cls.model_validate({name: value for name, value in record.items() if name not in wrong})

    def of(self, kind: type[BaseModel]) -> Json:
        return self.model_dump(include=set(kind.model_fields))
