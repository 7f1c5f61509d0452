"""An exhibitor's answer in its three forms: for the terminal, as a page to send, and as a workbook to work from."""

from pathlib import Path

import pyarrow as pa
from markupsafe import Markup

from badgelink.assets.reports.charts import Bar, bars, columns, shares
from badgelink.assets.reports.headcount import LEVEL, Headcount
from badgelink.assets.reports.leads import Answer
from badgelink.assets.reports.pages import write_page
from badgelink.assets.reports.segment_counts import SegmentCount
from badgelink.assets.reports.segments import SENIORITY_NAMES
from badgelink.assets.reports.sheets import write_workbook
from badgelink.assets.reports.svg import DOUBT, FOR, FOR_LIGHT, NEUTRAL, TOTAL
from badgelink.assets.text import aligned, capital, counted, percent, printable

_OUTCOMES = {
    "matched": ("matched to a registered person", FOR),
    "repeat": ("repeat scans of a matched person", FOR_LIGHT),
    "in review": ("in review: the owner is in doubt", DOUBT),
    "unmatched": ("unmatched: no registration fits", NEUTRAL),
}
_INTERVAL = f"{percent(LEVEL)} interval"
_CONSENT = (
    "Details from a registration are shared only where the person agreed for this edition and has not said no since, "
    "and never for a doubtful match."
)


def answer_text(answer: Answer) -> str:
    who = answer.exhibitor
    accounting = [(f"{answer.outcomes[outcome]:,}", words) for outcome, (words, _) in _OUTCOMES.items()]
    lines = [
        printable(f"{who.name} at {who.show} {who.edition}: {counted(who.scans, 'scan')}"),
        aligned(accounting, ">"),
    ]
    if who.rows_set_aside:
        lines.append(f"  {_set_aside(answer)}")
    for count in answer.segments:
        lines += ["", printable(f"{capital(count.name)}: {count.confirmed:,} confirmed, {_estimate(count.estimate)}")]
        lines += [f"  {printable(sentence)}" for sentence in _basis(count)]
    return "\n".join([*lines, "", _contacts(answer)])


def overview_text(answers: list[Answer]) -> str:
    """One line for each exhibitor."""
    first = answers[0].segments
    headings = ["Exhibitor", "Scans", *map(capital, _OUTCOMES), *(capital(count.name) for count in first)]
    rows = [
        [
            answer.exhibitor.name,
            *(f"{number:,}" for number in (answer.exhibitor.scans, *answer.outcomes.values())),
            *(f"{count.confirmed:,} confirmed, {_estimate(count.estimate)}" for count in answer.segments),
        ]
        for answer in answers
    ]
    definitions = [printable(f"{capital(count.name)} are {count.definition}.") for count in first]
    return "\n".join([aligned([headings, *rows], "<>>>>>", indent=""), "", *definitions])


def write_answer(answer: Answer, folder: Path) -> list[Path]:
    """The names carry the edition, so that an exhibitor at two shows keeps both answers."""
    stem = "-".join([answer.exhibitor.stem, answer.exhibitor.show, answer.exhibitor.edition])
    page, workbook = folder / f"{stem}.html", folder / f"{stem}.xlsx"
    write_workbook({"Summary": _summary(answer), "Leads": answer.lead_rows, "Scans": answer.scan_rows}, workbook)
    write_page(
        "leads.html",
        page,
        answer=answer,
        interval=_INTERVAL,
        basis=_basis(answer.segments[0])[1:],
        outcomes=[(answer.outcomes[outcome], words, colour) for outcome, (words, colour) in _OUTCOMES.items()],
        set_aside=_set_aside(answer),
        contacts=f"{_contacts(answer)} {_CONSENT}",
        charts=_charts(answer),
    )
    return [page, workbook]


def _estimate(estimate: Headcount) -> str:
    return f"{estimate.expected:,.1f} expected ({_INTERVAL} {estimate.low:,} to {estimate.high:,})"


def _basis(count: SegmentCount) -> list[str]:
    sentences = [f"They are {count.definition}."]
    if count.confirmed:
        sentences.append(
            f"Confirmed by a declaration alone: {count.on_declaration:,}; by a job title alone: "
            f"{count.on_job_title:,}; by both together: {count.on_both:,}."
        )
    if count.undecided:
        likely = f" Going by the others, about {count.likely_among_undecided:,} of them would count."
        sentences.append(
            f"In neither figure: {counted(count.undecided, 'person', 'people')} who said too little to tell."
            + (likely if count.likely_among_undecided else "")
        )
    return sentences


def _set_aside(answer: Answer) -> str:
    return f"Set aside before matching: {counted(answer.exhibitor.rows_set_aside, 'further row')} of the file."


def _contacts(answer: Answer) -> str:
    matched = counted(answer.outcomes["matched"], "matched person", "matched people")
    return f"Contact details are shared for {answer.contactable:,} of {matched}."


def _summary(answer: Answer) -> pa.Table:
    who = answer.exhibitor
    rows: list[tuple[str, float | None, str | None]] = [("Scans", who.scans, f"{who.name} at {who.show} {who.edition}")]
    rows += [(capital(words), answer.outcomes[outcome], None) for outcome, (words, _) in _OUTCOMES.items()]
    rows += [("Further rows set aside before matching", who.rows_set_aside, None)]
    for count in answer.segments:
        figures = {
            "resting on a declaration": count.on_declaration,
            "resting on a job title": count.on_job_title,
            "resting on both": count.on_both,
            "expected": round(count.estimate.expected, 1),
            f"{_INTERVAL}, from": count.estimate.low,
            f"{_INTERVAL}, to": count.estimate.high,
            "too little known to tell": count.undecided,
            "of those, likely to count": count.likely_among_undecided,
        }
        rows.append((f"{capital(count.name)}: confirmed", count.confirmed, capital(count.definition)))
        rows += [(f"{capital(count.name)}: {what}", number, None) for what, number in figures.items()]
    rows.append(("People whose details are shared", answer.contactable, _CONSENT))
    return pa.table(dict(zip(("What", "Count", "Note"), zip(*rows, strict=True), strict=True)))


def _charts(answer: Answer) -> dict[str, Markup]:
    def people(counts: dict, description: str) -> Markup:
        rows = [
            Bar(name or "Not known", n, f"{n:,}", TOTAL if name else NEUTRAL) for name, n in counts.items() if name or n
        ]
        return bars(rows, description, width=380, names=150)

    levels = {capital(name): answer.by_seniority.get(level, 0) for level, name in SENIORITY_NAMES.items()}
    roles = {capital(role): count for role, count in answer.by_role.items() if role}
    estimate = answer.segments[0].estimate
    likely = [count for count, chance in estimate.chances.items() if chance >= 0.002] or [estimate.low]
    chances = [
        Bar(str(count), chance, percent(chance), FOR if estimate.low <= count <= estimate.high else NEUTRAL)
        for count in range(max(0, min(likely) - 1), max(likely) + 2)
        for chance in [estimate.chances.get(count, 0.0)]
    ]
    outcomes = [Bar(words, answer.outcomes[key], "", colour) for key, (words, colour) in _OUTCOMES.items()]
    return {
        "outcomes": shares(outcomes, "What became of each scan"),
        "chances": columns(chances, "How likely each count of senior buyers is"),
        "seniority": people(levels | {None: answer.by_seniority.get(None, 0)}, "Matched people by seniority"),
        "roles": people(roles | {None: answer.by_role.get(None, 0)}, "Matched people by role"),
        "companies": people(dict([*answer.top_companies.items()][:5]), "Companies with the most senior buyers"),
    }
