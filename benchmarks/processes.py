"""The time and peak memory of a command as its user meets it: start-up and every child process included."""

import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

BADGELINK = Path(sys.executable).with_name("badgelink")
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float


def typical(costs: Sequence[Cost]) -> Cost:
    """The median time, and the highest peak."""
    return Cost(median(cost.seconds for cost in costs), max(cost.gigabytes for cost in costs))


def tree_memory(root: psutil.Process) -> int:
    """Resident bytes. Pages that two processes share count twice, which errs against a tool that uses several."""
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def measure(*command: object, cwd: Path | None = None) -> Cost:
    words, peak, ended = list(map(str, command)), 0, threading.Event()

    def watch(root: psutil.Process) -> None:
        nonlocal peak
        while not ended.wait(POLL_SECONDS):
            peak = max(peak, tree_memory(root))

    started = time.perf_counter()
    with psutil.Popen(
        words, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        threading.Thread(target=watch, args=[process], daemon=True).start()
        _, complaint = process.communicate()
        ended.set()
    if process.returncode:
        raise SystemExit(
            f"{' '.join(words)} ended with status {process.returncode}:\n{complaint.decode(errors='replace')}"
        )
    return Cost(time.perf_counter() - started, peak / 1e9)
