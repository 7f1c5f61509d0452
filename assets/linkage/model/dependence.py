"""One fact counts once. Adding bits assumes that fields agree independently; this measures where they do not, and acts.

The audit runs before anything is fitted, so its matches are pairs that share an email or phone of their own (or, where
there are few, a rare name), and its non-matches are pairs whose names differ.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, combine, evenly
from badgelink.assets.linkage.comparisons.comparison import Comparison
from badgelink.assets.linkage.model.bits import bits
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.estimate import CONTACTS
from badgelink.assets.linkage.model.sampling import NAME_PARTS, are_two_people, pairs_sharing

_MOST_ROWS, _BASE_PAIRS, _PAIRS_PER_FIELD, _THIN = 150_000, 6_000, 1_500, 30
_WORTH_ACTING_BITS, _WORTH_DROPPING_BITS = 0.5, 1.5
_REDUNDANT, _COPY = 0.25, 0.9  # how often the second field agrees among non-matches, once the first does
_MOST_PARENTS = 3
_ENOUGH_FIELDS = 10
_PARTS_OF_FIELDS = ("middle", "webmail", "city", "country")  # of the name, the email and the place
_ALWAYS_WEIGHED = ("employer", *NAME_PARTS, *CONTACTS)
_COUNTED_TOGETHER = {
    **dict.fromkeys(combinations((*NAME_PARTS, "country"), 2), "a name's frequency is taken whole, and by country"),
    **{
        (part, email): "a near mailbox counts only where the names are the same"
        for part in NAME_PARTS
        for email in CONTACTS[:2]
    },
    ("employer", "work_email"): "company names and domains are resolved into employers together",
}


@dataclass(frozen=True)
class Agreement:
    """How often two fields agree, singly and together, in one class of pair."""

    first: float
    second: float
    both: float

    @property
    def second_given_first(self) -> float:
        return self.both / self.first

    @property
    def levels(self) -> Array:
        """Both agree, only the first, only the second, neither."""
        only = self.first - self.both, self.second - self.both
        return np.array([self.both, *only, 1 - self.both - sum(only)])


def combined_bits(matches: Agreement, non_matches: Agreement) -> Array:
    return bits(matches.levels, non_matches.levels)


def overstated_bits(matches: Agreement, non_matches: Agreement) -> float:
    """What a plain sum gives to agreement on both fields, less what that agreement is worth."""
    summed = bits(matches.first, non_matches.first) + bits(matches.second, non_matches.second)
    return float(summed - bits(matches.both, non_matches.both))


@dataclass(frozen=True)
class Finding:
    first: Comparison
    second: Comparison
    matches: Agreement
    non_matches: Agreement
    is_thin: bool
    first_follows: float  # how often the first field agrees for two people, once the second does
    remedy: str = "none"
    reason: str = "they agree independently, or nearly so"

    @property
    def is_copy(self) -> bool:
        """An extra field that follows from another, or that spells it out in a way that many people share."""
        follows, matches = self.non_matches.second_given_first, self.matches
        is_coarser = follows > _COPY and matches.second_given_first > _COPY
        is_respelt = follows >= _REDUNDANT and min(self.first_follows, matches.both / matches.second) > _COPY
        return self.second.name.startswith("extra") and (is_coarser or is_respelt)

    @property
    def overstated(self) -> float:
        return 0.0 if self.is_thin else overstated_bits(self.matches, self.non_matches)


def audit(comparer: Comparer) -> tuple[tuple[Comparison, ...], list[Finding]]:
    """The comparisons that the model should use, and what was found of every pair of fields."""
    records = comparer.records
    rows = np.flatnonzero(records.is_named[: records.registrations])
    fields = [
        comparison
        for comparison in comparer.layout.comparisons
        if comparison.column and (records.codes[comparison.column][rows] >= 0).any()
    ]
    some = rows[evenly(len(rows), _MOST_ROWS)]
    draws = [_likely_matches(comparer, some), pairs_sharing(np.zeros_like(some), some, _BASE_PAIRS)]
    draws += [pairs_sharing(records.codes[field.name][some], some, _PAIRS_PER_FIELD) for field in fields]
    compared = comparer.compare_rows(*(np.concatenate(side) for side in zip(*draws, strict=True)))
    ends = np.cumsum([len(left) for left, _ in draws])
    matches, random, *agreeing = (
        compared.take(np.arange(*span)) for span in zip(np.append(0, ends), ends, strict=False)
    )
    sharing = dict(zip(fields, agreeing, strict=True))
    findings = [_measure(comparer, a, b, matches, random, sharing[a], sharing[b]) for a, b in combinations(fields, 2)]
    return _remedied(comparer.layout.comparisons, findings)


def too_many_fields(findings: list[Finding]) -> str | None:
    names = {side.name for finding in findings for side in (finding.first, finding.second)} - set(_PARTS_OF_FIELDS)
    if len(names) <= _ENOUGH_FIELDS:
        return None
    return (
        f"{len(names)} fields are compared. Past {_ENOUGH_FIELDS}, more of them mostly repeat what the others say: "
        "see the dependence audit, and consider removing some from [extra]."
    )


def _likely_matches(comparer: Comparer, rows: Array) -> tuple[Array, Array]:
    codes = comparer.records.codes
    left, right = (
        np.concatenate(side)
        for side in zip(*(pairs_sharing(codes[name][rows], rows, _BASE_PAIRS // 2) for name in CONTACTS), strict=True)
    )
    if len(left) >= 10 * _THIN:
        return left, right
    rows = rows[(codes["given"][rows] >= 0) & (codes["surname"][rows] >= 0)]
    names = combine(codes["given"][rows], codes["surname"][rows])
    return pairs_sharing(np.where(np.bincount(names)[names] <= 5, names, -1), rows, _BASE_PAIRS)


def _measure(
    comparer: Comparer,
    first: Comparison,
    second: Comparison,
    matches: Compared,
    random: Compared,
    sharing: Compared,
    sharing_second: Compared,
) -> Finding:
    studied = (first.name, second.name)
    if studied == NAME_PARTS:
        others = [comparer.levels(sharing, name) == 1 for name in ("employer", "postcode", *CONTACTS)]
        is_non_match = ~np.any(others, axis=0)
    else:
        is_non_match = are_two_people(comparer, sharing, studied)
    if first.name != "employer":  # colleagues have a class of their own, so only the dependence beyond that is left
        is_non_match &= ~comparer.agree(sharing, "employer")

    def agreements(compared: Compared, kept: Array | bool = True) -> tuple[Array, Array]:
        a, b = (comparer.levels(compared, name) for name in studied)
        present = (a > 0) & (b > 0) & kept
        return a[present] == 1, b[present] == 1

    def rate(agree: Array) -> float:
        return float((agree.sum() + 0.5) / (len(agree) + 1))

    a, b = agreements(matches)
    base_first, base_second = (rate(agree) for agree in agreements(random))
    follows = agreements(sharing, is_non_match)[1]
    # With no sign of dependence, or too few pairs to show any, the cell is pooled with pairs at large.
    is_thin = min(len(a), len(follows)) < _THIN
    given_first = base_second if is_thin or follows.sum() < 3 else rate(follows)
    among_matches = Agreement(rate(a), rate(b), rate(a & b))
    among_others = Agreement(base_first, base_second, base_first * given_first)
    return Finding(first, second, among_matches, among_others, is_thin, rate(agreements(sharing_second)[0]))


def _remedied(
    comparisons: tuple[Comparison, ...], findings: list[Finding]
) -> tuple[tuple[Comparison, ...], list[Finding]]:
    parents = {comparison.name: comparison.given for comparison in comparisons}
    dropped: set[str] = set()
    decided = {}
    for finding in sorted(findings, key=lambda each: (comparisons.index(each.second), -each.overstated)):
        first, second = finding.first.name, finding.second.name
        follows = finding.non_matches.second_given_first
        is_dependent = finding.overstated >= _WORTH_ACTING_BITS and second not in _ALWAYS_WEIGHED
        if (first, second) in _COUNTED_TOGETHER:
            remedy = "combine", _COUNTED_TOGETHER[first, second]
        elif first in parents[second]:
            remedy = "combine", f"{finding.second.field} is weighed apart by whether {finding.first.field} agrees"
        elif dropped & {first, second}:
            remedy = "none", "one of the two is dropped as a copy of another field"
        elif is_dependent and finding.is_copy and finding.overstated >= _WORTH_DROPPING_BITS:
            dropped.add(second)
            remedy = "drop", f"{finding.second.field} is a copy of {finding.first.field}, for one person or two"
        elif first == "employer" and finding.overstated >= _WORTH_ACTING_BITS:
            remedy = "mixture", f"colleagues often share {finding.second.field}, so they are a class with its own u"
        elif is_dependent and follows >= _REDUNDANT and len(parents[second]) < _MOST_PARENTS:
            parents[second] += (first,)
            remedy = "combine", f"{finding.second.field} is weighed apart by whether {finding.first.field} agrees"
        elif finding.is_thin:
            remedy = "none", "too few pairs to measure; taken as independent"
        elif finding.overstated >= _WORTH_ACTING_BITS:
            remedy = "none", "two people too seldom agree on both for it to matter"
        else:
            remedy = finding.remedy, finding.reason
        decided[first, second] = replace(finding, remedy=remedy[0], reason=remedy[1])
    kept = tuple(replace(each, given=parents[each.name]) for each in comparisons if each.name not in dropped)
    return kept, [decided[finding.first.name, finding.second.name] for finding in findings]
