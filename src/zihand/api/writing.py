"""Writing whole pages in a hand."""

import glob
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from zihand.api.hands import Doubtful, doubtful_of
from zihand.api.inputs import Inputs, listed
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_ranges
from zihand.engines import Look
from zihand.errors import InputError, OutputError
from zihand.files import PathName
from zihand.formats import fonts, images
from zihand.formats.folders import parsed
from zihand.formats.samples import Skipped
from zihand.formats.signature import signed
from zihand.ink.glyph import GlyphSource
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.output.pages.gcode import Plotter, as_gcode
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.paper import Paper
from zihand.output.pages.raster import Raster
from zihand.output.pages.svg import as_svg
from zihand.output.pages.typeset import break_lines, fewest_pages, set_page
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked

SUFFIXES = (".pdf", ".png", ".svg", ".gcode")
MOST_CHARACTERS, MOST_PAGES = 500_000, 2000
ONE_RUN = 2  # seconds, at the most, between the writing of a page and of the next


@dataclass(frozen=True)
class PagesReport:
    """What `write` made. `missing` are the characters that it could not write, each marked with a crossed box."""

    files: tuple[Path, ...]
    pages: int
    missing: str
    skipped: tuple[Skipped, ...]
    doubtful: tuple[Doubtful, ...]


def write(
    hand: Inputs,
    text: str,
    output: PathName,
    *,
    size: float = 8,
    paper: str = "a4",
    ruling: str = "plain",
    background: PathName | None = None,
    color: str = "#1b2447",
    margin: float = 20,
    vertical: bool = False,
    pen_paths: bool = False,
    animate: bool = False,
    plotter: Plotter | None = None,
    neatness: float = 0.0,
    weight: float = 1.0,
    seed: int = 0,
    progress: Progress | None = None,
) -> PagesReport:
    """Write `text` on as many pages as it takes. Lengths are in millimetres.

    hand: a font file, or any samples that `collect` takes.
    output: a `.pdf`; or a `.png`, `.svg` or `.gcode`, whose further pages are numbered: `letter-2.png`.
        Those that a longer text left there are removed.
    paper: "a4", "a5", "a3", "letter", or a size such as "150x100". ruling: "plain", "ruled", "squared" or "tian".
    background: an image, which is stretched over each page. color: of the ink. vertical: in columns, from the right.
    pen_paths, animate: for SVG, single lines in stroke order for a plotter; or a film of the writing.
    plotter: for G-code. neatness, weight: as for `make_font`, unless `hand` is a font.

    Raises `InputError` if the hand or the text cannot be used, and `OutputError` if the pages cannot be made as asked.
    """
    path, sources = Path(output), list(listed(hand))
    suffix, text = path.suffix.lower(), _cleaned(text)
    if suffix not in SUFFIXES or ((pen_paths or animate) and suffix != ".svg"):
        wanted = Message("suffix-svg") if suffix in SUFFIXES else ", ".join(SUFFIXES)
        raise OutputError(Message("wrong-suffix", path=path, suffix=wanted))
    if plotter and not 0 < plotter.feed < np.inf:
        raise OutputError(Message("wrong-feed", feed=plotter.feed))
    check_ranges(neatness=neatness, weight=weight)
    outputs = Outputs(path, inputs=[*sources, background])
    sheet = Paper.of(paper, margin, size, ruling, vertical, color, _jpeg(Path(background)) if background else None)
    if not _lone_font(sources):  # a font's hanzi may be narrow, and it is quick to load
        outputs.check(_page_files(path, min(fewest_pages(text, sheet), MOST_PAGES)))

    skipped: list[Skipped] = []
    with threadpool_limits(1):
        glyph_source, doubtful = _glyph_source(sources, Look(seed, neatness, weight), skipped, progress)
        if isinstance(glyph_source, fonts.Font) and (pen_paths or animate or suffix == ".gcode"):
            raise InputError(Message("font-no-pen-paths"))
        glyph_set = GlyphSet(glyph_source, text, vertical, seed, progress)
    broken, rng = break_lines(text, glyph_set, sheet), np.random.default_rng(seed % 2**64)
    if len(broken) > MOST_PAGES:
        raise OutputError(Message("too-many-pages", count=len(broken), most=MOST_PAGES))
    files = _page_files(path, len(broken))
    outputs.check(files)
    pages = (
        set_page(lines, glyph_set, sheet, rng)
        for lines in tracked(broken, Message("stage-pages"), len(broken), progress)
    )

    contents: Iterator[bytes]
    if suffix == ".svg":
        contents = (as_svg(page, sheet, pen_paths, animate) for page in pages)
    elif suffix == ".gcode":
        contents = (as_gcode(page, sheet, plotter or Plotter()) for page in pages)
    elif suffix == ".png":
        raster = Raster(sheet)
        contents = parallel_map(lambda page: images.png(raster.draw(page), quick=True), pages, 1)
    else:
        from zihand.output.pages.pdf import as_pdf  # ReportLab is slow to load

        contents = iter([as_pdf(pages, sheet, {char: glyph_set.advance(char) for char in sorted({*text} - {*"\n\f"})})])
    numbered = (signed(data, number) for number, data in enumerate(contents, 1))
    outputs.write(zip(files, numbered, strict=True), _stale_pages(path, len(files), outputs))
    return PagesReport(files, len(broken), glyph_set.missing, tuple(skipped), doubtful)


