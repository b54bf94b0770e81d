"""What a run cost, and what it ran on."""

import platform
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import psutil
import torch

from gnntext_course.tools.records.files import Cost, Plain


@contextmanager
def measure() -> Iterator[Cost]:
    """Yield a dict that is filled with the block's time, its peak memory and what it ran on."""
    process, done = psutil.Process(), threading.Event()
    peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    gpu_before = 0
    if torch.cuda.is_initialized():
        torch.cuda.reset_peak_memory_stats()
        gpu_before = torch.cuda.memory_allocated()
    cost = Cost()
    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    try:
        yield cost
    finally:
        done.set()
    cost["seconds"] = round(time.perf_counter() - start, 3)
    cost["peak_memory_mb"] = round(peak / 1e6)
    used_gpu = torch.cuda.is_initialized() and torch.cuda.max_memory_allocated() > gpu_before
    if used_gpu:
        cost["peak_gpu_memory_mb"] = round(torch.cuda.max_memory_allocated() / 1e6)
    cost["hardware"] = hardware(used_gpu)


def hardware(gpu: bool = False) -> dict[str, Plain]:
    """The processor, and the GPU if it was used."""
    cpuinfo = Path("/proc/cpuinfo")  # platform.processor() is empty on most Linux systems
    lines = cpuinfo.read_text("utf-8").splitlines() if cpuinfo.exists() else []
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "cpu": next(names, platform.processor()),
        "threads": torch.get_num_threads(),
        "gpu": torch.cuda.get_device_name() if gpu else None,
    }


def versions() -> dict[str, str]:
    packages = ("gnntext-course", "torch", "torch-geometric", "scikit-learn", "scipy", "numpy")
    return {"python": platform.python_version()} | {name: version(name) for name in packages}
