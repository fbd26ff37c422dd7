"""ONNX Runtime, as every network here is run."""

import os
from typing import Any

# Else it keeps an id for the device and reports to Microsoft. Set here, since PyTorch's exporter may load it first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

QUIET = 4  # it logs only what is fatal; errors are raised


def session_of(model: str | bytes) -> Any:
    """For a file's name or its contents."""
    import onnxruntime  # loaded only when it is needed

    onnxruntime.disable_telemetry_events()  # in case the caller's program loaded it before zihand
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # batches are spread over our own threads
    options.log_severity_level = QUIET
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
