"""The parts of zihand that need more than a plain install has."""

from importlib.util import find_spec

from zihand.errors import MissingExtraError
from zihand.messages import Message

EXTRAS = {  # as in pyproject.toml: what to call it, and its modules
    "research": ("Matplotlib and ONNX", ("matplotlib", "onnx")),
    "neural": ("PyTorch", ("torch", "safetensors", "joblib", "onnxscript", "huggingface_hub", "matplotlib")),
}


def require(extra: str, job: Message) -> None:
    library, modules = EXTRAS[extra]
    if not all(map(find_spec, modules)):
        raise MissingExtraError(Message("needs-extra", job=job, library=library, extra=extra))
