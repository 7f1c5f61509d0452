"""The audience in the terminal."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from badgelink.assets.text import aligned, counted, listed, percent

_HEADINGS = ("Edition", "Visitors", "", "First-timers", "Returners", "Lapsed", "No-shows", "Retention")
_LISTS = {"lapsed": "lapsed visitor", "no_shows": "no-show", "prospects": "prospect"}


def audience_text(tables: Mapping[str, pa.Table]) -> str:
    editions = aligned([_HEADINGS, *map(_line, tables["editions"].to_pylist())], "<><>>>>>", indent="")
    lists = listed([counted(len(tables[name]), one) for name, one in _LISTS.items()])
    return f"{editions}\n\nThe lists have {lists}, and nobody who refuses marketing."


def _line(row: Mapping[str, Any]) -> list[str]:
    counts = (row[name] for name in ("new_visitors", "returning_visitors", "lapsed_visitors", "no_shows"))
    rate = row["visitor_retention_rate"]
    return [
        f"{row['show']}/{row['edition']}",
        f"{row['visitors']:,}",
        row["basis"],
        *("" if count is None else f"{count:,}" for count in counts),
        "order not known" if not row["is_order_known"] else "" if rate is None else percent(rate),
    ]
