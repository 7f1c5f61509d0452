"""Two people field by field, with what they share and where they differ marked for the eye."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from rapidfuzz import process
from rapidfuzz.distance import Indel

from badgelink.app.review.rows import Row

VALUES_SHOWN = 4
_WORDS = re.compile(r"([^\s@.,/()-]+)")
_NEARLY = 0.75  # above this similarity single letters are marked, and below it the whole word

# A value as typed, what it is compared by, and whether several people use it.
_Read = Callable[[Row], tuple[str | None, str | None, bool]]

_FIELDS: dict[str, _Read] = {
    "Name": lambda row: (row.name, None, False),
    "Employer": lambda row: (row.company, row.company_key, False),
    "Job title": lambda row: (row.job_title, row.title_key, False),
    "Email": lambda row: (row.email, None, row.is_shared_email),
    "Phone": lambda row: (row.phone_key and row.phone, row.phone_key, row.is_shared_phone),
    "Town": lambda row: (row.town, row.city_key, False),
    "Country": lambda row: (row.country, row.country_key, False),
}


@dataclass(frozen=True)
class Value:
    pieces: list[tuple[str, bool]]  # the text in runs, each with whether it differs
    agrees: bool
    is_shared: bool


@dataclass(frozen=True)
class Line:
    field: str
    left: list[Value]
    right: list[Value]

    @property
    def relation(self) -> str:
        if not self.left or not self.right:
            return "missing"
        return "agrees" if any(value.agrees for value in self.left) else "differs"


@dataclass(frozen=True)
class Post:
    """Where somebody worked in one year, and the shows at which they said so."""

    company: str | None
    shows: list[str]


def compare(left: Sequence[Row], right: Sequence[Row], extra_headings: Sequence[str] = ()) -> list[Line]:
    fields = list(_FIELDS.items())
    fields += [(heading, partial(_extra, index)) for index, heading in enumerate(extra_headings)]
    if scan := next((row for row in left if row.exhibitor), None):
        fields.append(("Badge", lambda row: (row.badge_id if row.event == scan.event else None, None, False)))
    lines = []
    for field, read in fields:
        lefts, rights = _distinct(left, read), _distinct(right, read)
        if lefts or rights:
            lines.append(Line(field, _marked(lefts, rights), _marked(rights, lefts)))
    return lines


def timeline(left: Sequence[Row], right: Sequence[Row]) -> list[tuple[str, list[Post], list[Post]]]:
    """Year by year, latest first, so that one job after another looks different from two at once."""
    years = sorted({row.year for row in (*left, *right)}, reverse=True)
    return [(year, _posts(left, year), _posts(right, year)) for year in years]


def _posts(rows: Sequence[Row], year: str) -> list[Post]:
    posts: dict[str | None, Post] = {}
    for row in rows:
        if row.year == year:
            post = posts.setdefault(row.company_key, Post(row.company, []))
            if row.show not in post.shows:
                post.shows.append(row.show)
    return list(posts.values())


def _extra(index: int, row: Row) -> tuple[str | None, None, bool]:
    return row.extras[index] if row.extras else None, None, False


def _distinct(rows: Sequence[Row], read: _Read) -> dict[str, tuple[str, bool]]:
    values: dict[str, tuple[str, bool]] = {}
    for text, key, is_shared in map(read, rows):
        if text:
            values.setdefault(key or text.casefold(), (text, is_shared))
    return values


def _marked(own: dict[str, tuple[str, bool]], other: dict[str, tuple[str, bool]]) -> list[Value]:
    """Values that the other side shares come first. Where there is one, the variants beside it need no marks."""
    is_in_doubt = bool(other) and own.keys().isdisjoint(other)
    words = list({_lower(word) for text, _ in other.values() for word in _WORDS.split(text)[1::2]})
    return [
        Value(_pieces(text, words) if is_in_doubt else [(text, False)], key in other, is_shared)
        for key, (text, is_shared) in sorted(own.items(), key=lambda item: item[0] not in other)
    ]


def _pieces(text: str, others: list[str]) -> list[tuple[str, bool]]:
    parts = _WORDS.split(text)  # the words are at the odd places
    return [run for at, part in enumerate(parts) for run in (_letters(part, others) if at % 2 else [(part, False)])]


def _letters(word: str, others: list[str]) -> list[tuple[str, bool]]:
    nearest = process.extractOne(_lower(word), others, scorer=Indel.normalized_similarity, score_cutoff=_NEARLY)
    if nearest is None:
        return [(word, True)]
    runs = Indel.opcodes(_lower(word), nearest[0])
    return [(word[run.src_start : run.src_end], run.tag != "equal") for run in runs if run.src_end > run.src_start]


def _lower(text: str) -> str:
    """Letter for letter, so that positions hold: the lower case of İ is two characters."""
    return "".join(letter.lower()[0] for letter in text)
