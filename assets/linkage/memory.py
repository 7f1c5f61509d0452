"""Allocators keep freed memory. At ten million rows that is gigabytes, so it is handed back between phases."""

import ctypes
import platform

import pyarrow as pa


def give_back_memory() -> None:
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
