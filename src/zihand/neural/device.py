"""Where networks run, and in what precision."""

import ctypes
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

import torch

MALLOPT = {-1: 2**30, -2: 2**27, -3: 2**25}  # bytes, for M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD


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


def keep_freed_memory() -> None:
    """Otherwise glibc hands a step's memory back to the system, and fetching it again takes a tenth of the next."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in MALLOPT.items():
            ctypes.CDLL(None).mallopt(option, size)


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Fewer of PyTorch's, for work that is spread over our own threads, which they would only fight."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def side_by_side[Result](jobs: Sequence[Callable[[], Result]], device: torch.device) -> list[Result]:
    """The jobs' results. On a processor they share out the cores, which is quicker than splitting every small sum."""
    share = torch.get_num_threads() // len(jobs)
    if device.type != "cpu" or not share:
        return [job() for job in jobs]
    with threads(share):
        others = [_helpers(share).submit(job) for job in jobs[1:]]
        return [jobs[0](), *(other.result() for other in others)]


@cache
def _helpers(share: int) -> ThreadPoolExecutor:
    """They are kept, as each thread builds its own kernels."""
    return ThreadPoolExecutor(initializer=torch.set_num_threads, initargs=(share,))
