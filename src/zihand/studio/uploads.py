"""The name under which an uploaded file is kept."""

import ntpath
import re

from fastapi import UploadFile

from zihand.formats.labels import label_from_name, name_for

LONGEST = 60  # characters, which fit in 255 bytes
FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f\ud800-\udfff]|^\.|[. ]$')  # by some system, or as hiding the file


def name_of(upload: UploadFile) -> str:
    """Its own name as far as every system allows, since a name may be the label: 。.png is a sample of 。."""
    name = re.split(r"[/\\]", (upload.filename or "").replace("%22", '"'))[-1][-LONGEST:]  # as browsers send a quote
    stem, dot, suffix = name.rpartition(".")
    if FORBIDDEN.search(stem) and (label := label_from_name(stem)):
        name = name_for(label) + dot + suffix
    name = FORBIDDEN.sub("_", name) or "_"
    return f"_{name}" if ntpath.isreserved(name) else name
