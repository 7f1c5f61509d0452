"""A text export as UTF-8, whichever encoding it was saved in."""

from contextlib import suppress
from pathlib import Path

import chardet

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.fields import SETTINGS_FILE

# What Windows and Excel write. Each further candidate would only be one more way to guess wrong.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("gb18030", "big5hkscs", "cp932", "cp949"),
)


def read_utf8(path: Path, code_page: str | None = None) -> tuple[bytes, tuple[str, ...]]:
    """The file's text, and a note if it was not Unicode. `code_page` says how to read a file that is not."""
    raw = path.read_bytes()
    # Lines of plain ASCII say nothing about the code page, and would make every list look English.
    telling = raw if b"\0" in raw else b"".join(line for line in raw.splitlines(True) if not line.isascii())
    found = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1, compat_names=False)
    encoding = found["encoding"] or "utf-8"
    notes: tuple[str, ...] = ()
    if not encoding.startswith("utf"):
        encoding = code_page or encoding
        remedy = f" If its names look wrong, save it as CSV UTF-8, or set encoding in {SETTINGS_FILE}."
        notes = (f"It is not Unicode, and was read as {_name(encoding)}.{'' if code_page else remedy}",)
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := raw.decode(encoding)):
            return text.removeprefix("\ufeff").encode(), notes
    raise BadgelinkError(
        f"{path} is damaged, cut off, or not text in {_name(encoding)}. If it is a workbook, end its name with .xlsx. "
        "If not, export it again."
    )


def _name(encoding: str) -> str:
    return encoding.replace("cp125", "Windows-125").replace("utf", "UTF")
