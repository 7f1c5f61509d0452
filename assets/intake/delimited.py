"""CSV and TSV files. The separator is the one under which the headings make sense."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv as arrow_csv

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake import limits
from badgelink.assets.intake.cells import may_hold_controls
from badgelink.assets.intake.decoding import read_utf8
from badgelink.assets.intake.grid import CONVINCING, Header, Knows, Sheet, find_header
from badgelink.assets.intake.vocabulary import is_footer

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([,;\t|])', re.IGNORECASE)
_LINE_BREAK = r"\r\n?|\n"
Ragged = dict[int, list[str]]  # the cells of each row that is not as wide as the headings, by its index


def read_delimited(path: Path, knows: Knows, code_page: str | None) -> Sheet:
    data, notes = read_utf8(path, code_page)
    top = io.StringIO(data[: limits.HEADER_BYTES].decode(errors="ignore"), newline="").readlines()
    separator, header = _find_layout(top, knows)
    limits.check_shape(path, len(header.headings))
    above = _lines_through(top, separator, header)
    start = len("".join(top[:above]).encode())
    if above == len(top) and len(data) > limits.HEADER_BYTES:
        raise BadgelinkError(
            f"{path}: the headings do not end within the limit of {limits.HEADER_BYTES:,} bytes. "
            "Export fewer columns, or close any quotation mark left open."
        )
    width = len(header.headings)
    if not width:
        return Sheet([], [], np.empty(0, np.int32))
    table, ragged = _parse(path, data, start, separator, width)
    spans = _spans(table, ragged)
    lines = (above + 1 + np.cumsum(spans) - spans).astype(np.int32)
    if above > header.position + 1 or (spans > 1).any() or b'"' in data[data.rfind(b"\n") + 1 :]:
        _check_quotes(path, data, separator)
    short = [index for index, cells in ragged.items() if len(cells) < width and not is_footer(cells)]
    if short == [len(table) - 1] and not data.endswith((b"\n", b"\r")):
        raise BadgelinkError(
            f"{path}, line {lines[-1]}: the file ends in the middle of a row, so it seems cut off. "
            "Export it again or, if it is whole, add a line break at its end."
        )
    overfull = tuple(int(lines[index]) for index, cells in ragged.items() if "".join(cells[width:]).strip())
    return Sheet(header.headings, table.columns, lines, overfull, notes + header.notes)


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _find_layout(top: list[str], knows: Knows) -> tuple[str, Header]:
    declared = _DECLARED.match(top[0]) if top else None
    if declared:
        return declared[1], find_header(_rows(["\n", *top[1:]], declared[1]), knows)
    layouts = []
    for separator in _SEPARATORS:
        layouts.append((separator, find_header(_rows(top, separator), knows)))
        if layouts[-1][1].known >= CONVINCING:
            break
    # A file of one column has no separator, and its commas belong to "Last, First".
    return max(layouts, key=lambda layout: (layout[1].merit, len(layout[1].headings), layout[0] == "\t"))


def _lines_through(top: list[str], separator: str, header: Header) -> int:
    rows = csv.reader(top, delimiter=separator, skipinitialspace=True)
    for _ in range(header.position + 1):
        next(rows, None)
    return rows.line_num


def _parse(path: Path, data: bytes, start: int, separator: str, width: int) -> tuple[pa.Table, Ragged]:
    """Every row below the headings, empty ones too, cut or padded to the headings' width."""
    schema = pa.schema([(str(index), pa.string()) for index in range(width)])
    if start == len(data):
        return schema.empty_table(), {}
    texts: dict[int, str] = {}

    def keep_aside(row: arrow_csv.InvalidRow) -> str:
        texts[row.number - 1] = row.text
        return "skip"

    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(data).slice(start),
            # Arrow numbers the ragged rows only when it reads on one thread.
            arrow_csv.ReadOptions(use_threads=False, column_names=schema.names, block_size=limits.ROW_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=keep_aside
            ),
            arrow_csv.ConvertOptions(column_types=schema, null_values=[""], strings_can_be_null=True, check_utf8=False),
        )
        ragged = {index: next(_rows([text], separator)) for index, text in texts.items()}
    except (pa.ArrowInvalid, csv.Error):
        _check_quotes(path, data, separator)
        raise BadgelinkError(
            f"{path} has a cell or a row past the limit of {limits.CELL_CHARACTERS:,} characters in a cell "
            f"and {limits.ROW_BYTES:,} bytes in a row. Shorten it."
        ) from None
    return (_with_ragged(table, ragged) if ragged else table), ragged


def _with_ragged(table: pa.Table, ragged: Ragged) -> pa.Table:
    columns = [[cells[i] if i < len(cells) else None for cells in ragged.values()] for i in range(table.num_columns)]
    is_ragged = np.zeros(len(table) + len(ragged), bool)
    is_ragged[list(ragged)] = True
    places = np.argsort(is_ragged, kind="stable")
    return pa.concat_tables([table, pa.table(columns, schema=table.schema)]).take(np.argsort(places))


def _spans(table: pa.Table, ragged: Ragged) -> NDArray[np.int64]:
    """How many lines each row takes up."""
    spans = np.ones(len(table), np.int64)
    for column in filter(may_hold_controls, table.columns):
        spans += np.asarray(pc.count_substring_regex(column, _LINE_BREAK).fill_null(0))
    for index, cells in ragged.items():
        spans[index] += sum(len(re.findall(_LINE_BREAK, cell)) for cell in cells[table.num_columns :])
    return spans


def _check_quotes(path: Path, data: bytes, separator: str) -> None:
    """Parsers let a quotation mark that is never closed swallow the rows after it, and say nothing."""
    edge = re.escape(separator) + r"\r\n"
    plain, within_a_cell = r'[^"]++', rf'(?<=[^{edge}])"'
    whole_cell, on_one_line = rf'"(?:[^"]++|"")*+"(?![^{edge} ])', r'"(?:[^"\r\n]++|"")*+"'
    sound = re.match(f"(?:{plain}|{within_a_cell}|{whole_cell}|{on_one_line})*+".encode(), data)
    if sound and sound.end() < len(data):
        line = len(data[: sound.end() + 1].splitlines())
        raise BadgelinkError(
            f"{path}, line {line}: a quotation mark opens a cell and none closes it. "
            "If the file is cut off, export it again. If not, remove that mark."
        )
