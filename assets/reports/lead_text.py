"""An exhibitor's answer in words: what the terminal prints, and the sentences that the page and the workbook share."""

from badgelink.assets.reports.headcount import LEVEL
from badgelink.assets.reports.leads import Answer
from badgelink.assets.reports.segment_counts import SegmentCount
from badgelink.assets.text import aligned, capital, counted, percent, printable

OUTCOME_WORDS = {
    "matched": "matched to a registered person",
    "repeat": "repeat scans of a matched person",
    "in review": "in review: the owner is in doubt",
    "unmatched": "unmatched: no registration fits",
}
INTERVAL = f"{percent(LEVEL)} interval"
UNKNOWABLE = "the whole number cannot be known"


def answer_text(answer: Answer) -> str:
    who = answer.exhibitor
    accounting = [(f"{answer.outcomes[outcome]:,}", words) for outcome, words in OUTCOME_WORDS.items()]
    lines = [
        printable(f"{who.name} at {who.show} {who.edition}: {counted(who.scans, 'scan')}"),
        aligned(accounting, ">"),
    ]
    if who.rows_set_aside:
        lines.append(f"  {set_aside(answer)}")
    for count in answer.segments:
        lines += ["", printable(f"{capital(count.name)}: {_figures(count)}")]
        sentences = [f"They are {count.definition}.", *basis(count), *filter(None, [comparison(answer, count)])]
        lines += [f"  {printable(sentence)}" for sentence in sentences]
    return "\n".join([*lines, "", contacts(answer), *_cautions([answer])])


def overview_text(answers: list[Answer]) -> str:
    """One line for each exhibitor."""
    first = answers[0].segments
    headings = ["Exhibitor", "Scans", *map(capital, OUTCOME_WORDS), *(capital(count.name) for count in first)]
    rows = [
        [
            answer.exhibitor.name,
            *(f"{number:,}" for number in (answer.exhibitor.scans, *answer.outcomes.values())),
            *map(_figures, answer.segments),
        ]
        for answer in answers
    ]
    definitions = [printable(f"{capital(count.name)} are {count.definition}.") for count in first]
    return "\n".join([aligned([headings, *rows], "<>>>>>", indent=""), "", *definitions, *_cautions(answers)])


def _figures(count: SegmentCount) -> str:
    if (estimate := count.estimate) is None:
        return f"{count.confirmed:,} confirmed, and {UNKNOWABLE}"
    interval = f"{INTERVAL} {estimate.low:,} to {estimate.high:,}"
    return f"{count.confirmed:,} confirmed, {estimate.expected:,.1f} expected ({interval})"


def basis(count: SegmentCount) -> list[str]:
    """What the figures rest on."""
    sentences = []
    if count.confirmed:
        sentences.append(
            f"Confirmed by a declaration alone: {count.on_declaration:,}; by a job title alone: "
            f"{count.on_job_title:,}; by both together: {count.on_both:,}."
        )
    if count.on_other_edition or count.on_scan:
        sentences.append(
            f"Of those titles, given for another edition at the same employer: {count.on_other_edition:,}; "
            f"taken from the scan: {count.on_scan:,}."
        )
    if count.undecided:
        who = counted(count.undecided, "person", "people")
        likely = f"Going by others like them, {count.likely_among_undecided:,.1f} are expected to count."
        sentences.append(
            f"Not confirmed: {who} who said too little to tell. "
            + (likely if count.estimate else "Too few others said more for an estimate.")
        )
    return sentences


def comparison(answer: Answer, count: SegmentCount) -> str | None:
    if (shares := answer.shares(count)) is None or count.not_met is None:
        return None
    return (
        f"They are {shares[0]:.0%} of the people met, and {shares[1]:.0%} of all who registered. "
        f"Not met: about {count.not_met.members:,.0f}."
    )


def set_aside(answer: Answer) -> str:
    return f"Set aside before matching: {counted(answer.exhibitor.rows_set_aside, 'further row')} of the file."


def contacts(answer: Answer) -> str:
    matched = counted(answer.outcomes["matched"], "matched person", "matched people")
    return f"Contact details are shared for {answer.contactable:,} of {matched}."


def _cautions(answers: list[Answer]) -> list[str]:
    """For the organiser alone."""
    names = [answer.exhibitor.name for answer in answers if answer.withholds_few]
    text = "So few of their leads are withheld that the totals can show whether those count, so the files give no more"
    return [printable(f"{text}: {', '.join(names)}.")] if names else []
