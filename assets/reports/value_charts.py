"""What agreeing on a surname or an employer was worth, read from the scores that the run really gave."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from badgelink.assets.reports.charts import Bar, bars
from badgelink.assets.reports.discretion import SMALLEST_GROUP
from badgelink.assets.reports.svg import FOR, NEUTRAL
from badgelink.assets.text import percent, signed

_BAND = 2  # bits

# The `name` of each of the ten commonest values, with the keys of the registrations that have it.
_COMMONEST = {
    "surname": """
        select upper(surname_key[1]) || surname_key[2:] as name, surname_key as value, registration_key
        from registrations semi join (from surname_frequencies order by people desc, surname_key limit 10)
        using (surname_key)""",
    "employer": """
        select name, company_id as value, registration_key from registration_companies join companies using (company_id)
        semi join (select company_id from employments group by all order by count(*) desc, company_id limit 10)
        using (company_id)""",
}

_BITS = """
with holders as materialized ({commonest}),
agreeing as materialized (select left_key, {field}_bits::double as bits from scored_pairs where {field}_level = 1),
crowds as (
    select value, any_value(name) as name, count(distinct person_id) as people
    from holders join registration_people using (registration_key) group by value having people >= {fewest}
),
usual as (
    select value, arg_max(bits, (pairs, bits)) as bits
    from (select value, bits, count(*) as pairs from agreeing join holders on registration_key = left_key group by all)
    group by value
)
select name, people, bits from crowds join usual using (value)
union all
select null, count(*), bits from agreeing group by bits
order by 2 desc, 1
"""


@dataclass(frozen=True)
class ValueCharts:
    commonest: Markup
    spread: Markup
    lowest: float
    highest: float


def value_charts(db: DuckDBPyConnection, field: str) -> ValueCharts | None:
    """The usual bits of the commonest values, and how the bits of all agreeing pairs are spread.

    A value is named only if several people have it. They are counted as linked, as one person may have many rows.
    """
    rows = db.execute(_BITS.format(commonest=_COMMONEST[field], field=field, fewest=SMALLEST_GROUP)).fetchall()
    pairs = {bits: count for name, count, bits in rows if name is None}
    if not pairs:
        return None
    named = [Bar(f"{name} ({people:,})", bits, signed(bits)) for name, people, bits in rows if name]
    rarest = Bar("The rarest", max(pairs), signed(max(pairs)), FOR)
    bands = []
    for start in range(int(min(pairs) // _BAND) * _BAND, int(max(pairs) // _BAND + 1) * _BAND, _BAND):
        share = sum(count for bits, count in pairs.items() if start <= bits < start + _BAND) / sum(pairs.values())
        bands.append(Bar(f"{start:+} to {start + _BAND:+} bits", share, percent(share), NEUTRAL))
    return ValueCharts(
        bars([*named, rarest], f"Bits by value of the {field}", names=215),
        bars(bands, f"The spread of the bits for the {field}", names=215),
        min(pairs),
        max(pairs),
    )
