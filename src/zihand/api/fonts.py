"""Making a font: files → samples → a hand → glyphs → a font."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path

from threadpoolctl import threadpool_limits

from zihand.api.hands import Doubtful, doubtful_path, gathered, lone_hand, parted, shown_doubtful
from zihand.api.inputs import Inputs, listed
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_choice, check_ranges
from zihand.api.teaching import Teacher
from zihand.engines.parts import PartsEngine
from zihand.errors import OutputError
from zihand.files import PathName
from zihand.formats.hand import Entry
from zihand.formats.samples import Skipped
from zihand.ink.glyph import Drawer, Glyph, Proof, Way
from zihand.output.font_file import truetype
from zihand.output.names import check_family
from zihand.output.preview import preview
from zihand.output.proof import proof_page
from zihand.output.woff2 import as_woff2
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked
from zihand.script.charsets import Charset, characters, is_traditional
from zihand.script.choice import choose
from zihand.script.reference import reference
from zihand.script.symbols import symbols

SUGGESTIONS = 20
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
    plain: str  # those that passed proofreading only as plain strokes in the writer's manner
    left_out: str  # those asked for that were not written and cannot be composed
    skipped: tuple[Skipped, ...]
    advice: tuple[str, ...]
    suggestions: str  # the characters that would improve the font most, best first
    doubtful: tuple[Doubtful, ...]
    picture: Path | None  # of the doubtful
    run: Path | None  # the CycleGAN's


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
    charset: "gb2312", "gb2312-1", "big5" or "all". By default GB2312, and Big5 too for traditional samples.
    include: further characters to put in the font.
    seed: picks among equally good ways to compose a character.
    neatness: of composed characters, from 0, the writer's full cursive, to 1, a tidy version of their hand.
    weight: of the strokes, from 0.5 to 2 times the writer's own.
    variants: how many versions of each frequent hanzi take turns in running text, from 1 to 8.
    engine: "parts", which needs labelled samples; or "cyclegan", which needs none, and which the rest imply.
    recipe, source_font, minutes: as for `train_cyclegan`. The run is kept beside the font, and resumes if stopped.
    model: the folder of a run, to draw with as it is. `inputs` are then None.

    Raises `InputError` if no sample is usable, and `OutputError` if the font cannot be made as asked.
    """
    font_path, sources = Path(output), [] if inputs is None else list(listed(inputs))
    if font_path.suffix.lower() not in (".ttf", ".woff2"):
        raise OutputError(f"cannot write {font_path}: a font's name must end in .ttf or .woff2")
    preview_path = font_path.with_name(f"{font_path.stem}-preview.png")
    family = font_path.stem if name is None else name
    proof_path = font_path.with_name(f"{font_path.stem}-proof.html")
    check_choice("charset", charset, Charset)
    check_choice("engine", engine, ("parts", "cyclegan"))
    check_ranges(neatness=neatness, weight=weight, variants=variants)
    check_family(family)
    for_training = recipe is not None or source_font is not None or minutes is not None
    is_parts = (engine or ("cyclegan" if model or for_training else "parts")) == "parts"
    if is_parts and (model or for_training):
        raise OutputError("a model, a recipe, a source font and minutes are for the cyclegan engine, not for parts")
    if model and (sources or for_training):
        raise OutputError("a model is trained already: give it no samples, recipe, source font or minutes")
    beside = [preview_path, *[proof_path, doubtful_path(font_path)] * is_parts]
    outputs = Outputs(font_path, beside, [*sources, transcript, source_font, *(Path(model).glob("*") if model else ())])

    skipped: list[Skipped] = []
    entries: list[Entry] = []
    written, run, proofs = "", Path(model) if model else None, dict[str, Proof]()
    if not is_parts:
        from zihand.api import cyclegan  # slow to load

        options = cyclegan.Options(recipe, minutes=minutes)
        run = run or cyclegan.train_beside(font_path, sources, options, source_font, skipped, progress)
    # The matrices are small, so BLAS's own threads would only fight ours, and make sums depend on the core count.
    with threadpool_limits(1), ExitStack() as drawing:
        if run:
            drawer = drawing.enter_context(cyclegan.drawer_of(run, seed, neatness, weight, skipped))
        else:
            entries, teacher = gathered(sources, transcript, accept, skipped, progress), Teacher(lone_hand(sources))
            drawer, written = teacher.teach(entries, PartsEngine(seed, neatness, weight), skipped, progress)
            teacher.remember()
        traditional = charset == Charset.BIG5 or is_traditional(written)
        charsets = [Charset(charset)] if charset else [Charset.GB2312, Charset.BIG5][: 1 + traditional]
        has_big5 = Charset.BIG5 in charsets or Charset.ALL in charsets
        asked = {
            *"".join(map(characters, charsets)),
            *symbols(),
            *written,
            *(one.char for one in entries if one.chosen),
            *filter(str.isprintable, include),
        }
        chars = sorted(filter(drawer.can_draw, asked))
        font = truetype(_glyphs(drawer, chars, variants, proofs, progress), family, has_big5)

    doubtful, files = shown_doubtful(entries, font_path)
    picture = next(iter(files)) if doubtful else None
    files[preview_path] = preview(font, set(chars), traditional and has_big5)
    suggestions = choose(SUGGESTIONS, written, traditional) if is_parts else ""
    if is_parts:
        files[proof_path] = proof_page(font_path.name, family, proofs, suggestions)
    outputs.write(
        files | {font_path: as_woff2(font) if font_path.suffix.lower() == ".woff2" else font},
        [proof_path] * (not is_parts),
    )
    left_out = "".join(sorted(asked.difference(chars)))
    return FontReport(
        font_path,
        preview_path,
        proof_path if is_parts else None,
        family,
        "".join(chars),
        written,
        "".join(char for char, proof in proofs.items() if proof.way == Way.PLAIN),
        left_out,
        *parted(skipped),
        suggestions,
        doubtful,
        picture,
        run,
    )


def _glyphs(
    engine: Drawer, chars: list[str], variants: int, proofs: dict[str, Proof], progress: Progress | None
) -> Iterator[Glyph]:
    """Every glyph of the font. `proofs` is filled in as they pass."""
    frequent = nlargest(FREQUENT, (char for char in chars if char in reference()), key=reference().frequency)
    wanted = [*((char, 0) for char in chars), *((char, variant) for char in frequent for variant in range(1, variants))]
    for glyph in tracked(parallel_map(lambda one: engine.draw(*one), wanted), "Drawing glyphs", len(wanted), progress):
        if glyph.proof and not glyph.variant:
            proofs[glyph.char] = glyph.proof
        yield glyph
