"""A trained network as an ONNX file, which needs no PyTorch to run."""

import json
import logging
import warnings
from collections.abc import Sequence

import torch

from zihand.recognition.googlenet.network import GoogLeNet
from zihand.recognition.googlenet.reader import KEY, VERSION


def as_onnx(network: GoogLeNet, labels: Sequence[str], width: float, side: int) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it remarks on torchvision, which is not used
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            network.to(memory_format=torch.contiguous_format),
            (torch.zeros(2, 1, side, side),),
            input_names=["squares"],
            output_names=["scores", "style"],
            dynamic_shapes=({0: "count"},),
            verbose=False,
        )
    assert program
    model = program.model_proto
    for node in model.graph.node:
        node.ClearField("metadata_props")  # stack traces, which name the user's folders
    notes = {"version": VERSION, "width": width, "side": side, "labels": list(labels)}
    model.metadata_props.add(key=KEY, value=json.dumps(notes))
    return model.SerializeToString()
