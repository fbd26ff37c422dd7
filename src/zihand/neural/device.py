"""Where networks run, and in what precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch


def best_device() -> torch.device:
    """CUDA, else Apple's MPS, else the processor. Under torchrun each process takes its own GPU."""
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware does bfloat16 itself. Elsewhere PyTorch imitates it, far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))


def mixed_precision(device: torch.device, wanted: bool = True) -> torch.autocast:
    """Convolutions in bfloat16 where that is quicker. Casts are not cached, which a CUDA graph forbids."""
    return torch.autocast(device.type, torch.bfloat16, wanted and has_bfloat16(device), cache_enabled=False)


@contextmanager
def one_thread() -> Iterator[None]:
    """For work that is spread over our own threads, which PyTorch's would only fight."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
