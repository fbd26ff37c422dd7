"""Rebuild the models in src/zihand/recognition/data from open sources alone. Needs npm; takes about seven minutes.

python scripts/build_recognizer.py [--cache FOLDER]

Each class is written many times: its reference strokes, and the parts engine's versions of it in some openly
licensed hands, are joined, cut short, reordered and bent.
"""

import argparse
import string
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from HersheyFonts import HersheyFonts
from PIL import Image, ImageDraw, ImageFont
from reference.packages import CACHE, unpacked
from threadpoolctl import threadpool_limits

from zihand.characters.choice import choose
from zihand.characters.reference import reference
from zihand.characters.symbols import plain_form, punctuation, symbols
from zihand.engines.parts import PartsEngine
from zihand.engines.parts.analysis import analyse
from zihand.ink.sample import Sample
from zihand.ink.traces import Trace, Traces
from zihand.ink.variation import Variation, vary
from zihand.numeric import Floats
from zihand.parallel import parallel_map
from zihand.recognition.features import online_features, pseudo_offline_features
from zihand.recognition.model import Model
from zihand.recognition.mqdf import train_mqdf
from zihand.recognition.views import View

OUTPUT = Path(__file__).parents[1] / "src/zihand/recognition/data"
HANDS = {  # all under the SIL Open Font License
    "@fontsource/liu-jian-mao-cao@5.3.0": "liu-jian-mao-cao-chinese-simplified-400-normal.woff",
    "@fontsource/yomogi@5.3.0": "yomogi-japanese-400-normal.woff",
    "@fontsource/zen-kurenaido@5.3.0": "zen-kurenaido-japanese-400-normal.woff",
}
LATIN_STYLES = ("scripts", "cursive")
LESSONS = 400
TRACES = 200  # writings of each class
IMAGES = {1.0: 44, 2.0: 32, 3.4: 24}  # likewise, by the pen's radius in pixels: ballpoint, felt tip and brush
DIMENSIONS, AXES = 128, 8
PEN_UP = 0.0  # with no weight on the moves between strokes, their order does not matter
RIDGE = 1.2  # high, as real writing varies in ways that ours does not
STEP, AXIS_STEP = 1 / 16, 4  # numbers are rounded to these, which halves the files

Ways = list[tuple[list[Trace], list[int]]]


def hand(path: Path) -> PartsEngine:
    """The parts engine, taught by a font."""
    font, has, engine = ImageFont.truetype(path, 128), TTFont(path, lazy=True).getBestCmap(), PartsEngine()
    samples = []
    for char in [char for char in choose(2 * LESSONS) if ord(char) in has][:LESSONS]:
        image = Image.new("L", (180, 180), 255)
        ImageDraw.Draw(image).text((90, 90), char, font=font, fill=0, anchor="mm")
        samples.append(Sample.from_image(char, np.asarray(image)))
    for exemplar in parallel_map(analyse, samples):
        engine.learn(exemplar)
    return engine


@cache
def _hershey(style: str) -> HersheyFonts:
    font = HersheyFonts()
    font.load_default_font(style)
    return font


def ways_of_writing(char: str, hands: Sequence[PartsEngine]) -> tuple[list[Trace], list[int]]:
    """Traces of a character, and the main part that each of their strokes belongs to."""
    if char not in reference():
        traces = [symbol.strokes for form, symbol in symbols().items() if plain_form(form) == char] * 2
        for name in LATIN_STYLES * char.isalnum():
            traces.append(tuple(np.array(stroke, float) for stroke in _hershey(name).all_glyphs[char].strokes))
        return traces, [0] * sum(map(len, traces))
    character = reference()[char]
    part_of = character.part_numbers
    traces = [character.medians] + [tuple(stroke[:, :2] for stroke in engine.draw(char).strokes) for engine in hands]
    # A hand's strokes may be joined or broken, so each goes with the part whose ink is nearest to it.
    anchors = character.anchors
    nearest = [np.linalg.norm(anchors - s.mean(0), axis=2).min(1).argmin() for trace in traces[1:] for s in trace]
    return traces, [*part_of, *part_of[nearest]]


def train(ways: Ways, labels: tuple[str, ...], view: View) -> Model:
    """A model small enough to ship, from fresh writings of every class."""

    def features(index: int) -> Floats:
        (traces, parts), rng = ways[index], np.random.default_rng(index)

        def written(count: int) -> Traces:
            return vary(Traces.pack(traces), np.array(parts), np.arange(count) % len(traces), Variation(), rng)

        if view == View.ONLINE:
            return online_features(written(TRACES), PEN_UP).astype(np.float16)
        return np.concatenate(
            [pseudo_offline_features(written(count), pen) for pen, count in IMAGES.items()], dtype="f2"
        )

    mqdf = train_mqdf(list(parallel_map(features, range(len(ways)))), RIDGE, DIMENSIONS, AXES)
    means, variances = (np.rint(array / STEP).astype(np.float16) * STEP for array in (mqdf.means, mqdf.variances))
    axes = (np.rint(mqdf.axes / AXIS_STEP) * AXIS_STEP).astype(np.int8)
    return Model(labels, view, PEN_UP, replace(mqdf, means=means, variances=variances, axes=axes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=CACHE, help="where downloads are kept")
    folder = parser.parse_args().cache
    hands = [hand(unpacked("npm", package, folder) / "package/files" / name) for package, name in HANDS.items()]
    labels = (*string.digits, *string.ascii_letters, *reference(), *punctuation())
    ways = list(parallel_map(lambda char: ways_of_writing(char, hands), labels))
    for view in (View.ONLINE, View.OFFLINE):
        size = (OUTPUT / f"{view}.npz").write_bytes(train(ways, labels, view).encode())
        print(f"{view}: {len(labels):,} classes, {size:,} bytes", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
