"""The blocking rules of each step. A `_key` files a name under its nicknames, parts and likely spellings.

A rule's budget is the pairs that it may propose for each group. The rules that find most matches have about one, and
the others a few tenths, so that together they stay near three.
"""

from collections.abc import Sequence

from badgelink.assets.linkage.blocking.blocks import Rule
from badgelink.assets.linkage.profile.records import Extra

_BY_NAME = ("surname_key", "given_key")


def by_contact(*scope: str) -> list[Rule]:
    return [Rule(field.replace("_", " "), (*scope, field), _BY_NAME) for field in ("work_email", "webmail", "phone")]


def _extras(extras: Sequence[Extra], *scope: str) -> list[Rule]:
    rules = []
    for extra in extras:
        if extra.kind != "category":
            rules.append(Rule(extra.heading, (*scope, extra.column), ("surname_key",), budget=3))
            rules.append(Rule(f"first name and {extra.heading}", (*scope, "given_key", extra.column), ("city",)))
    return rules


def within_employer(extras: Sequence[Extra]) -> list[Rule]:
    return [
        *by_contact("employer"),
        Rule("name", ("employer", "surname_key", "given_key"), ("function", "postcode")),
        Rule("surname and initial", ("employer", "surname_key", "given_initial"), ("function", "city"), budget=0.4),
        Rule("surname and title", ("title", "employer", "surname_key"), ("city", "given_initial"), budget=0.1),
        Rule("first name and title", ("title", "employer", "given_key"), ("surname_initial", "city"), budget=0.1),
        Rule("first name alone", ("employer", "given_key"), ("function",), 0.1, one_side_has="only_word"),
        Rule("surname alone", ("employer", "surname_key"), ("function",), 0.1, one_side_has="only_word"),
        *_extras(extras, "employer"),
    ]


def across_employers(extras: Sequence[Extra]) -> list[Rule]:
    weak = {
        "surname and city": (("surname_key", "city"), ("given_initial",)),
        "first name and postcode": (("given_key", "postcode"), ("surname_initial",)),
        "first name and city": (("given_key", "city"), ("surname_initial",)),
        "postcode": (("postcode",), ("given_initial",)),
    }
    return [
        *by_contact(),
        Rule("name", ("surname_key", "given_key"), ("function", "city", "country"), budget=1.2),
        Rule("one-word name", ("only_word",), ("function", "city", "country"), budget=0.1),
        Rule("surname and postcode", ("postcode", "surname_key"), ("given_initial",), budget=0.2),
        Rule("surname and initial", ("surname_key", "given_initial"), ("city",), 0.3, one_side_has="vague_given"),
        *(Rule(name, keys, splits, 0.2, only_without_employer=True) for name, (keys, splits) in weak.items()),
        *_extras(extras),
    ]


def for_lists(extras: Sequence[Extra]) -> list[Rule]:
    """For a row from outside against everybody known, at any employer."""
    return [
        *by_contact(),
        Rule("name", ("surname_key", "given_key"), ("function", "country")),
        Rule("surname and employer", ("surname_key", "employer"), ("given_initial", "given_key")),
        Rule("first name and employer", ("given_key", "employer"), ("surname_initial", "function")),
        Rule("surname and city", ("surname_key", "city", "given_initial"), ("given_key",)),
        Rule("surname and postcode", ("surname_key", "postcode"), ("given_initial",)),
        Rule("first name and postcode", ("given_key", "postcode"), ("surname_initial",)),
        Rule("one-word name", ("only_word",), ("function", "city")),
        *_extras(extras),
    ]


def for_scans() -> list[Rule]:
    return [
        Rule("badge", ("badge",), _BY_NAME),
        Rule("registration id", ("registration_id",), _BY_NAME),
        Rule("surname and initial", ("edition", "surname_key", "given_initial"), ("given_key", "employer")),
        Rule("surname and employer", ("edition", "surname_key", "employer"), ("given_initial",)),
        Rule("first name and employer", ("edition", "given_key", "employer"), ("surname_initial",)),
        Rule("first name and initial", ("edition", "given_key", "surname_initial"), ("employer",)),
    ]
