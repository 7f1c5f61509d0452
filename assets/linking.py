"""Hands the staged tables to the linker."""

import duckdb
import numpy as np
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.arrays import Array
from badgelink.assets.linkage.guards import EstimationError
from badgelink.assets.linkage.link import Options, link
from badgelink.assets.linkage.records import Extra, Portfolio
from badgelink.assets.settings import Settings

# The linker's name for each column that registrations and scans have in common.
_COLUMNS = {
    "given": "given_key",
    "middle": "middle_key",
    "surname": "surname_key",
    "mailbox": "split_part(email, '@', 1)",
    "domain": "split_part(email, '@', 2)",
    "phone": "phone_key",
    "company": "company_key",
    "title": "title_key",
    "function": "function_key",
    "postcode": "postcode_key",
    "city": "city_key",
    "country": "country_key",
    "show": '"show"',
    "edition": """"show" || '/' || edition""",
    "badge": "nullif(ltrim(lower(badge_id), '0'), '')",  # Excel drops leading zeros
}
_DAY = "(coalesce(registered_at::date, make_date(edition_year, 7, 1)) - date '1970-01-01')::integer"


def link_portfolio(
    db: duckdb.DuckDBPyConnection, settings: Settings, decisions: pa.Table, labels: pa.Table
) -> dict[str, pa.Table]:
    model = settings.model
    try:
        return link(
            read_portfolio(db, settings), Options(model.merge_at, model.review_at, model.m_from), decisions, labels
        )
    except EstimationError as error:
        raise BadgelinkError(
            f"No weights could be trusted: {error}. Check that each heading in [columns] names the right column, "
            "and remove from [extra] any field that describes a group and not a person."
        ) from error


def read_portfolio(db: duckdb.DuckDBPyConnection, settings: Settings) -> Portfolio:
    extras = [Extra(f"extra_{n}", heading, kind) for n, (heading, kind) in enumerate(sorted(settings.extra.items()), 1)]
    own = {"day": _DAY, "attendee_type": "lower(attendee_type)"}
    own |= {extra.column: f"extra_keys[{n}]" for n, extra in enumerate(extras, 1)}
    registrations = _rows(db, "registrations", "registration_key", _COLUMNS | own)
    scans = _rows(db, "scans", "scan_key", _COLUMNS)
    return Portfolio(
        rows=pa.concat_tables([registrations, scans], promote_options="default"),
        order=np.append(_order(db, registrations), len(registrations) + _order(db, scans)),
        registrations=len(registrations),
        extras=extras,
        surname_frequencies=db.sql("select surname_key, people from surname_frequencies").to_arrow_table(),
        employer_frequencies=db.sql("select company_key, people from employer_frequencies").to_arrow_table(),
    )


def _rows(db: duckdb.DuckDBPyConnection, table: str, key: str, columns: dict[str, str]) -> pa.Table:
    listed = ", ".join(f'{expression} as "{name}"' for name, expression in columns.items())
    content = ", ".join(f'"{name}"' for name in columns)
    place = f"(hash(surname) >> 40 << 40) | (hash(given) >> 52 << 28) | (hash({content}) >> 36)"
    return db.sql(f"select *, {place} as place from (select {key} as key, {listed} from {table})").to_arrow_table(
        100_000
    )


def _order(db: duckdb.DuckDBPyConnection, rows: pa.Table) -> Array:
    """Namesakes side by side, in an order that neither the files' order nor their ids can change."""
    places = rows.select(["place", "key"]).append_column("position", pa.array(np.arange(len(rows), dtype=np.int32)))
    return db.from_arrow(places).order("place, key").select("position").fetchnumpy()["position"]
