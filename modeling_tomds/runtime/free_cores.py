"""Running on the cores that other processes leave free.

PyTorch's threads spin while they wait for each other. When one of them shares its core with another process, all wait
for it at every operation, and fewer threads are much faster.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

import psutil
import torch

_SHORTEST_SPAN = 0.3  # seconds; the system counts CPU time in coarse ticks
_TOLERATED = 0.3  # the share of a core that other processes may take before it counts as theirs


class Clocks(NamedTuple):
    wall: float
    cores: int  # that this process may use
    taken: float  # the time that other processes spent on those cores

    @classmethod
    def read(cls) -> Self:
        cores, process = psutil.cpu_times(percpu=True), psutil.Process()
        allowed = process.cpu_affinity() if hasattr(process, "cpu_affinity") else range(len(cores))  # macOS has none
        if len(allowed) < len(cores) > max(allowed):  # a container may number its cores in its own way
            cores = [cores[index] for index in allowed]
        return cls(time.monotonic(), len(cores), sum(core.user + core.system for core in cores) - time.process_time())


class FreeCores:
    """Judged by the time since the last look, which costs no waiting."""

    def __init__(self) -> None:
        self._since = Clocks.read()
        self._free: int | None = None

    @contextmanager
    def only(self) -> Iterator[None]:
        """Use no more threads than there are free cores, nor more than PyTorch is set to."""
        now, threads = Clocks.read(), torch.get_num_threads()
        if (span := now.wall - self._since.wall) >= _SHORTEST_SPAN:
            self._free = max(int(now.cores - (now.taken - self._since.taken) / span + _TOLERATED), 1)
            self._since = now
        if self._free is None or self._free >= threads:
            yield
            return
        torch.set_num_threads(self._free)
        try:
            yield
        finally:
            torch.set_num_threads(threads)


FREE_CORES = FreeCores()  # its first span is the loading of the model
