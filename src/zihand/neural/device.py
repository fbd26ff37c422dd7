"""Where networks run, and in what precision."""

import ctypes
import os
import platform
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

import torch

MALLOPT = {-1: 2**30, -2: 2**27, -3: 2**25}  # bytes, for M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD
_MPS = threading.Lock()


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


def sole_use(device: torch.device) -> AbstractContextManager[object]:
    """For work that several threads send to a device. Two at once crash Apple's MPS."""
    return _MPS if device.type == "mps" else nullcontext()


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
    if device.type == "cuda" and torch.cuda.is_current_stream_capturing():
        return _branched(jobs)
    share = torch.get_num_threads() // len(jobs)
    if device.type != "cpu" or not share:
        return [job() for job in jobs]
    with threads(share):
        others = [_helpers(share).submit(job) for job in jobs[1:]]
        return [jobs[0](), *(other.result() for other in others)]


def _branched[Result](jobs: Sequence[Callable[[], Result]]) -> list[Result]:
    """As branches of the CUDA graph that is being recorded."""
    trunk, results = torch.cuda.current_stream(), []
    branches = [trunk, *(_branch(trunk, number) for number in range(1, len(jobs)))]
    for branch in branches[1:]:
        branch.wait_stream(trunk)
    for branch, job in zip(branches, jobs, strict=True):
        with torch.cuda.stream(branch):
            results.append(job())
    for branch in branches[1:]:
        trunk.wait_stream(branch)
    return results


@cache
def _branch(trunk: torch.cuda.Stream, number: int) -> torch.cuda.Stream:
    """Streams are handed out in a ring, so this one is of another priority, whose ring no trunk is from."""
    return torch.cuda.Stream(priority=trunk.priority - 1)


@cache
def _helpers(share: int) -> ThreadPoolExecutor:
    """They are kept, as each thread builds its own kernels."""
    return ThreadPoolExecutor(initializer=torch.set_num_threads, initargs=(share,))
