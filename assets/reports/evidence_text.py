"""Records and sums of evidence, laid out for a terminal."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.fields import CONTACTS
from badgelink.assets.last_run import extra_headings
from badgelink.assets.reports.evidence import Evidence
from badgelink.assets.reports.lookup import Scan
from badgelink.assets.text import aligned, counted, listed, percent, signed
from badgelink.assets.warehouse import records

_FIELDS = """
    concat_ws(' ', first_name, last_name) as name, company, job_title as "job title", email, phone,
    concat_ws(', ', city, postcode, country) as place, badge_id as badge,
    source_file || ' line ' || source_line as source
"""
_WIDEST = 48


@dataclass(frozen=True)
class Record:
    full_id: str
    fields: dict[str, str | None]

    @property
    def in_short(self) -> list[str]:
        return [self.full_id, *(_cut(self.fields[name]) for name in ("name", "company", "email"))]


def registration_records(db: DuckDBPyConnection, keys: Iterable[int]) -> dict[int, Record]:
    """The registrations by key, the earliest first."""
    headings = extra_headings(db)
    # Keys are in no order on disk. Finding the row numbers first spares reading the wide columns of every row.
    wanted = ", ".join(str(int(key)) for key in keys) or "null"
    places = db.execute(f"select rowid from registrations where registration_key in ({wanted})").fetchall()
    result = db.execute(f"""
        select registration_key, concat_ws('/', "show", edition, registration_id), extras, {_FIELDS}
        from registrations where rowid in ({", ".join(str(place) for (place,) in places) or "null"})
        order by edition_year, registered_at, 2
    """)
    names = [column[0] for column in result.description[3:]]
    return {
        key: Record(full_id, dict([*zip(names, values, strict=True), *zip(headings, extras or [], strict=False)]))
        for key, full_id, extras, *values in result.fetchall()
    }


def scan_record(db: DuckDBPyConnection, scan: Scan) -> Record:
    return Record(scan.full_id, records(db, f"select {_FIELDS} from scans where scan_key = ?", [scan.scan_key])[0])


def side_by_side(left: Record, right: Record) -> str:
    values = [(name, left.fields.get(name), right.fields.get(name)) for name in left.fields | right.fields]
    return aligned([("", left.full_id, right.full_id), *(row for row in values if row[1] or row[2])])


def evidence_table(evidence: Evidence) -> str:
    """The sum as it is stored: nothing is rounded for printing, so the column adds up."""
    parts = [(part.field, part.level, _share(part.m), _share(part.u), signed(part.bits)) for part in evidence.parts]
    return aligned(
        [
            ("field", "level", "m", "u", "bits"),
            *parts,
            ("prior", "before any evidence", "", "", signed(evidence.prior_bits)),
            ("posterior", f"probability {percent(evidence.probability)}", "", "", signed(evidence.posterior_bits)),
        ],
        "<<>>>",
    )


def counted_rows(shows: Iterable[str]) -> str:
    """`2 registrations and 1 contact`, for rows of these shows."""
    kinds = Counter("contact" if show == CONTACTS else "registration" for show in shows)
    return listed([counted(kinds[kind], kind) for kind in sorted(kinds, reverse=True)])


def left_out(count: int, what: str) -> str:
    return f"\n  --all shows {counted(count, what)} too." if count else ""


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.3g}"


def _cut(text: str | None) -> str:
    return text[: _WIDEST - 1] + "…" if text and len(text) > _WIDEST else text or ""
