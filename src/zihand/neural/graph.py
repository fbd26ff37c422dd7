"""A training step as a CUDA graph. At a batch of one, launching the kernels takes longer than running them."""

import os
from collections.abc import Callable

import torch
from torch import Tensor

from zihand.neural import distributed
from zihand.neural.device import keep_freed_memory

SWITCH = "ZIHAND_CUDA_GRAPHS"  # they have not been tried on a GPU, so they are used only if this is 1
WARM_UP = 3  # steps taken in the ordinary way first, in which the optimizers and cuDNN set themselves up


def uses_graphs(device: torch.device) -> bool:
    return device.type == "cuda" and os.environ.get(SWITCH) == "1" and distributed.size() == 1


class Stepper:
    """Calls `step` with tensors moved to the device. Their shapes must not change, and it must wait for no result."""

    def __init__(self, step: Callable[..., Tensor], device: torch.device) -> None:
        self._step, self._device, self._calls = step, device, 0
        self._inputs: list[Tensor] = []
        keep_freed_memory()

    def __call__(self, *tensors: Tensor) -> Tensor:
        if not uses_graphs(self._device):
            return self._step(*(tensor.to(self._device) for tensor in tensors))
        if not self._calls:
            self._inputs = [torch.empty_like(tensor, device=self._device) for tensor in tensors]
            # The default stream cannot be recorded. Any other is the caller's own, which no other graph shares.
            current = torch.cuda.current_stream()
            self._stream = torch.cuda.Stream() if current == torch.cuda.default_stream() else current
        self._calls += 1
        for kept, tensor in zip(self._inputs, tensors, strict=True):
            kept.copy_(tensor.pin_memory(), non_blocking=True)
        if self._calls <= WARM_UP:
            torch.cuda.current_stream().synchronize()
            with torch.cuda.stream(self._stream):
                result = self._step(*self._inputs)
            self._stream.synchronize()
            return result.clone()
        if self._calls == WARM_UP + 1:
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph, stream=self._stream):  # this records the step, and does not take it
                self._result = self._step(*self._inputs)
        self._graph.replay()
        return self._result.clone()
