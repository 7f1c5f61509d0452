"""The editions of each show, put in order once for everything that counts or sorts by edition."""

from collections.abc import Mapping
from datetime import date, datetime, time
from itertools import groupby
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.assets.intake.chronology import Clues, Span, in_order
from badgelink.assets.schemas.editions import Editions, PastAttendances
from badgelink.assets.schemas.tables import arrow_schema
from badgelink.assets.settings import Show
from badgelink.assets.store.database import open_store
from badgelink.assets.store.retention.closed import Closed, closed_editions, past_attendances
from badgelink.assets.working.steps import Tables, table_asset
from badgelink.assets.working.work import Work

# A date far from the edition's year is that of something else, such as a contact's first entry in a CRM. The few
# earliest and latest are tests and late corrections.
_FACTS = """
with totals as (
    select "show", edition, edition_year, coalesce(bool_or(is_checked_in), false) as has_check_ins,
        quantile_disc(checked_in_at::date, [0.1, 0.9])
            filter (year(checked_in_at) - edition_year in (0, 1)) as checking_in,
        quantile_disc(registered_at::date, [0.5, 0.9])
            filter (year(registered_at) - edition_year in (-1, 0, 1)) as registering
    from registrations where not is_contact group by all
),
countries as (
    select "show", edition, if(2 * max(rows) > sum(rows), arg_max(country_key, rows), null) as usual_country
    from (select "show", edition, country_key, count(*) as rows from registrations group by all)
    where country_key is not null group by all
)
from totals left join countries using ("show", edition)
"""


@table_asset(Editions, PastAttendances, parents=["registrations"], group="staging", uses=["shows", "erasures"])
def editions(work: Work) -> Tables:
    """Orders each show's editions by their dates, their names and the settings. Closed ones outlast their rows."""
    with open_store(work.warehouse) as store:
        closed = closed_editions(store)
        gone = closed.keys() - work.count_by_edition("registrations").keys() if closed else set()
        past = past_attendances(store, editions=gone)
    return {"editions": editions_in(work.db, work.settings.shows, closed), "past_attendances": past}


def facts_of(db: DuckDBPyConnection) -> dict[str, dict[str, Any]]:
    """What a database's `registrations` say of each show/edition."""
    return {f"{row['show']}/{row['edition']}": row for row in db.sql(_FACTS).to_arrow_table().to_pylist()}


def editions_in(db: DuckDBPyConnection, shows: Mapping[str, Show], closed: Mapping[str, Closed]) -> pa.Table:
    """The table `editions`, from a database's `registrations`, the settings for each show and the closed editions."""
    by_name = {name: each | {"final_totals": None} for name, each in facts_of(db).items()}
    for name, each in closed.items():
        if each.facts:
            show, edition = name.split("/")
            named = {"show": show, "edition": edition, "edition_year": int(edition[:4])}
            by_name[name] = each.facts | named | {"final_totals": each.totals}
    facts = sorted(by_name.values(), key=lambda each: each["show"])
    rows = [
        row
        for show, of_show in groupby(facts, key=lambda each: each["show"])
        for row in _of_one_show({each["edition"]: each for each in of_show}, shows.get(show, Show()))
    ]
    return pa.Table.from_pylist(rows, arrow_schema(Editions.to_schema()))


def _of_one_show(facts: dict[str, dict[str, Any]], setting: Show) -> list[dict[str, Any]]:
    clues = {name: Clues(name, _span(each["checking_in"]), _span(each["registering"])) for name, each in facts.items()}
    return [
        facts[place.edition]
        | place._asdict()
        | {
            "position": position,
            "held_from": (held := clues[place.edition].held) and datetime.combine(held.first, time()),
            "host_country": setting.country_of(place.edition) or facts[place.edition]["usual_country"],
        }
        for position, place in enumerate(in_order(list(clues.values()), setting.order), start=1)
    ]


def _span(days: list[date] | list[str] | None) -> Span | None:
    return Span(*(date.fromisoformat(str(day)) for day in days)) if days else None
