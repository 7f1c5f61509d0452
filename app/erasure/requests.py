"""A file of people to erase, as requests tend to be collected."""

from pathlib import Path

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.sheets import open_sheet
from badgelink.assets.intake.vocabulary import fold, meanings

_ID_HEADINGS = {fold(heading) for heading in ("person_id", "id", "who")}


def read_requests(path: Path) -> list[str]:
    """The ids and addresses in a `.txt` file with one on each line, or in a sheet's column of either."""
    if path.suffix.lower() == ".txt":
        try:
            return [line.strip() for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        except UnicodeDecodeError as error:
            raise BadgelinkError(f"{path} is not in UTF-8. Save it as UTF-8, or as a .csv or .xlsx file.") from error
    sheet = open_sheet(path, _is_heading)
    if len(sheet.headings) == 1 and "@" in sheet.headings[0]:  # a list with no heading
        return [sheet.headings[0], *sheet.columns[0].drop_null().to_pylist()]
    columns = [column for heading, column in zip(sheet.headings, sheet.columns, strict=True) if _is_heading(heading)]
    if len(columns) != 1 or sheet.overfull_lines:
        raise BadgelinkError(
            f"{path} needs exactly one column headed Email or person_id, and a heading for every cell."
        )
    return list(columns[0].drop_null().to_pylist())


def _is_heading(cell: str) -> bool:
    meaning = meanings("registrations").get(fold(cell))
    return fold(cell) in _ID_HEADINGS or (meaning is not None and meaning.field == "email")
