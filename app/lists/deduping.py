"""Lists linked by a run's own SQL and steps, in a database that never leaves memory."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.app.lists.results import beside, stacked, write
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.lists import OwnList, Source, path_of, read_list, with_keys
from badgelink.assets.normalising import build, load_seeds
from badgelink.assets.schemas.companies import Pins, RegistrationCompanies
from badgelink.assets.schemas.editions import Editions
from badgelink.assets.schemas.people import RememberedRefusals
from badgelink.assets.schemas.tables import arrow_schema
from badgelink.assets.settings import Settings, load_settings
from badgelink.assets.store.decisions import LINKS
from badgelink.assets.store.labels import LABELS
from badgelink.assets.text import aligned
from badgelink.assets.warehouse import connect

# A row's key is its position among all the rows. People are numbered as they first appear, and unlike a warehouse's.
_NUMBERED = """
create table registration_people as
with numbered as (
    select cluster_key, printf('D%06d', row_number() over (order by min(registration_key))) as person_id
    from clusters group by cluster_key
)
select "show", edition, registration_id, clusters.*, person_id
from clusters join registrations using (registration_key) join numbered using (cluster_key)
"""
_PEOPLE = """
select person_id, registration_count as row_count, first_name, last_name, email, coalesce(e164_phone, phone) as phone,
    company, job_title, city, postcode, coalesce(country_name, country) as country, has_marketing_consent
from people order by length(person_id), person_id
"""
_SIDE = """{0}.person_id as {0}_person_id, nullif(concat_ws(' ', {0}.first_name, {0}.last_name), '') as {0}_name,
    {0}.company as {0}_company, {0}.job_title as {0}_job_title, {0}.email as {0}_email, {0}.phone as {0}_phone"""
_DOUBTFUL = f"""
select round(match_probability, 3) as match_probability, {_SIDE.format("one")}, {_SIDE.format("other")}
from review_queue
join people as one on one.person_id = least(left_person_id, right_person_id)
join people as other on other.person_id = greatest(left_person_id, right_person_id)
order by review_queue.match_probability desc, one.person_id, other.person_id
"""


@dataclass(frozen=True, repr=False)
class Deduped:
    """What `dedupe` found."""

    rows: pa.Table  # the lists' own rows and columns, and `person_id`
    people: pa.Table  # one row for each person, with their best values
    doubtful_pairs: pa.Table  # people who were left apart and may be one, the likeliest first
    summary: str  # how the lists were read, and the counts. It names nobody
    _inputs: tuple[Path, ...]

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the rows as .csv, .tsv, .parquet or .xlsx. A workbook gets the other two tables as well."""
        sheets = {"Rows": self.rows, "People": self.people, "Doubtful pairs": self.doubtful_pairs}
        write(sheets, Path(path), self._inputs)


def dedupe(source: Source, *more: Source) -> Deduped:
    """Find the people in one or more lists, each a file's path or a table. Nothing is written to disk.

    A `badgelink.toml` beside the first file is obeyed. Bad input raises `BadgelinkError`.
    """
    paths = tuple(path.absolute() for path in map(path_of, (source, *more)) if path)
    settings = load_settings(paths[0].parent) if paths else Settings()
    lists = [read_list(each, settings, number) for number, each in enumerate((source, *more), 1)]
    accounts = [each.account for each in lists]
    if not any(len(each.export.rows) for each in lists):
        raise BadgelinkError("\n".join(["No row has a name or an address to know anyone by.", *accounts]))
    own = stacked([each.own for each in lists])
    with connect() as db:
        db.from_arrow(_raw_registrations(lists)).create("raw_registrations")
        _link(db, settings)
        ids = db.sql(f"""select person_id from range({len(own)}) as own(registration_key)
                         left join registration_people using (registration_key) order by registration_key""")
        added, people, doubtful = (each.to_arrow_table() for each in (ids, db.sql(_PEOPLE), db.sql(_DOUBTFUL)))
    counts = {
        "rows": len(own),
        "people": len(people),
        "duplicates": len(own) - added["person_id"].null_count - len(people),
        "doubtful pairs, left apart": len(doubtful),
    }
    if more:
        names = pa.array([each.name for each in lists])
        added = added.add_column(
            0, "source_file", names.take(np.repeat(range(len(lists)), [len(x.own) for x in lists]))
        )
    totals = aligned([(f"{count:,}", what) for what, count in counts.items()], ">", indent="")
    return Deduped(beside(own, added), people, doubtful, "\n".join([*accounts, "", totals]), paths)


def _raw_registrations(lists: list[OwnList]) -> pa.Table:
    starts = np.cumsum([0, *(len(each.own) for each in lists[:-1])])
    return pa.concat_tables(
        with_keys(each.export.rows, start + each.positions(each.export.rows))
        for start, each in zip(starts, lists, strict=True)
    )


def _link(db: DuckDBPyConnection, settings: Settings) -> None:
    """From `raw_registrations` to `people` and `review_queue`."""
    # Imported here, as they bring in Dagster, for which a list that cannot be read should not wait.
    from badgelink.assets import people, profiles, stints
    from badgelink.assets.working.linking_assets import steps_of

    load_seeds(db)
    build(db, "registrations", "surname_frequencies", "employer_frequencies")
    inputs = {"extra": settings.extra, "decisions": LINKS.empty_table(), "labels": LABELS.empty_table()}
    for step in steps_of(profiles, stints, people):
        for name, table in step(db, **inputs, **settings.model.model_dump()).items():
            db.from_arrow(table).create(name)
    db.execute(_NUMBERED)
    for schema in (model.to_schema() for model in (RememberedRefusals, RegistrationCompanies, Pins, Editions)):
        db.from_arrow(arrow_schema(schema).empty_table()).create(str(schema.name))
    db.execute("create table job_titles (job_title varchar, seniority varchar, buying_role varchar)")  # not asked for
    build(db, "scored_pairs", "review_queue", "refusals", "marketing_consents", "standing_consents", "people")
