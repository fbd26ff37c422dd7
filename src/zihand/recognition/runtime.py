"""ONNX Runtime, as every network here is run."""

from typing import Any

QUIET = 4  # it logs only what is fatal; errors are raised


def session_of(model: str | bytes) -> Any:
    """For a file's name or its contents."""
    import onnxruntime  # loaded only when it is needed

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches are spread over our own threads
    options.log_severity_level = QUIET
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
