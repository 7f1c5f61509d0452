"""The words that exports use, in six languages. They are kept in `headings.toml` and `words.toml`."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from badgelink.assets.text import plain

PREFERRED, USUAL, VAGUE = range(3)
_ASIDE = re.compile(r"\((optional|required|optionnel|facultatif|opcional|facoltativo|optioneel|utc|gmt)\)")
_NOT_A_LETTER = re.compile(r"(?!^-\d)[\W_]+")  # -1 is not 1
_NOT_A_LETTER_OR_STAR = re.compile(r"[^\w*]+|_")
_LONGEST_WORD = 300


class Meaning(NamedTuple):
    field: str
    rank: tuple[int, int]  # of two columns that fit one field, the lower rank is read


def load_words(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / name).read_text(encoding="utf-8"))


HEADINGS, WORDS = load_words("headings.toml"), load_words("words.toml")


def fold(text: str, keep_star: bool = False) -> str:
    """Letters and digits alone, without case or accents: `E-Mail` and `email` are one heading."""
    bare = _ASIDE.sub("", plain(text[:_LONGEST_WORD])).replace("#", "number")
    return (_NOT_A_LETTER_OR_STAR if keep_star else _NOT_A_LETTER).sub("", bare) or text


def folded(words: Iterable[str]) -> set[str]:
    return {fold(word) for word in words}


@cache
def meanings(kind: str) -> dict[str, Meaning]:
    """What each folded heading means in a file of registrations, contacts, scans or check-ins."""
    patterns = [[fold(side).strip() for side in pattern.split("_")] for pattern in HEADINGS["of_the_attendee"]]
    found: dict[str, Meaning] = {}
    ids = {"registration_id": HEADINGS["scans"]["registration_id"]} if kind == "checkins" else {}
    for field, lists in (HEADINGS["both"] | ids | HEADINGS[kind]).items():
        usual = [fold(heading) for heading in lists.get("usual", [])]
        if lists.get("is_personal"):
            for place, pattern in enumerate(patterns, start=len(lists.get("preferred", []))):
                found |= {key.join(pattern): Meaning(field, (PREFERRED, place)) for key in usual}
        found |= {key: Meaning(field, (USUAL, 0)) for key in usual}
        for tier, name in ((PREFERRED, "preferred"), (VAGUE, "vague")):
            found |= {fold(heading): Meaning(field, (tier, place)) for place, heading in enumerate(lists.get(name, []))}
    return found


def meaning_of(key: str, kind: str) -> Meaning | None:
    """What a folded heading means: as listed or, failing that, by a pattern that it fits."""
    fitting = (
        Meaning(field, (VAGUE, len(key)))  # of two such columns, the shorter heading is the more direct question
        for field, lists in HEADINGS[kind].items()
        if "patterns" in lists and _pattern(*lists["patterns"]).match(key)
    )
    return meanings(kind).get(key) or next(fitting, None)


@cache
def _pattern(*words: str) -> re.Pattern[str]:
    return re.compile("|".join(translate(fold(word, keep_star=True)) for word in words))


@cache
def _patterns(topic: str) -> dict[str, re.Pattern[str]]:
    return {sense: _pattern(*words) for sense, words in WORDS[topic].items()}


def sense_of(value: str, topic: str) -> str | None:
    """The first list under `topic` in `words.toml` that holds this value."""
    key = fold(value)
    return next((sense for sense, pattern in _patterns(topic).items() if pattern.match(key)), None)


def is_footer(row: Sequence[str | None]) -> bool:
    """Whether a row is a total, or a line of small print, with nothing but figures beside it."""
    cells = [cell for cell in row if cell and cell.strip()]
    texts = [cell for cell in cells if any(map(str.isalpha, cell))]
    labels = [re.sub(r"[\d#]", "", text) for text in texts]
    senses = [sense_of(label, "footers") for label in labels]
    return bool(senses) and ("small_print" in senses[:1] or all(senses))
