"""How large an export may be. Each limit is far above what an organiser brings, and is checked before the work."""

from pathlib import Path

from badgelink.assets.errors import BadgelinkError

FILE_BYTES = 1_000_000_000  # on disk, and unpacked for a workbook or a Parquet file
COLUMNS = 2_000
CELLS = 100_000_000  # in a sheet or a Parquet file, where empty ones take no room on disk
CELL_CHARACTERS = 100_000
ROW_BYTES = 1_000_000  # in a text file
HEADER_ROWS = 100  # the headings are looked for this far down
HEADER_BYTES = 130_000
VALUE_BYTES = 1_000  # a longer value is no name, address or id, and counts as missing


def check_size(path: Path, size: int) -> None:
    if size > FILE_BYTES:
        raise BadgelinkError(f"{path} holds more than the limit of {FILE_BYTES:,} bytes. Split it into several files.")


def check_shape(path: Path, columns: int, rows: int = 1) -> None:
    if columns > COLUMNS:
        raise BadgelinkError(f"{path} has {columns:,} columns, and the limit is {COLUMNS:,}. Export fewer columns.")
    check_area(path, columns * rows)


def check_area(path: Path, cells: int) -> None:
    if cells > CELLS:
        raise BadgelinkError(
            f"{path} spans {cells:,} cells, and the limit is {CELLS:,}. "
            "Delete any stray cells far from the list, or split it into several files."
        )


def long_cell(path: Path, line: int) -> BadgelinkError:
    return BadgelinkError(
        f"{path}, line {line}: a cell is longer than the limit of {CELL_CHARACTERS:,} characters. Shorten it."
    )
