"""Making a font: files → samples → a hand → glyphs → a font."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path
from string import ascii_letters, digits
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from zihand.api.engines import Engine, Learnt
from zihand.api.engines.parts import PartsFont
from zihand.api.hands import Doubtful, parted
from zihand.api.inputs import Inputs, listed
from zihand.api.outputs import Outputs
from zihand.api.page_tallies import PageTally
from zihand.api.ranges import check_choice, check_ranges
from zihand.characters.charsets import Charset, characters, is_traditional
from zihand.characters.reference import reference
from zihand.characters.repertoire import lettered
from zihand.engines import Look
from zihand.errors import OutputError
from zihand.files import PathName
from zihand.formats.samples import Skipped
from zihand.ink.glyph import Glyph, GlyphSource, draw_all
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.output.font_file import as_woff2, truetype
from zihand.output.names import check_family
from zihand.output.preview import preview
from zihand.output.rhythm import Rhythm
from zihand.progress import Progress, tracked

FREQUENT = 600  # hanzi that get variants: about three quarters of running text


@dataclass(frozen=True)
class FontReport:
    """What `make_font` made, and what it could not use."""

    font: Path
    preview: Path
    proof: Path | None  # the parts engine's
    name: str
    characters: str  # all that the font has
    written: str  # those that appear as the user wrote them
    plain: str  # those that passed proofreading only as plain strokes in the writer's pen and layout
    left_out: str  # those asked for that were not written and cannot be composed
    skipped: tuple[Skipped, ...]
    advice: tuple[Message, ...]
    suggestions: str  # the characters that would improve the font most, best first
    doubtful: tuple[Doubtful, ...]
    picture: Path | None  # of the doubtful
    run: Path | None  # the CycleGAN's
    pages: tuple[PageTally, ...]  # what happened to each free page


def make_font(
    inputs: Inputs | None,
    output: PathName,
    *,
    name: str | None = None,
    charset: str | None = None,
    include: str = "",
    seed: int = 0,
    neatness: float = 0.0,
    weight: float = 1.0,
    variants: int = 1,
    transcript: PathName | None = None,
    accept: str | bool = "",
    engine: str | None = None,
    recipe: str | None = None,
    source_font: PathName | None = None,
    minutes: float | None = None,
    model: PathName | None = None,
    progress: Progress | None = None,
) -> FontReport:
    """Make a complete font from samples of one person's handwriting, with a preview and a proof page beside it.

    inputs, transcript, accept: as for `collect`.
    output: a `.ttf` or `.woff2` file. It is replaced only once the new font is whole.
    name: the name in font menus; by default the output's.
    charset: "standard", "gb2312", "gb2312-1", "big5", "gbk" or "all". By default "standard", which is GB2312 with
        通用规范汉字表, and Big5 too for traditional samples.
    include: further characters to put in the font.
    seed: picks among equally good ways to compose a character.
    neatness: of composed characters, from 0, the writer's full cursive, to 1, a tidy version of their hand.
    weight: of the strokes, from 0.5 to 2 times the writer's own.
    variants: how many versions of each frequent hanzi, letter and digit take turns in running text, from 1 to 8.
    engine: "parts", which needs labelled samples; or "cyclegan", which needs none, and which the rest imply.
    recipe, source_font, minutes: as for `train_cyclegan`. The run is kept beside the font, and resumes if stopped.
    model: the folder of a run, to draw with as it is. `inputs` are then None.

    Raises `InputError` if no sample is usable, and `OutputError` if the font cannot be made as asked.
    """
    # 1. Check the request, before any long work.
    path, sources = Path(output), [] if inputs is None else list(listed(inputs))
    family, preview_path = path.stem if name is None else name, path.with_name(f"{path.stem}-preview.png")
    _check(path, family, charset)
    check_ranges(neatness=neatness, weight=weight, variants=variants)
    maker = _engine(engine, path, sources, transcript, accept, _Training(recipe, source_font, minutes, model))
    outputs, skipped = Outputs(path, [preview_path, *maker.outputs()], maker.inputs()), list[Skipped]()

    # 2. Learn the hand. Drawing has small matrices, so BLAS's threads would only fight ours and change its sums.
    with maker.learn(Look(seed, neatness, weight), skipped, progress) as learnt, threadpool_limits(1):
        # 3. Choose the characters.
        traditional = charset == Charset.BIG5 or is_traditional(learnt.written)
        has_big5 = charset in (Charset.BIG5, Charset.GBK, Charset.ALL) if charset else traditional
        asked = _asked(charset, traditional, include, learnt)
        chars = sorted(filter(learnt.glyphs.can_draw, asked))
        # 4. Draw them.
        font = truetype(_glyphs(learnt.glyphs, chars, variants, progress), family, has_big5, Rhythm.of(learnt.spacings))

    # 5. Write the font, and what goes beside it.
    found = maker.findings(family, traditional)
    files = {**found.files, preview_path: preview(font, set(chars), traditional and has_big5)}
    outputs.write(files | {path: as_woff2(font) if path.suffix.lower() == ".woff2" else font}, found.stale)
    left_out = "".join(sorted(asked.difference(chars)))
    return FontReport(
        path,
        preview_path,
        found.proof,
        family,
        "".join(chars),
        learnt.written,
        found.plain,
        left_out,
        *parted(skipped),
        found.suggestions,
        found.doubtful,
        found.picture,
        found.run,
        found.pages,
    )


class _Training(NamedTuple):
    """The options that only the CycleGAN takes, and so imply it."""

    recipe: str | None
    source_font: PathName | None
    minutes: float | None
    model: PathName | None


def _check(path: Path, family: str, charset: str | None) -> None:
    if path.suffix.lower() not in (".ttf", ".woff2"):
        raise OutputError(Message("font-suffix", path=path))
    check_choice("charset", charset, Charset)
    check_family(family)


def _engine(
    name: str | None,
    font: Path,
    sources: list[Path | Sample],
    transcript: PathName | None,
    accept: str | bool,
    training: _Training,
) -> Engine:
    check_choice("engine", name, ("parts", "cyclegan"))
    given = sum(option is not None for option in training)
    if name == "parts" and given:
        raise OutputError(Message("options-not-for-parts"))
    if name != "cyclegan" and not given:
        return PartsFont(font, sources, transcript, accept)
    if training.model and (sources or given > 1):
        raise OutputError(Message("model-and-samples"))
    from zihand.api.cyclegan import Options  # these are slow to load
    from zihand.api.engines.cyclegan import CycleGanFont

    options, run = Options(training.recipe, minutes=training.minutes), Path(training.model) if training.model else None
    return CycleGanFont(font, sources, options, training.source_font, run)


def _asked(charset: str | None, traditional: bool, include: str, learnt: Learnt) -> set[str]:
    charsets = [Charset(charset)] if charset else [Charset.STANDARD, Charset.BIG5][: 1 + traditional]
    hanzi = "".join(map(characters, charsets))
    return {*hanzi, "〇", *lettered(), *learnt.written, *learnt.chosen, *filter(str.isprintable, include)}


def _glyphs(source: GlyphSource, chars: list[str], variants: int, progress: Progress | None) -> Iterator[Glyph]:
    frequent = nlargest(FREQUENT, (char for char in chars if char in reference()), key=reference().frequency)
    frequent += digits + ascii_letters
    wanted = [*((char, 0) for char in chars), *((char, variant) for char in frequent for variant in range(1, variants))]
    return tracked(draw_all(source, wanted), Message("stage-drawing"), len(wanted), progress)
