"""What training any network needs. PyTorch is optional, so only the modules within import it."""

from importlib.util import find_spec

from zihand.errors import MissingExtraError

EXTRA = ("torch", "safetensors", "joblib", "onnxscript", "huggingface_hub")
INSTALL = 'pip install ".[neural]"'


def require_torch(job: str) -> None:
    if not all(map(find_spec, EXTRA)):
        raise MissingExtraError(f"{job} needs PyTorch. In zihand's source folder, run: {INSTALL}")
