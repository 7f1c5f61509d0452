"""Hands the staged tables to the linker."""

import duckdb
import numpy as np
import pyarrow as pa

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.blocking.blocks import MOST_MEMBERS
from badgelink.assets.linkage.link import Options, link
from badgelink.assets.linkage.model.guards import EstimationError
from badgelink.assets.linkage.profile.records import Extra, Portfolio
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
_COMPUTED = ("key", "mailbox", "domain", "edition", "badge")  # not content, or quicker to hash as stored
_DAY = "(coalesce(registered_at::date, make_date(edition_year, 7, 1)) - date '1970-01-01')::integer"


def link_portfolio(
    db: duckdb.DuckDBPyConnection, settings: Settings, decisions: pa.Table, labels: pa.Table
) -> dict[str, pa.Table]:
    model = settings.model
    [(rows,)] = db.sql("select (select count(*) from registrations) + (select count(*) from scans)").fetchall()
    if rows > MOST_MEMBERS:
        raise BadgelinkError(f"The portfolio has {rows:,} rows, and {MOST_MEMBERS:,} is the most. Split it by show.")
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
    own = {"key": "registration_key", "day": _DAY, "attendee_type": "lower(attendee_type)"}
    own |= {extra.column: f"extra_keys[{n}]" for n, extra in enumerate(extras, 1)}
    scans_own = dict.fromkeys(own, "null::varchar") | {"key": "scan_key", "day": "0"}
    tables = {"registrations": _COLUMNS | own, "scans": _COLUMNS | scans_own}

    def column(name: str) -> pa.ChunkedArray:
        queries = [f"select {columns[name]} as value from {table}" for table, columns in tables.items()]
        with db.cursor() as cursor:  # of its own, as several threads ask at once
            return pa.concat_tables(cursor.sql(query).to_arrow_table() for query in queries)["value"]

    registrations, scans = (_order(db, table, columns) for table, columns in tables.items())
    return Portfolio(
        column=column,
        order=np.append(registrations, len(registrations) + scans),
        registrations=len(registrations),
        extras=extras,
        surname_frequencies=db.sql("select surname_key, people from surname_frequencies").to_arrow_table(),
        employer_frequencies=db.sql("select company_key, people from employer_frequencies").to_arrow_table(),
    )


def _order(db: duckdb.DuckDBPyConnection, table: str, columns: dict[str, str]) -> Array:
    """Namesakes side by side, in an order that neither the files' order nor their ids can change."""
    content = ", ".join(expression for name, expression in columns.items() if name not in _COMPUTED)
    place = f"""(hash(surname_key) >> 40 << 40) | (hash(given_key) >> 52 << 28)
                | (hash({content}, email, edition, badge_id) >> 36)"""
    places = db.sql(f"select {place} as place, {columns['key']} as key from {table}").to_arrow_table()
    places = places.append_column("position", pa.array(np.arange(len(places), dtype=np.int32)))
    return db.from_arrow(places).order("place, key").select("position").fetchnumpy()["position"]
