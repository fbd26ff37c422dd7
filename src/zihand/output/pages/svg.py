"""A page as SVG, in millimetres: as outlines, as pen paths for a plotter, or as a film of its writing."""

import base64
from collections.abc import Iterator
from xml.sax.saxutils import quoteattr

from zihand.ink.curves import length
from zihand.output.pages.page import Page, Placed
from zihand.output.pages.paper import Paper
from zihand.output.pages.pens import MISSING_COLOR, Ink, fill_tone, shades
from zihand.output.pages.rules import DASH, rules_of
from zihand.output.paths import svg_line, svg_outline

SPEED, LIFT = 9.0, 0.04  # of the animated pen, in character sizes a second; and the seconds between its strokes
FILM = """<style>
#ink path{stroke-dasharray:1 2;animation:write linear backwards}
@keyframes write{from{stroke-dashoffset:1;visibility:hidden}to{stroke-dashoffset:0}}
</style>"""
LINES = ' fill="none" stroke-linecap="round" stroke-linejoin="round"'


def as_svg(page: Page, paper: Paper, ink: Ink, pen_paths: bool, animated: bool) -> bytes:
    """For a plotter, the paper's rules and background are left out, since it would draw them too."""
    size = f'width="{paper.width:g}mm" height="{paper.height:g}mm" viewBox="0 0 {paper.width:g} {paper.height:g}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', FILM * animated]
    if animated or not pen_paths:
        parts += _paper(paper)
    paint = "stroke" if pen_paths or animated else "fill"
    style = LINES if paint == "stroke" else ' style="mix-blend-mode:darken"' * ink.soaks
    parts.append(f'<g id="ink" {paint}="{ink.color()}"{style}>')
    clock = 0.0
    for placed in (placed for placed in page.glyphs if placed.glyph.contours):
        parts.append(f"<g{_label(placed)}" + f' {paint}="{MISSING_COLOR}"' * placed.missing + ">")
        if paint == "fill":
            parts += _filled(placed, ink)
        for stroke in placed.on_page(placed.glyph.strokes) if paint == "stroke" else []:
            seconds = length(stroke) / paper.size / SPEED + 0.01
            timing = f' pathLength="1" style="animation-delay:{clock:.2f}s;animation-duration:{seconds:.2f}s"'
            width, clock = 2 * stroke[:, 2].mean() * placed.scale, clock + seconds + LIFT
            stroke = stroke[[0, 0]] + [(0, 0, 0), (0.02, 0.02, 0)] if length(stroke) < 0.03 else stroke  # or it is lost
            parts.append(f'<path d="{svg_line(stroke)}" stroke-width="{width:.2f}"{timing * animated}/>')
        parts.append("</g>\n")
    return "".join([*parts, "</g></svg>\n"]).encode()


def _filled(placed: Placed, ink: Ink) -> Iterator[str]:
    tone = 1 if placed.missing else fill_tone(placed.glyph, ink.pen)
    yield f'<path d="{svg_outline(placed.on_page(placed.glyph.contours), 2)}"'
    yield f' fill="{ink.color(tone)}"/>' if tone < 1 else "/>"
    if tone < 1:
        yield f"<g{LINES}>"
        for tone, line, width in shades(placed.glyph, ink.pen):
            path = svg_line(placed.on_page((line,))[0])
            yield f'<path d="{path}" stroke="{ink.color(tone)}" stroke-width="{width * placed.scale:.2f}"/>'
        yield "</g>"


def _label(placed: Placed) -> str:
    char = placed.glyph.char
    return f" aria-label={quoteattr(char if char.isprintable() else '\ufffd')}" * bool(char)


def _paper(paper: Paper) -> Iterator[str]:
    if paper.background:
        data = base64.b64encode(paper.background).decode()
        yield f'<image width="100%" height="100%" preserveAspectRatio="none" href="data:image/jpeg;base64,{data}"/>'
    else:
        yield '<rect width="100%" height="100%" fill="white"/>'
    for ends, color, width, dashed in rules_of(paper):
        path = "".join("M{:.2f} {:.2f}L{:.2f} {:.2f}".format(*one) for one in ends.tolist())
        dashes = f' stroke-dasharray="{DASH}"' * dashed
        yield f'<path d="{path}" stroke="{color}" stroke-width="{width}"{dashes}/>\n'
