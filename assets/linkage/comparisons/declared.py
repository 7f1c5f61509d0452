"""Every comparison and its levels. The numbering, labels, starting values and explanations come from here."""

from collections.abc import Sequence
from dataclasses import dataclass

from badgelink.assets.linkage.comparisons import judges, name_judges
from badgelink.assets.linkage.comparisons.pairs import Judge
from badgelink.assets.linkage.profile import names
from badgelink.assets.linkage.profile.records import Extra


@dataclass(frozen=True)
class Level:
    name: str
    m: float  # m and u before any data are seen. They steady the estimates where the data are thin
    u: float
    rate: float = 0  # above zero, u is this times the value's own frequency
    agrees: bool = True


@dataclass(frozen=True)
class Comparison:
    name: str
    field: str
    levels: tuple[Level, ...]  # numbered from 1, strongest first; 0 is missing, and worth nothing
    judge: Judge
    given: tuple[str, ...] = ()  # weighed apart by what these earlier comparisons found, so that a fact counts once
    is_neutral: bool = False  # worth nothing until the data show otherwise, and in no set order

    @property
    def strata(self) -> int:
        return len(STRATA) if self.given else 1

    @property
    def width(self) -> int:
        """How many codes it has: missing, then each level in each stratum."""
        return 1 + self.strata * len(self.levels)


STRATA = ("missing", "differs", "agrees")


def _same(m: float, u: float, name: str = "same") -> Level:
    return Level(name, m, u, rate=1)


def _differs(m: float, name: str = "different") -> Level:
    return Level(name, m, 1, agrees=False)


def _name_levels(variant: str) -> tuple[Level, ...]:
    close = Level(variant, 0.07, 0.0005, rate=names.VARIANT_RATE)
    return _same(0.9, 0.005), close, Level("same initial", 0.02, 0.002), _differs(0.01)


def _email_levels(same: float) -> tuple[Level, ...]:
    return _same(same, 1e-5), Level("a typo apart", 0.02, 1e-6, rate=0.1), _differs(0.98 - same)


EMPLOYER = Comparison(
    "employer",
    "employer",
    (
        _same(0.8, 0.005),
        Level("variant of the name", 0.08, 0.0005, rate=0.1),
        Level("names share a rare word", 0.02, 0.002, rate=1, agrees=False),
        _differs(0.1),
    ),
    judges.employer,
)
GIVEN = Comparison("given", "first name", _name_levels("nickname, typo or swapped"), name_judges.given)
SURNAME = Comparison("surname", "surname", _name_levels("typo, double name or swapped"), name_judges.surname)
WORK_EMAIL = Comparison("work_email", "work email", _email_levels(0.9), judges.email("work_email"))
WEBMAIL = Comparison("webmail", "webmail", _email_levels(0.8), judges.email("webmail"))
PHONE = Comparison(
    "phone", "phone", (_same(0.6, 1e-5), Level("a typo apart", 0.02, 1e-4), _differs(0.38)), judges.phone
)
BADGE = Comparison("badge", "badge", (_same(0.9, 0.001), _differs(0.1)), judges.badge)

BUILT_IN = (
    EMPLOYER,
    GIVEN,
    SURNAME,
    Comparison("middle", "middle initial", (_same(0.95, 0.07), _differs(0.05)), judges.exact("middle")),
    WORK_EMAIL,
    WEBMAIL,
    PHONE,
    Comparison(
        "title",
        "job title",
        (_same(0.6, 0.02), _same(0.2, 0.05, "same function"), Level("related function", 0.05, 0.03), _differs(0.15)),
        judges.title,
    ),
    Comparison(
        "postcode",
        "postcode",
        (_same(0.6, 0.001), Level("nearby or a typo apart", 0.1, 0.005), _differs(0.3)),
        judges.spelt("postcode", by_district=True),
    ),
    Comparison(
        "city",
        "city",
        (_same(0.7, 0.02), Level("a typo apart", 0.02, 0.001), _differs(0.28)),
        judges.spelt("city"),
        given=("postcode",),
    ),
    Comparison("country", "country", (_same(0.95, 0.3), _differs(0.05)), judges.exact("country"), ("city", "postcode")),
    Comparison(
        "attendee_type",
        "attendee type",
        (Level("same", 0.5, 0.5), Level("different", 0.5, 0.5, agrees=False)),
        judges.exact("attendee_type"),
        given=("title",),
        is_neutral=True,
    ),
    Comparison(
        "timing",
        "timing",
        tuple(
            Level(name, 0.25, 0.25, agrees=False)
            for name in ("same edition", "overlapping periods", "one after the other", "years apart")
        ),
        judges.timing,
        is_neutral=True,
    ),
    Comparison(
        "shows",
        "shows",
        (Level("a show in common", 0.5, 0.5), Level("no show in common", 0.5, 0.5, agrees=False)),
        judges.shows,
        is_neutral=True,
    ),
)

# A scan has no history of its own, and has a badge.
FOR_SCANS = (*(comparison for comparison in BUILT_IN if not comparison.is_neutral), BADGE)


def for_extras(extras: Sequence[Extra]) -> tuple[Comparison, ...]:
    return tuple(_for_extra(extra) for extra in extras)


def _for_extra(extra: Extra) -> Comparison:
    if extra.kind == "category":
        return Comparison(extra.column, extra.heading, (_same(0.85, 0.3), _differs(0.15)), judges.exact(extra.column))
    same = {"identifier": 0.9, "date": 0.85, "text": 0.7}[extra.kind]
    levels = (_same(same, 0.001), Level("a typo apart", 0.05, 0.002), _differs(0.95 - same))
    return Comparison(extra.column, extra.heading, levels, judges.spelt(extra.column))
