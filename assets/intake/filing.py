"""Where the exports of a folder that is laid out otherwise would have to go."""

import re
from pathlib import Path, PurePosixPath

from badgelink.assets.intake.editions import LAYOUT, SUFFIXES, stray_files
from badgelink.assets.intake.file_names import says_registrations, suggests_attendees, suggests_others
from badgelink.assets.text import aligned, counted

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SCANS = re.compile(r"(?<![a-z])(scans?|leads?)(?![a-z])", re.IGNORECASE)
_FILLERS = {"export", "exports", "final", "list", "report", "data", "copy", "of"}
_SHOWN = 50


def filing_advice(data: Path) -> str:
    """For a data folder with no edition in it: the layout, and a place in it for each file."""
    files = [PurePosixPath(name) for name in stray_files(data) if name.lower().endswith(SUFFIXES)]
    if not files:
        return f"{data} holds no exports. Save each one in it as {LAYOUT}."
    more = f"\n  and {counted(len(files) - _SHOWN, 'more file')}" if len(files) > _SHOWN else ""
    return (
        f"{data} holds no exports where they are looked for, which is {LAYOUT}.\n"
        "To judge by their names, these files go so:\n"
        f"{aligned([(file, '->', _place(file)) for file in files[:_SHOWN]])}{more}\n"
        "To find the people in them as they are, use `badgelink dedupe FILE... --to clean.xlsx`."
    )


def _place(file: PurePosixPath) -> str:
    is_scans = not says_registrations(file.name) and _SCANS.search(str(file))
    if not is_scans and suggests_others(file.name):
        return "nowhere, unless its people registered"
    year = _YEAR.search(str(file))
    # The nearest folder that says more than a year is the show, or else a name such as `foodfair 2024.csv`.
    is_own_name_telling = not is_scans and _YEAR.search(file.stem)
    names = [*reversed(file.parent.parts), *([file.stem] if is_own_name_telling else [])]
    show = next(filter(None, map(_show_in, names)), "<show>")
    return f"{show}/{year[0] if year else '<year>'}/{'scans/' if is_scans else ''}{file.name}"


def _show_in(name: str) -> str:
    words = re.findall(r"[^\W\d_]+", name.lower())
    return "-".join(word for word in words if not (word in _FILLERS or suggests_attendees(word) or _SCANS.match(word)))
