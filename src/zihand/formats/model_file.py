"""A recognizer's file: named arrays in a NumPy `.npz`, with a format version and no pickle."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zihand.errors import InputError
from zihand.messages import Message

VERSION = 1
MOST_BYTES = 2**30  # unpacked; a research model of 10,000 classes is about 90 MB

Arrays = dict[str, NDArray[Any]]


def encode(arrays: Arrays) -> bytes:
    file = BytesIO()
    np.savez_compressed(file, allow_pickle=False, zihand_recognizer=VERSION, **arrays)
    return file.getvalue()


def decode(data: bytes) -> Arrays:
    try:
        archive = np.lib.npyio.NpzFile(BytesIO(data))
        assert archive.zip
        if sum(member.file_size for member in archive.zip.infolist()) > MOST_BYTES:
            raise InputError(Message("unpacks-too-large", most=MOST_BYTES // 2**20))
        version = int(archive["zihand_recognizer"])
        if version > VERSION:
            raise InputError(Message("format-newer", version=version, known=VERSION))
        return {name: np.asarray(array) for name, array in archive.items()}
    except InputError:
        raise
    except Exception as error:  # an array's header is Python text, and parsing it may raise anything
        raise InputError(Message("not-a-recognizer")) from error
