"""A text export as UTF-8. A file that would come out as nonsense is refused, since nonsense names still merge."""

import json
import re
from pathlib import Path

from bs4.dammit import UnicodeDammit

from badgelink.assets.errors import BadgelinkError

_WESTERN = "windows-1252"
_ACCENTS = re.compile(r"[^\x00-\x7f]+")
# How UTF-8, and the code pages of other scripts, look when read as Windows-1252.
_NONSENSE = re.compile(r"[Â-Å][^À-ÿ]|.{4}")


def read_utf8(path: Path) -> bytes:
    raw = path.read_bytes()
    decoded = UnicodeDammit(raw, user_encodings=[json.detect_encoding(raw), _WESTERN])
    text = decoded.unicode_markup or ""
    is_utf8 = decoded.original_encoding in ("utf-8", "utf-8-sig")
    data = decoded.markup if is_utf8 else text.encode()
    if b"\0" in data:
        raise BadgelinkError(
            f"{path} is damaged, or is not text. If it is a workbook, end its name with .xlsx. If not, export it again."
        )
    if not str(decoded.original_encoding).startswith("utf") and _is_nonsense(text):
        raise BadgelinkError(
            f"{path} is not wholly in UTF-8, UTF-16 or Windows-1252, or is cut off. "
            "Export it again, or save it as CSV UTF-8."
        )
    return data


def _is_nonsense(text: str) -> bool:
    runs = _ACCENTS.findall(text)
    return 10 * sum(1 for run in runs if _NONSENSE.match(run)) > len(runs)
