"""Writing whole pages in a hand."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image
from threadpoolctl import threadpool_limits

from zihand.api.documents import Fields, document_of
from zihand.api.hands import Doubtful, doubtful_of
from zihand.api.inputs import Inputs, listed
from zihand.api.outputs import Outputs
from zihand.api.ranges import check_ranges
from zihand.documents.model import Document
from zihand.engines import Look
from zihand.errors import InputError, OutputError
from zihand.files import PathName
from zihand.formats import fonts, images
from zihand.formats.entries import Hand
from zihand.formats.folders import parsed
from zihand.formats.samples import Skipped
from zihand.formats.signature import signed
from zihand.ink.glyph import GlyphSource
from zihand.ink.sample import Sample
from zihand.messages import Message
from zihand.output.pages.gcode import Plotter, Program
from zihand.output.pages.glyph_set import GlyphSet
from zihand.output.pages.page import Page, finished
from zihand.output.pages.paper import Margins, PageLayout, Paper
from zihand.output.pages.pens import Ink, PageInk
from zihand.output.pages.raster import Raster, as_png
from zihand.output.pages.scan import scanned
from zihand.output.pages.stacking import Stack
from zihand.output.pages.svg import as_svg
from zihand.output.pages.typeset import characters_of, fewest_pages, typeset
from zihand.output.rhythm import Rhythm
from zihand.parallel import parallel_map
from zihand.progress import Progress, tracked

SUFFIXES = (".pdf", ".png", ".svg", ".gcode")
MOST_PAGES = 2000
LONGEST_TITLE = 60
ONE_RUN = 2  # seconds, at the most, between the writing of a page and of the next


@dataclass(frozen=True)
class PagesReport:
    """What `write` made. `missing` are the characters that it could not write, each marked with a crossed box.

    left_out: whatever else in the document a pen cannot write. seconds: about how long a plotter takes over G-code.
    background_lines: the lines that were found in the background, if any were sought.
    """

    files: tuple[Path, ...]
    pages: int
    missing: str
    skipped: tuple[Skipped, ...]
    doubtful: tuple[Doubtful, ...]
    left_out: tuple[Message, ...] = ()
    seconds: float | None = None
    background_lines: int | None = None


def write(
    hand: Inputs,
    text: str | Document | os.PathLike[str],
    output: PathName,
    *,
    fields: Fields | None = None,
    size: float | None = None,
    paper: str = "a4",
    ruling: str | None = None,
    background: PathName | None = None,
    color: str | None = None,
    margin: float | Sequence[float] = 20,
    vertical: bool = False,
    layout: PageLayout | None = None,
    ink: PageInk | None = None,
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
    text: plain text, a `Document`, or the `Path` of a file that `read_document` takes.
    output: a `.pdf`; or a `.png`, `.svg` or `.gcode`, whose further pages are numbered: `letter-2.png`.
        Those that a longer text left there are removed.
    fields: a CSV file or rows of values. The text is written once for each row, with each `{{column}}` filled in.
    size: of a character; by default 8, or what suits the paper's cells or lines.
    paper: "a4", "a5", "a3", "letter", or a size such as "150x100". margin: one, two or four, in CSS's order.
    ruling: "plain", "ruled", "xinzhi", "squared", "tian", "mi" or "zuowen".
    background: an image. With no `ruling`, any lines in it are written on. Otherwise it is stretched over each page.
    color: of the ink, by default the pen's. vertical: in columns, from the right.
    pen_paths, animate: for SVG, single lines in stroke order for a plotter; or a film of the writing.
    plotter: for G-code. neatness, weight: as for `make_font`, unless `hand` is a font.

    Raises `InputError` if the hand or the text cannot be used, and `OutputError` if the pages cannot be made as asked.
    """
    path, sources, layout, ink = Path(output), list(listed(hand)), layout or PageLayout(), ink or PageInk()
    suffix = _checked_suffix(path, pen_paths or animate, ink.scanned)
    check_ranges(neatness=neatness, weight=weight, indent=layout.indent)
    outputs = Outputs(path, inputs=[*sources, background, fields, None if isinstance(text, str) else text])
    document, fluid = document_of(text, fields), Ink.of(ink.pen, color)
    sheet = Paper.of(paper, Margins.of(margin), size, ruling or "plain", vertical, layout)
    if background:
        sheet = _with_background(sheet, Path(background), ruling is None, size, layout)
        fluid = fluid._replace(soaks=bool(sheet.surface) and sum(fluid.rgb) < 3 * 128)
    program, characters = Program(plotter or Plotter(), sheet), characters_of(document)
    if not _lone_font(sources):  # a font's hanzi may be narrow, and it is quick to load
        outputs.check(_page_files(path, min(fewest_pages(document, sheet), MOST_PAGES)))

    skipped: list[Skipped] = []
    by_strokes = pen_paths or animate or suffix == ".gcode"
    with threadpool_limits(1):
        glyph_source, held = _glyph_source(sources, Look(seed, neatness, weight), skipped, progress)
        if isinstance(glyph_source, fonts.Font) and by_strokes:
            raise InputError(Message("font-no-pen-paths"))
        rhythm = Rhythm.of(held.spacings.values(), vertical) if held else Rhythm()
        glyph_set = GlyphSet(glyph_source, characters, vertical, by_strokes, seed, progress, rhythm)
    stacks = _checked_pages(typeset(document, glyph_set, sheet, layout.indent))
    files, rng = _page_files(path, len(stacks)), np.random.default_rng(seed % 2**64)
    outputs.check(files)
    pages = (
        finished(stack, glyph_set, sheet, rng)
        for stack in tracked(stacks, Message("stage-pages"), len(stacks), progress)
    )

    contents: Iterable[bytes]
    if suffix == ".svg":
        contents = (as_svg(page, sheet, fluid, pen_paths, animate) for page in pages)
    elif suffix == ".gcode":
        contents = map(program.of, pages)
    elif suffix == ".png":
        contents = (data for _, data in _pictures(pages, sheet, fluid, ink.scanned, seed, "PNG"))
    else:
        from zihand.output.pages.pdf import as_pdf  # ReportLab is slow to load

        said = "".join(phrase.text for stack in stacks for _, line in stack for phrase in line.phrases)
        title = document.title or document.text.strip().partition("\n")[0][:LONGEST_TITLE]
        sides = _pictures(pages, sheet, fluid, True, seed, "JPEG") if ink.scanned else ((page, None) for page in pages)
        contents = [as_pdf(sides, sheet, fluid, glyph_set, said, title)]
    numbered = (signed(data, number) for number, data in enumerate(contents, 1))
    outputs.write(zip(files, numbered, strict=True), _stale_pages(path, len(files), outputs))
    return PagesReport(
        files,
        len(stacks),
        glyph_set.missing,
        tuple(skipped),
        doubtful_of(held.entries) if held else (),
        document.left_out,
        program.seconds if suffix == ".gcode" else None,
        sheet.lines * bool(sheet.surface) if background and ruling is None else None,
    )


