"""A training's state in one safetensors file: tensors by name, and a line of JSON that describes them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from zihand.errors import InputError
from zihand.messages import Message

VERSION = 2

Tensors = dict[str, Tensor]


def encode(tensors: Mapping[str, Tensor], notes: Mapping[str, Any]) -> bytes:
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(plain, {"zihand": json.dumps({"version": VERSION, **notes})})


def load(path: Path) -> tuple[Tensors, dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            notes = json.loads(file.metadata()["zihand"])
            if (version := notes["version"]) > VERSION:
                raise InputError(Message("checkpoint-newer", path=path, version=version, known=VERSION))
            # Copied, as they are mapped from a file that the next checkpoint replaces.
            return {name: file.get_tensor(name).clone() for name in file.keys()}, notes  # noqa: SIM118 - not a dict
    except (SafetensorError, OSError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(Message("checkpoint-damaged", path=path)) from error


def named(prefix: str, tensors: Mapping[str, Tensor]) -> Tensors:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Mapping[str, Tensor]) -> Tensors:
    """The inverse of `named`."""
    return {name[len(prefix) + 1 :]: tensor for name, tensor in tensors.items() if name.startswith(f"{prefix}.")}


def optimizer_tensors(optimizer: torch.optim.Optimizer) -> Tensors:
    states = optimizer.state_dict()["state"]
    return {f"{index}.{name}": tensor for index, state in states.items() for name, tensor in state.items()}


def restore_optimizer(optimizer: torch.optim.Optimizer, tensors: Tensors) -> None:
    indices = {int(name.partition(".")[0]) for name in tensors}
    rate = optimizer.param_groups[0]["lr"]
    optimizer.load_state_dict(optimizer.state_dict() | {"state": {i: under(str(i), tensors) for i in indices}})
    optimizer.param_groups[0]["lr"] = rate  # a tensor that each step sets, of which loading leaves a copy
    for parameter, state in optimizer.state.items():
        for name, tensor in state.items():
            if tensor.shape == parameter.shape:  # fused optimizers take it to be laid out as its parameter is
                state[name] = torch.empty_like(parameter).copy_(tensor)
