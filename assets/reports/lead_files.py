"""An exhibitor's answer as a page to send, and as a workbook to work from."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

import pyarrow as pa

from badgelink.assets.reports import lead_text
from badgelink.assets.reports.charts import Bar, shares
from badgelink.assets.reports.discretion import Breakdown
from badgelink.assets.reports.lead_text import INTERVAL, OUTCOME_WORDS, UNKNOWABLE
from badgelink.assets.reports.leads import Answer
from badgelink.assets.reports.pages import write_page
from badgelink.assets.reports.segment_counts import SegmentCount
from badgelink.assets.reports.segments import ROLE_NAMES, SENIORITY_NAMES
from badgelink.assets.reports.sheets import write_workbook
from badgelink.assets.reports.svg import DOUBT, FOR, FOR_LIGHT, NEUTRAL, TOTAL
from badgelink.assets.text import capital

_COLOURS = {"matched": FOR, "repeat": FOR_LIGHT, "in review": DOUBT, "unmatched": NEUTRAL}
_CONSENT = "That takes a sure match, and the person's yes for this edition, not withdrawn since."
_COMPANIES_SHOWN = 6

Row = tuple[str, float | None, str | None]


def write_answer(answer: Answer, folder: Path) -> list[Path]:
    """The names carry the edition, so that an exhibitor at two shows keeps both answers."""
    stem = "-".join([answer.exhibitor.stem, answer.exhibitor.show, answer.exhibitor.edition])
    page, workbook = folder / f"{stem}.html", folder / f"{stem}.xlsx"
    write_workbook({"Summary": _summary(answer), "Leads": answer.lead_rows, "Scans": answer.scan_rows}, workbook)
    buyers = answer.segments[0]
    outcomes = [Bar(words, answer.outcomes[key], "", _COLOURS[key]) for key, words in OUTCOME_WORDS.items()]
    companies = [*answer.top_companies.items()][:_COMPANIES_SHOWN]
    write_page(
        "leads.html",
        page,
        answer=answer,
        dates=_dates(answer),
        interval=INTERVAL,
        basis=[] if answer.withholds_few else lead_text.basis(buyers),
        outcomes=outcomes,
        outcomes_chart=shares(outcomes, "What became of each scan"),
        set_aside=lead_text.set_aside(answer),
        contacts=f"{lead_text.contacts(answer)} {_CONSENT}",
        comparison=_comparison(answer, buyers),
        seniority=_people(answer.by_seniority, SENIORITY_NAMES, order=list(SENIORITY_NAMES)),
        roles=_people(answer.by_role, ROLE_NAMES, order=list(answer.by_role.counts)),
        companies=[Bar(name, count, f"{count:,}") for name, count in companies],
    )
    return [page, workbook]


def _dates(answer: Answer) -> str:
    scanned = " to ".join(map(_day, dict.fromkeys(answer.days or ())))
    return f"Prepared on {_day(date.today())}" + (f", from scans of {scanned}" if scanned else "")


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _comparison(answer: Answer, count: SegmentCount) -> list[Bar]:
    if (found := answer.shares(count)) is None:
        return []
    own, whole = found
    return [Bar("Of those you met", own, f"{own:.0%}", FOR), Bar("Of all who registered", whole, f"{whole:.0%}")]


def _people(found: Breakdown, names: Mapping[str, str], order: list) -> list[Bar]:
    """No bars at all where nothing is known, or may be said."""
    known = [(capital(names.get(key, key)), found.counts[key], TOTAL) for key in order if key and key in found.counts]
    rest = [("Not known", found.counts.get(None, 0), NEUTRAL), ("Not disclosed", found.not_shown, NEUTRAL)]
    return [Bar(name, people, f"{people:,}", colour) for name, people, colour in known + rest if known and people]


def _summary(answer: Answer) -> pa.Table:
    who = answer.exhibitor
    rows: list[Row] = [("Scans", who.scans, f"{who.name} at {who.show} {who.edition}. {_dates(answer)}")]
    rows += [(capital(words), answer.outcomes[outcome], None) for outcome, words in OUTCOME_WORDS.items()]
    rows += [("Further rows set aside before matching", who.rows_set_aside, None)]
    for count in answer.segments:
        rows += [(f"{capital(count.name)}: {what}", number, note) for what, number, note in _figures(answer, count)]
    rows.append(("People whose details are shared", answer.contactable, _CONSENT))
    return pa.table(dict(zip(("What", "Count", "Note"), zip(*rows, strict=True), strict=True)))


def _figures(answer: Answer, count: SegmentCount) -> list[Row]:
    figures: dict[str, float] = {}
    if not answer.withholds_few:
        figures |= {
            "resting on a declaration": count.on_declaration,
            "resting on a job title": count.on_job_title,
            "resting on both": count.on_both,
            "with a title from another edition": count.on_other_edition,
            "with a title from the scan": count.on_scan,
            "too little known to tell": count.undecided,
        }
        if count.estimate:
            figures["of those, likely to count"] = round(count.likely_among_undecided, 1)
    if estimate := count.estimate:
        figures["expected"] = round(estimate.expected, 1)
        figures |= {f"{INTERVAL}, from": estimate.low, f"{INTERVAL}, to": estimate.high}
    if (found := answer.shares(count)) and count.not_met:
        figures["per 100 people met"], figures["per 100 who registered"] = (round(100 * share) for share in found)
        figures["registered and not met, expected"] = round(count.not_met.members)
    rows: list[Row] = [("confirmed", count.confirmed, capital(count.definition))]
    rows += [(what, number, None) for what, number in figures.items()]
    return rows if count.estimate else [*rows, ("expected", None, capital(UNKNOWABLE))]
