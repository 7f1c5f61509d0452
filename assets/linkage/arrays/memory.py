"""Allocators keep freed memory. At ten million rows that is gigabytes, so it is handed back between phases."""

import ctypes
import platform

import pyarrow as pa

_WORTH_IT_KB = 2_000_000  # below this, taking the memory again costs more time than it is worth


def give_back_memory() -> None:
    if platform.libc_ver()[0] == "glibc":
        import resource  # not on every system

        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > _WORTH_IT_KB:
            pa.default_memory_pool().release_unused()
            ctypes.CDLL(None).malloc_trim(0)
