"""A recognizer's file: named arrays in a NumPy `.npz`, with a format version and no pickle."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zihand.errors import InputError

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
            raise InputError(f"it unpacks to more than {MOST_BYTES // 2**20} MB")
        version = int(archive["zihand_recognizer"])
        if version > VERSION:
            raise InputError(f"it has format version {version}, and this zihand reads up to {VERSION}: upgrade zihand")
        return {name: np.asarray(array) for name, array in archive.items()}
    except InputError:
        raise
    except Exception as error:  # an array's header is Python text, and parsing it may raise anything
        raise InputError("it is not a zihand recognizer, or is damaged") from error
