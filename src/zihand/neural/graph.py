"""A training step as a CUDA graph. At a batch of one, launching the kernels takes longer than running them."""

from collections.abc import Callable

import torch
from torch import Tensor

from zihand.neural import team
from zihand.neural.device import keep_freed_memory

WARM_UP = 3  # steps taken in the ordinary way first, in which the optimizers and cuDNN set themselves up


class Stepper:
    """Calls `step` with tensors moved to the device. Their shapes must not change, and it must wait for no result."""

    def __init__(self, step: Callable[..., Tensor], device: torch.device) -> None:
        self._step, self._device, self._calls = step, device, 0
        self._inputs: list[Tensor] = []
        keep_freed_memory()

    def __call__(self, *tensors: Tensor) -> Tensor:
        if self._device.type != "cuda" or team.size() > 1:
            return self._step(*(tensor.to(self._device) for tensor in tensors))
        self._calls += 1
        self._inputs = self._inputs or [tensor.to(self._device, copy=True) for tensor in tensors]
        for kept, tensor in zip(self._inputs, tensors, strict=True):
            kept.copy_(tensor)
        if self._calls <= WARM_UP:  # on a stream of their own, as capturing requires
            torch.cuda.synchronize()
            with torch.cuda.stream(torch.cuda.Stream()):
                result = self._step(*self._inputs)
            torch.cuda.synchronize()
            return result.clone()
        if self._calls == WARM_UP + 1:
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph):  # this records the step, and does not take it
                self._result = self._step(*self._inputs)
        self._graph.replay()
        return self._result.clone()
