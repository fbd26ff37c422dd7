"""Running a trained HCCR-GoogLeNet through ONNX Runtime."""

import json

import numpy as np

from zihand.errors import InputError
from zihand.messages import Message
from zihand.numeric import Floats
from zihand.recognition.runtime import session_of

KEY, VERSION = "zihand_googlenet", 1  # of the file's metadata
LARGEST = 256  # pixels across an input


class GoogLeNetReader:
    def __init__(self, data: bytes) -> None:
        try:
            self._session = session_of(data)
            notes = json.loads(self._session.get_modelmeta().custom_metadata_map[KEY])
            is_newer = notes["version"] > VERSION
            self.labels, self.side, width = tuple(map(str, notes["labels"])), int(notes["side"]), notes["width"]
            if self.side > LARGEST:
                raise ValueError("no network is so large")
            scores, style = self.read(np.zeros((2, self.side, self.side), np.float32))
            if scores.shape != (2, len(self.labels)) or style.ndim != 4:
                raise ValueError("its notes do not describe it")
        except Exception as error:  # ONNX Runtime's errors have no other base
            raise InputError(Message("network-damaged")) from error
        if is_newer:
            raise InputError(Message("format-newer", version=notes["version"], known=VERSION))
        self.name = f"HCCR-GoogLeNet (width {width}, {self.side} px, {len(self.labels):,} classes)"

    def read(self, squares: Floats) -> tuple[Floats, Floats]:
        """Each square's score for each label, and its feature maps at the input of Inception module 3."""
        scores, style = self._session.run(None, {"squares": squares[:, None]})
        return scores, style
