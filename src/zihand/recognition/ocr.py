"""PP-OCR's text-line network, shown one character at a time. It has seen real handwriting, which our MQDF has not."""

from collections.abc import Sequence
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime

from zihand.ink.clean import clean_ink
from zihand.ink.curves import box
from zihand.ink.field import draw
from zihand.ink.sample import Sample
from zihand.ink.traces import in_unit_box
from zihand.numeric import Floats, runs_of, starts_of

NETWORK = "rapidocr/models/PP-OCRv6_rec_small.onnx"
SIDE, INK = 48, 43  # pixels across the picture, and across the ink in it
PEN = 0.028  # a trace's radius, in character sizes
UNKNOWN = 1e-4  # the probability granted to a label outside the network's alphabet, so that others can decide
FLOOR = 1e-7


class Ocr:
    def __init__(self, labels: Sequence[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches are spread over our own threads
        path = str(distribution("rapidocr").locate_file(NETWORK))
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        alphabet = self._session.get_modelmeta().custom_metadata_map["character"].splitlines()
        columns = {char: column for column, char in enumerate(alphabet, 1)}  # column 0 is CTC's blank
        self._columns = np.array([columns.get(label, 0) for label in labels])

    def read(self, sample: Sample) -> Floats:
        """The log probability of each label, at the step of the line where it is likeliest."""
        picture = np.repeat(1 - 2 * _picture(sample)[None, None], 3, axis=1)
        (steps,) = self._session.run(None, {self._session.get_inputs()[0].name: picture})[0]
        return np.log(np.where(self._columns > 0, steps.max(0)[self._columns], UNKNOWN) + FLOOR)


def _picture(sample: Sample) -> Floats:
    """The ink's cover of each pixel, centred in the square."""
    if isinstance(sample.ink, tuple):
        points = np.insert(in_unit_box(np.concatenate(sample.ink)), 2, PEN, axis=1)
        ink = draw(runs_of(points, starts_of(list(map(len, sample.ink)))), (1 + 2 * PEN) / (2 * INK))
    else:
        ink = clean_ink(sample, 2 * INK)
    x, y = SIDE - 0.5 - (box(ink.edge())[0] - ink.origin) / ink.pixel
    cover = np.clip(ink.values + 0.5, 0, 1).astype(np.float32)
    double = cv2.warpAffine(cover, np.array([[1, 0, x], [0, 1, y]]), (2 * SIDE, 2 * SIDE))
    return np.asarray(cv2.resize(double, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.float32)