def _checked_suffix(path: Path, needs_svg: bool, needs_picture: bool) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        raise OutputError(Message("wrong-suffix", path=path, suffix=", ".join(SUFFIXES)))
    if needs_svg and suffix != ".svg":
        raise OutputError(Message("wrong-suffix", path=path, suffix=Message("suffix-svg")))
    if needs_picture and suffix not in (".png", ".pdf"):
        raise OutputError(Message("wrong-suffix", path=path, suffix=Message("suffix-scanned")))
    return suffix


def _with_background(paper: Paper, path: Path, seeks_lines: bool, size: float | None, layout: PageLayout) -> Paper:
    photo = parsed(path, lambda data: next(images.read_pages(data, own_too=True)))
    paper = replace(paper, background=_jpeg(photo))
    if not seeks_lines:
        return paper
    from zihand.output.pages.photo_paper import on_photo  # slow to load

    return on_photo(paper, photo, size, layout) or paper


def _checked_pages(stacks: Iterator[Stack]) -> list[Stack]:
    if not (pages := list(islice(stacks, MOST_PAGES + 1))):
        raise InputError(Message("text-empty"))
    if len(pages) > MOST_PAGES:
        raise OutputError(Message("too-many-pages", count=len(pages) + sum(1 for _ in stacks), most=MOST_PAGES))
    return pages


def _pictures(
    pages: Iterable[Page], paper: Paper, ink: Ink, as_scans: bool, seed: int, kind: str
) -> Iterator[tuple[Page, bytes]]:
    """Each page as a PNG or a JPEG, after what is left of it that is not in the picture."""
    raster = Raster(paper, ink)

    def picture(numbered: tuple[int, Page]) -> tuple[Page, bytes]:
        number, page = numbered
        rng = np.random.default_rng([seed % 2**64, number])
        pixels, page = scanned(page, raster, paper, rng) if as_scans else (raster.draw(page), page)
        return page, as_png(pixels) if kind == "PNG" else _jpeg(Image.fromarray(pixels))

    return parallel_map(picture, enumerate(pages), 1)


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


def _glyph_source(
    sources: list[Path | Sample], look: Look, skipped: list[Skipped], progress: Progress | None
) -> tuple[GlyphSource, Hand | None]:
    if font := _lone_font(sources):
        return parsed(font, lambda data: fonts.Font(data, str(font))), None
    from zihand.api.learning import learn_inputs  # slow to load

    engine, hand, _ = learn_inputs(sources, None, "", look, skipped, progress)
    return engine, hand


def _lone_font(sources: list[Path | Sample]) -> Path | None:
    lone = sources[0] if len(sources) == 1 else None
    return lone if isinstance(lone, Path) and lone.suffix.lower() in fonts.SUFFIXES else None


def _jpeg(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "JPEG", quality=90)
    return file.getvalue()
