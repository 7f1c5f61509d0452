"""What each row allows. Sharing with exhibitors is one purpose, and the organiser's own marketing another.

Every column that asks about consent is read. Any refusal beats any yes, and whatever is not understood withholds.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.fields import SETTINGS_FILE
from badgelink.assets.intake import values
from badgelink.assets.intake.cells import Column, Mask, by_value, mask, without
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.questions import (
    REFUSAL_SIGNS,
    Question,
    answer_of,
    opts_out,
    question_of,
    refuses_sharing,
)
from badgelink.assets.intake.vocabulary import fold
from badgelink.assets.settings import ConsentKind

_AS_SET: dict[ConsentKind, Question | None] = {
    "sharing": Question("sharing"),
    "refusal": Question("contact", is_refusal=True),
    "marketing": Question("marketing"),
    "ignore": None,
}
_DATE = (
    r"^[^\pL]*\d[-/.]\d+[-/.]\d|^\d{5}([.,]\d+)?$|^\d{8,13}$|^(\pL+,? )?(\d\d?\.?[ -]\pL+\.?[ -]|\pL+\.? \d\d?, )\d\d"
)
_SAMPLE = 200  # rows that are looked at where a heading alone leaves doubt


@dataclass(frozen=True)
class Consent:
    columns: dict[str, pa.Array]  # has_consent, is_consent_unclear and has_marketing_consent
    dates: dict[str, Column]  # by heading, the text of any date that a row's answer about sharing bears
    uses: dict[int, str]  # what each column was read as
    notes: list[str]
    is_opted_out: Mask = field(default_factory=lambda: np.zeros(0, bool))  # which is more than a no to a question


def read_consent(sheet: Sheet, free: Collection[int], kinds: Mapping[str, ConsentKind], may_allow: bool) -> Consent:
    """`free` are the columns that hold no other field, and `kinds` what the settings say of some headings.

    Without `may_allow`, only a column that the settings name can allow sharing.
    """
    named = {fold(heading): kind for heading, kind in kinds.items()}
    rows = _Rows(len(sheet.lines))
    uses = {}
    for index in free:
        heading, column = sheet.headings[index], sheet.columns[index]
        kind = named.get(fold(heading))
        if kind == "ignore":
            continue
        question = _AS_SET[kind] if kind else question_of(heading)
        if question and (not question.is_faint or _is_mostly(column, _is_answer)):
            uses[index] = rows.hear(heading, column, question, may_allow or kind is not None)
        elif rows.overhear(column):
            uses[index] = "refusal"
    return rows.conclude(uses)


def refusing_rows(rows: Sequence[Mapping[str, str]], kinds: Mapping[str, ConsentKind]) -> Mask:
    """Which of these rows, given as cells by heading, plainly refuse sharing."""
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    columns = [pa.chunked_array([[row.get(heading) for row in rows]], pa.string()) for heading in headings]
    sheet = Sheet(headings, columns, np.arange(len(rows), dtype=np.int32))
    found = read_consent(sheet, range(len(headings)), kinds, may_allow=False)
    return mask(pc.invert(found.columns["is_consent_unclear"]))  # which is false only for a plain refusal


class _Rows:
    """What the columns read so far say of each row."""

    def __init__(self, size: int) -> None:
        self.shares, self.consents, self.refuses, self.is_unclear, self.wants_news, self.wants_none = np.zeros(
            (6, size), bool
        )
        self.is_opted_out = np.zeros(size, bool)
        self.dates: dict[str, Column] = {}
        self.headings: dict[str, list[str]] = {}  # by what they were read as
        self.notes: list[str] = []

    def hear(self, heading: str, column: Column, question: Question, may_allow: bool) -> str:
        """Take in one question's answers, and say what the column was read as."""
        purpose = question.purpose
        is_date = pc.match_substring_regex(column, _DATE)
        dates, words = without(column, pc.invert(is_date)), without(column, is_date)
        is_dating = question.may_be_a_date and words.null_count >= dates.null_count
        if dates.null_count < len(dates) and (question.is_refusal or purpose in ("sharing", "consent")):
            self.dates[heading] = dates
        use = "consent date" if is_dating else "refusal" if question.is_refusal else purpose
        self.headings.setdefault(use, []).append(heading)
        if is_dating:
            return use
        answers = by_value(values.whole(words), lambda value: answer_of(value, purpose), pa.string())
        yes, no, refusal = (mask(pc.equal(answers, answer)) for answer in ("yes", "no", "refusal"))
        is_given = mask(pc.is_valid(column)) & ~mask(pc.is_in(column, values.NOT_GIVEN))
        other = is_given & ~(yes | no | refusal)
        if question.is_refusal:
            is_opted_in = _where(words, lambda value: fold(value) in ("optin", "optedin", "subscribed", "notoptedout"))
            refused = is_given & ~no & ~is_opted_in
            self.is_opted_out |= refused
            self.refuses |= refused & (purpose != "marketing")
            self.wants_none |= refused & (purpose != "sharing")
            return use
        self.refuses |= _where(words, refuses_sharing)
        if purpose in ("marketing", "contact"):
            self.wants_news |= yes
            self.wants_none |= is_given & ~yes
        if purpose == "unclear":
            self.is_unclear |= is_given
        elif purpose not in ("marketing", "terms"):
            self.refuses |= no | refusal
            self.is_unclear |= other
            self.shares |= yes & (may_allow and purpose == "sharing")
            self.consents |= yes & (may_allow and purpose == "consent")
            if other.any():
                self.notes.append(
                    f"Rows whose answer under {heading!r} is neither a yes nor a no, and withholds their details: "
                    f"{other.sum():,}."
                )
        return use

    def overhear(self, column: Column) -> bool:
        """Take in the refusals in a column that asks for none, such as "Comments". Say whether there were any."""
        suspects = column
        for signs in REFUSAL_SIGNS:
            suspects = without(suspects, pc.invert(pc.match_substring_regex(suspects, signs)))
        is_opted_out = _where(suspects, opts_out)
        refused = is_opted_out | _where(suspects, refuses_sharing)
        self.is_opted_out |= refused
        self.refuses |= refused
        self.wants_none |= is_opted_out
        return bool(refused.any())

    def conclude(self, uses: dict[int, str]) -> Consent:
        # Beside a question about sharing, a bare "Consent" is about something else.
        allows = self.shares if "sharing" in self.headings else self.consents
        remedy = f"in {SETTINGS_FILE} under [consent]"
        if unclear := self.headings.get("unclear"):
            allows = np.zeros_like(allows)  # even a blank may be a box that was left unticked
            self.notes += [
                f"{heading!r} looks like consent and is not understood, so no row's details go to exhibitors. "
                f"Say what it asks, {remedy}: sharing, refusal, marketing or ignore."
                for heading in unclear
            ]
        elif not self.headings.keys() & {"sharing", "consent"}:
            self.notes += [
                f"{heading!r} is not about sharing with exhibitors, so it allows none. If it is, say so {remedy}."
                for use in ("contact", "privacy")
                for heading in self.headings.get(use, [])
            ]
        withholds = self.refuses | self.is_unclear
        columns = {
            "has_consent": pa.array(~withholds, mask=~(allows | withholds)),
            "is_consent_unclear": pa.array(~self.refuses, mask=~withholds),
            "has_marketing_consent": pa.array(~self.wants_none, mask=~(self.wants_news | self.wants_none)),
        }
        return Consent(columns, self.dates, uses, self.notes, self.is_opted_out)


def _where(column: Column, holds: Callable[[str], bool]) -> Mask:
    return mask(by_value(column, holds, pa.bool_()))


def _is_answer(value: str) -> bool:
    return answer_of(value, "contact") != "other"


def _is_mostly(column: Column, holds: Callable[[str], bool]) -> bool:
    sample = column.drop_null()[:_SAMPLE]
    return 2 * int(_where(sample, holds).sum()) > len(sample)