def _page_files(first: Path, pages: int) -> tuple[Path, ...]:
    further = range(2, pages + 1) if first.suffix.lower() != ".pdf" else ()
    return first, *(first.with_stem(f"{first.stem}-{number}") for number in further)


def _stale_pages(first: Path, kept: int, outputs: Outputs) -> list[Path]:
    """The pages that an earlier and longer text left."""
    there = first.parent.glob(f"{glob.escape(first.stem)}-[1-9]*")
    numbers = (int(digits) for path in there if (digits := path.stem.rpartition("-")[2]).isdecimal())
    files = _page_files(first, min(max(numbers, default=0), MOST_PAGES))
    stale, before = [], None
    for number, path in enumerate(files, 1):
        own = outputs.own(path)
        # An unsigned page does not say its number, and is told by having been written along with the first.
        time = path.stat().st_mtime if own and not own.is_signed else None
        before = time if number == 1 or (time and before and 0 <= time - before <= ONE_RUN) else None
        if number > kept and own and (own.page == number or before):
            stale.append(path)
    return stale


def _cleaned(text: str) -> str:
    """With one kind of line end, three of space, and nothing that is invisible."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(Message("text-too-long", most=MOST_CHARACTERS))
    text = re.sub("\r\n?|[\v\x85\u2028\u2029]", "\n", unicodedata.normalize("NFC", text)).replace("\t", "\u3000" * 2)
    changes: dict[int, str] = {}
    for char in set(text) - set("\n\f\u3000"):
        if char.isspace():
            changes[ord(char)] = " "
        elif unicodedata.category(char) in ("Cc", "Cf") or unicodedata.name(char, "").startswith("VARIATION SELECTOR"):
            changes[ord(char)] = ""
        elif unicodedata.category(char) == "Cs":
            changes[ord(char)] = "\ufffd"
    if not (text := text.translate(changes).rstrip()):
        raise InputError(Message("text-empty"))
    return text


def _glyph_source(
    sources: list[Path | Sample], look: Look, skipped: list[Skipped], progress: Progress | None
) -> tuple[GlyphSource, tuple[Doubtful, ...]]:
    if font := _lone_font(sources):
        return parsed(font, lambda data: fonts.Font(data, str(font))), ()
    from zihand.api.learning import learn_inputs  # slow to load

    engine, hand, _ = learn_inputs(sources, None, "", look, skipped, progress)
    return engine, doubtful_of(hand.entries)


def _lone_font(sources: list[Path | Sample]) -> Path | None:
    lone = sources[0] if len(sources) == 1 else None
    return lone if isinstance(lone, Path) and lone.suffix.lower() in fonts.SUFFIXES else None


def _jpeg(path: Path) -> bytes:
    file = BytesIO()
    parsed(path, lambda data: next(images.read_pages(data, own_too=True))).save(file, "JPEG", quality=90)
    return file.getvalue()
