"""report.html: first what an organiser wants to know, then the reasons to believe it.

The page names no person, so that it can be passed on. Ids lead to the details through `badgelink explain`.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from badgelink.assets.reports import model_charts
from badgelink.assets.reports.charts import Bar, Waterfall, bars, waterfall
from badgelink.assets.reports.evidence import pair_evidence
from badgelink.assets.reports.latest_audit import audit_section
from badgelink.assets.reports.pages import write_page
from badgelink.assets.reports.summary import Summary
from badgelink.assets.reports.svg import DOUBT, FOR, NEUTRAL, TOTAL
from badgelink.assets.reports.value_charts import value_charts
from badgelink.assets.text import counted
from badgelink.assets.warehouse import records

REPORT_INPUTS = (
    *("run_info", "source_files", "rejected_rows", "surname_frequencies"),
    *("blocking_rules", "match_weights", "model_fits", "scored_pairs", "merges", "dependence_audit"),
    *("decision_conflicts", "registration_people", "review_queue", "scan_matches"),
    *("edition_attendance", "audience_estimates", "registrations"),
    *("companies", "registration_companies", "employments"),
)

# Each example is the pair of that outcome whose score is nearest to these bits.
_EXAMPLES = [
    ("A clear merge", "merged", 15),
    ("The closest call that was merged", "merged", -999),
    ("A question for review", "review", 0),
    ("A pair left apart", "apart", -6),
]
_OVERSTATED_SHOWN = 10
_EDITIONS = """
select a.*, expected, low, high from edition_attendance a
left join (from audience_estimates where measure = 'visitors') using ("show", edition)
qualify position > max(position) over (partition by "show") - 6
order by "show", position
"""
_LATEST_SCANNED = """
select "show", edition from editions semi join scan_matches using ("show", edition)
order by edition_year desc, "show", position desc limit 1
"""
_REMEDIES = {"none": "left alone", "combine": "weighed as one", "drop": "copy dropped", "mixture": "allowed for"}


@dataclass(frozen=True)
class Example:
    title: str
    ids: list[str]
    waterfall: Waterfall


def write_report(db: DuckDBPyConnection, summary: Summary, path: Path) -> None:
    rules = records(db, "from blocking_rules order by merges desc, pairs desc, step, rule")
    audit = records(db, "from dependence_audit order by overstated_bits desc nulls last, first_field, second_field")
    write_page(
        "report.html",
        path,
        summary=summary,
        audit_section=audit_section(summary.verdict),
        shows=_shows(db),
        scanned=db.execute(_LATEST_SCANNED).fetchall(),
        companies=len(db.table("companies")),
        loyalty=_loyalty(summary),
        largest=_largest(summary),
        scores=model_charts.scores(db, summary.merge_at, summary.review_at),
        weights=model_charts.weights(db),
        priors=model_charts.priors(db),
        sure=model_charts.SURE,
        values={field: charts for field in ("surname", "employer") if (charts := value_charts(db, field))},
        estimates=model_charts.estimates_of_m(db),
        examples=_examples(db, summary),
        rules=rules,
        rule_cost=_rule_chart(rules, "pairs", NEUTRAL),
        rule_yield=_rule_chart(rules, "merges", FOR),
        audit=audit,
        overstated=_overstated(audit),
    )


def _shows(db: DuckDBPyConnection) -> dict[str, list[dict]]:
    """Each show's last six editions."""
    return {show: list(editions) for show, editions in groupby(records(db, _EDITIONS), itemgetter("show"))}


def _loyalty(summary: Summary) -> Markup:
    groups: Counter[str] = Counter()
    for size, people in summary.people_by_size.items():
        groups[counted(size, "registration") if size < 10 else "10 or more"] += people
    return bars([Bar(name, n, f"{n:,}") for name, n in groups.items()], "People by their registrations", names=120)


def _largest(summary: Summary) -> Markup:
    rows = [Bar(person, size, f"{size:,}") for person, size in summary.largest]
    return bars(rows, "The people with the most registrations", names=130)


def _examples(db: DuckDBPyConnection, summary: Summary) -> list[Example]:
    nearest = """
        select pair_id, left_key, right_key from scored_pairs
        where outcome = ? and step != 'repeat' order by abs(match_bits::double - ?), left_key, right_key limit 1
    """
    pairs = {row: title for title, *wanted in _EXAMPLES for row in db.execute(nearest, wanted).fetchall()}
    keys = ", ".join(str(key) for _, *both in pairs for key in both) or "null"
    ids = dict(
        db.execute(f"""
            select registration_key, concat_ws('/', "show", edition, registration_id)
            from registration_people where registration_key in ({keys})
        """).fetchall()
    )
    cut_offs = model_charts.cut_offs(summary.merge_at, summary.review_at)
    return [
        Example(title, [ids[left], ids[right]], waterfall(pair_evidence(db, pair_id), cut_offs))
        for (pair_id, left, right), title in pairs.items()
    ]


def _rule_chart(rules: list[dict], figure: str, colour: str) -> Markup:
    rows = [Bar(f"{rule['step']}: {rule['rule']}", rule[figure], f"{rule[figure]:,}", colour) for rule in rules]
    return bars(rows, f"The {figure} from each rule", names=260)


def _overstated(audit: list[dict]) -> Markup:
    def bar(first_field: str, second_field: str, overstated_bits: float, remedy: str, **_: object) -> Bar:
        name, colour = f"{first_field} + {second_field}", DOUBT if remedy == "none" else TOTAL
        return Bar(name, overstated_bits, f"{overstated_bits:.2f}, {_REMEDIES[remedy]}", colour)

    rows = [bar(**row) for row in audit[:_OVERSTATED_SHOWN]]
    return bars(rows, "The bits that a plain sum would overstate", names=190)
