"""What a run shows while it works: each stage's time as it ends and, at a terminal, a bar."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

_STARTING = "Starting Dagster and dbt"
_STAGES = {  # by group of assets
    "intake": "Reading the exports",
    "staging": "Normalising",
    "profiles": "Learning employers, shared contacts and names",
    "stints": "Linking within employers",
    "people": "Linking across employers",
    "scans": "Matching scans",
    "marts": "Building people and marts",
    "report": "Publishing",
    "retention": "Applying the retention period",
}
_WIDTH = max(map(len, _STAGES.values()))


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """Gives a function to call with the group of each step that starts. A stage's time includes its checks."""
    console = Console()
    columns = TextColumn(f"  {{task.description:{_WIDTH}}}"), BarColumn(20), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=2, disable=not console.is_interactive)
    task, began = bar.add_task(_STARTING, total=len(_STAGES)), {_STARTING: time.monotonic()}

    def end_stage() -> None:
        stage, start = next(reversed(began.items()))
        with suppress(BrokenPipeError):  # the run goes on when nobody reads, as after `| head`
            print(f"  {stage:{_WIDTH}} {time.monotonic() - start:5.1f} s", flush=True)

    def announce(group: str) -> None:
        if group in _STAGES and _STAGES[group] not in began:
            end_stage()
            began[_STAGES[group]] = time.monotonic()
            bar.update(task, description=_STAGES[group], completed=list(_STAGES).index(group))

    with bar:
        yield announce
    if len(began) > 1:
        end_stage()
