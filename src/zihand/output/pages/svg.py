"""A page as SVG, in millimetres: as outlines, as pen paths for a plotter, or as a film of its writing."""

import base64
from collections.abc import Iterator
from xml.sax.saxutils import quoteattr

from zihand.ink.curves import length
from zihand.output.pages.paper import DASH, MISSING_COLOR, RULE_COLORS, RULE_WIDTH, Paper
from zihand.output.pages.typeset import Page, Placed
from zihand.output.paths import svg_line, svg_outline

SPEED, LIFT = 9.0, 0.04  # of the animated pen, in character sizes a second; and the seconds between its strokes
FILM = """<style>
#ink path{stroke-dasharray:1 2;animation:write linear backwards}
@keyframes write{from{stroke-dashoffset:1;visibility:hidden}to{stroke-dashoffset:0}}
</style>"""


def as_svg(page: Page, paper: Paper, pen_paths: bool, animated: bool) -> bytes:
    """For a plotter, the paper's rules and background are left out, since it would draw them too."""
    size = f'width="{paper.width:g}mm" height="{paper.height:g}mm" viewBox="0 0 {paper.width:g} {paper.height:g}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', FILM * animated]
    if animated or not pen_paths:
        parts += _paper(paper)
    paint = "stroke" if pen_paths or animated else "fill"
    style = ' fill="none" stroke-linecap="round" stroke-linejoin="round"' * (paint == "stroke")
    parts.append(f'<g id="ink" {paint}="{paper.color}"{style}>')
    clock = 0.0
    for placed in (placed for line in page for placed in line if placed.glyph.contours):
        parts.append(f"<g aria-label={_label(placed)}" + f' {paint}="{MISSING_COLOR}"' * placed.missing + ">")
        if paint == "fill":
            parts.append(f'<path d="{svg_outline(placed.on_page(placed.glyph.contours), 2)}"/>')
        for stroke in placed.on_page(placed.glyph.strokes) if paint == "stroke" else []:
            seconds = length(stroke) / paper.size / SPEED + 0.01
            timing = f' pathLength="1" style="animation-delay:{clock:.2f}s;animation-duration:{seconds:.2f}s"'
            width, clock = 2 * stroke[:, 2].mean() * placed.scale, clock + seconds + LIFT
            parts.append(f'<path d="{svg_line(stroke)}" stroke-width="{width:.2f}"{timing * animated}/>')
        parts.append("</g>\n")
    return "".join([*parts, "</g></svg>\n"]).encode()


def _label(placed: Placed) -> str:
    return quoteattr(placed.glyph.char if placed.glyph.char.isprintable() else "\ufffd")


def _paper(paper: Paper) -> Iterator[str]:
    if paper.background:
        data = base64.b64encode(paper.background).decode()
        yield f'<image width="100%" height="100%" preserveAspectRatio="none" href="data:image/jpeg;base64,{data}"/>'
    else:
        yield '<rect width="100%" height="100%" fill="white"/>'
    for dashed in sorted({rule.dashed for rule in paper.rules}):
        path = "".join("M{:.2f} {:.2f}L{:.2f} {:.2f}".format(*one.ends) for one in paper.rules if one.dashed == dashed)
        dashes = f' stroke-dasharray="{DASH}"' * dashed
        yield f'<path d="{path}" stroke="{RULE_COLORS[paper.ruling]}" stroke-width="{RULE_WIDTH}"{dashes}/>\n'
