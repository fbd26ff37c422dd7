"""Several processes that train one network, as `torchrun` starts them. Alone, each call here does nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, distributed


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    if not distributed.is_available() or not distributed.is_torchelastic_launched() or distributed.is_initialized():
        yield
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" and distributed.is_nccl_available() else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def size() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def rank() -> int:
    return distributed.get_rank() if size() > 1 else 0


def average(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor with its mean over the processes."""
    if size() > 1:
        flat = torch.cat([tensor.flatten() for tensor in tensors])
        distributed.all_reduce(flat)
        for tensor, total in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(total.view(tensor.shape) / size())


def stacked(tensor: Tensor) -> Tensor:
    """Every process's tensor, along a new first axis."""
    every = [tensor.clone(memory_format=torch.contiguous_format) for _ in range(size())]
    if size() > 1:
        distributed.all_gather(every, tensor.contiguous())
    return torch.stack(every)


def broadcast[Value](value: Value) -> Value:
    """The first process's value, for decisions that all must make alike."""
    values = [value]
    if size() > 1:
        distributed.broadcast_object_list(values)
    return values[0]
