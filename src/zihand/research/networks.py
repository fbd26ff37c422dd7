"""The networks that can measure: PP-OCR, which comes with zihand, or an HCCR-GoogLeNet of the user's."""

from pathlib import Path

import numpy as np

from zihand.characters.charsets import is_hanzi
from zihand.extras import require
from zihand.formats.folders import parsed
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.recognition import ocr
from zihand.recognition.googlenet.reader import GoogLeNetReader
from zihand.recognition.runtime import session_of
from zihand.research.metrics import Network


class OcrReader:
    """PP-OCR among hanzi. Its style is at the output of its stem; later layers tell characters apart, not hands."""

    name, side = "PP-OCRv6 small", ocr.SIDE

    def __init__(self) -> None:
        require("research", Message("job-evaluating"))
        import onnx

        model = onnx.load(ocr.network_path())
        convolutions = (node for node in model.graph.node if node.op_type == "Conv")
        first = next(node for node in convolutions if any(a.name == "group" and a.i > 1 for a in node.attribute))
        model.graph.output.add(name=first.input[0])  # the stem ends where the depthwise convolutions begin
        self._session = session_of(model.SerializeToString())
        columns = {char: column for char, column in ocr.columns_in(self._session).items() if is_hanzi(char)}
        self.labels, self._columns = tuple(columns), list(columns.values())

    def read(self, squares: Floats) -> tuple[Floats, Floats]:
        chances, style = self._session.run(None, {"x": np.repeat(1 - 2 * squares[:, None], 3, axis=1)})
        return chances.max(1)[:, self._columns], style


def network_of(model: Path | None) -> Network:
    return parsed(model, GoogLeNetReader) if model else OcrReader()
