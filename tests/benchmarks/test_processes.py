import sys

import pytest

from benchmarks.processes import measure

HOLD = "import time; held = b'x' * 200_000_000; time.sleep(1)"


def test_a_child_process_counts_towards_peak_memory():
    parent = f"import subprocess, sys; held = b'x' * 200_000_000; subprocess.run([sys.executable, '-c', {HOLD!r}])"
    assert measure(sys.executable, "-c", parent).gigabytes > 0.4


def test_a_failed_command_gives_no_figure():
    with pytest.raises(SystemExit, match="went wrong"):
        measure(sys.executable, "-c", "raise SystemExit('went' + ' wrong')")
