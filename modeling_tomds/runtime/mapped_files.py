"""Keeps weights that were read once, to be quantized, from staying resident."""

import ctypes
import mmap
import re
import sys
from pathlib import Path

from torch import Tensor

# A mapping of a weights file in which no page was written to.
_UNCHANGED_MAPPING = re.compile(
    r"^([\da-f]+)-([\da-f]+) \S+ \S+ \S+ [1-9]\d* +/.*\n(?:(?!Anonymous:)[A-Z].*\n)*Anonymous: +0 kB\n"
    r"(?:(?!Swap:)[A-Z].*\n)*Swap: +0 kB",
    re.M,
)


class MappedFiles:
    """Transformers maps a checkpoint into memory. Linux can drop those pages, and reads them again if they are used."""

    def __init__(self) -> None:
        table = Path("/proc/self/smaps")
        mappings = table.read_text(errors="replace") if sys.platform == "linux" and table.exists() else ""
        self.ranges = [range(int(start, 16), int(end, 16)) for start, end in _UNCHANGED_MAPPING.findall(mappings)]

    def release(self, weight: Tensor) -> None:
        """Does nothing to a weight that exists only in memory, or whose file's pages were changed."""
        start, end = weight.data_ptr(), weight.data_ptr() + weight.nbytes
        if any(start in mapping and end - 1 in mapping for mapping in self.ranges):
            start -= start % mmap.PAGESIZE
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
