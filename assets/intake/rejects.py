"""The rows of a list that are not people: totals, headings said again, and rows with nothing to know anyone by."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.cells import Column, filled, mask
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.sheets import OVERFULL
from badgelink.assets.intake.vocabulary import WORDS, is_footer

NOBODY = "no name, and nothing else to know the person by"
FOOTER = "a total or a footer"
HEADINGS_AGAIN = "repeats the headings"
_FOOTER_ROWS = 5
_TOTALS = [spelling for word in WORDS["footers"]["total"] for spelling in (word.capitalize(), word.upper())]


def find_rejects(path: Path, sheet: Sheet, names: list[Column], clues: Iterable[Column]) -> dict[int, str]:
    """The reason for each row to set aside, by its index. `clues` identify a person whose name is missing."""
    size = len(sheet.lines)
    is_someone = filled(names, size)
    if not is_someone.all():
        is_someone |= filled(clues, size)
    reasons = dict.fromkeys(np.flatnonzero(~is_someone).tolist(), NOBODY)
    labels = pa.array([*filter(None, sheet.headings), *_TOTALS])
    suspects = np.flatnonzero(mask(pc.is_in(names[0], labels))).tolist()
    for index in [*suspects, *range(max(0, size - _FOOTER_ROWS), size)]:
        if reason := _furniture(path, sheet, index):
            reasons[index] = reason
    reasons |= dict.fromkeys(_closing_lines(sheet, reasons), FOOTER)
    return reasons | dict.fromkeys(sheet.lines.searchsorted(sheet.overfull_lines).tolist(), OVERFULL)


def _closing_lines(sheet: Sheet, reasons: dict[int, str]) -> range:
    """Lone cells below an empty line, where one of them is a footer. Salesforce puts a report's name among them."""
    size = len(sheet.lines)
    for start in range(size - 1, max(0, size - 2 * _FOOTER_ROWS), -1):
        if len(sheet.columns) == 1 or any(sheet.row(start)[1:]):
            break
        if sheet.lines[start] > sheet.lines[start - 1] + 1 and FOOTER in map(reasons.get, range(start, size)):
            return range(start, size)
    return range(0)


def _furniture(path: Path, sheet: Sheet, index: int) -> str | None:
    # Files that were joined end to end keep their byte order marks, which leave the first heading in quotes.
    row = [(cell or "").strip('"') for cell in sheet.row(index)]
    if row == sheet.headings:
        return HEADINGS_AGAIN
    cells = set(filter(None, row))
    if len(cells) > 1 and cells <= set(sheet.headings) and len(cells) == len(set(filter(None, sheet.headings))):
        raise BadgelinkError(
            f"{path}, line {sheet.lines[index]}: the headings come again in another order. "
            "Save the list that starts there as a file of its own."
        )
    return FOOTER if is_footer(row) else None
