"""One fact counts once. Adding bits assumes that fields agree independently; this measures where they do not, and acts.

The audit runs before anything is fitted, so its matches are pairs that share an email or phone of their own (or, where
there are few, a rare name), and its non-matches are pairs whose names differ.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, combine, evenly
from badgelink.assets.linkage.comparisons.comparison import Comparison
from badgelink.assets.linkage.comparisons.declared import BUILT_IN
from badgelink.assets.linkage.model.agreement import THIN, Agreement, Finding
from badgelink.assets.linkage.model.company_and_domain import COMPANY_NAME, RARE_NAME, company_and_domain
from badgelink.assets.linkage.model.comparing import Compared, Comparer
from badgelink.assets.linkage.model.estimate import CONTACTS
from badgelink.assets.linkage.model.sampling import NAME_PARTS, are_two_people, pairs_sharing

# Enough rows, and pairs drawn from them, to measure a share to about a point in a second or so.
_MOST_ROWS, _BASE_PAIRS, _PAIRS_PER_FIELD = 150_000, 6_000, 1_500
_WORTH_ACTING_BITS = 0.5  # less than this moves a probability by a few points at most
_WORTH_DROPPING_BITS = 1.5  # dropping also loses what a disagreement says, so it needs more
_REDUNDANT, _COPY = 0.25, 0.9  # how often the second field agrees among non-matches, once the first does
_MOST_PARENTS = 3  # each one more leaves fewer pairs in which the field counts in full
_ENOUGH_FIELDS = 10
_PARTS_OF_FIELDS = ("middle initial", "webmail", "city", "country")  # of the name, the email and the place
_COUNTED_TOGETHER = {
    **dict.fromkeys(combinations((*NAME_PARTS, "country"), 2), "a name's frequency is taken whole, and by country"),
    **{
        (part, email): "a near mailbox counts only where the names are the same"
        for part in NAME_PARTS
        for email in CONTACTS[:2]
    },
    ("employer", "work_email"): "company names and domains are resolved into employers together",
}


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
    measured = {
        (a, b): _measure(comparer, a, b, matches, random, sharing[a], sharing[b]) for a, b in combinations(fields, 2)
    }
    comparisons, findings = _remedied(comparer.layout.comparisons, measured)
    return comparisons, [*company_and_domain(records), *findings]


def too_many_fields(findings: list[Finding]) -> str | None:
    sides = [(finding.first, finding.second) for finding in findings if finding.first != COMPANY_NAME]
    names = {name for both in sides for name in both} - set(_PARTS_OF_FIELDS)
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
    if len(left) >= 10 * THIN:
        return left, right
    rows = rows[(codes["given"][rows] >= 0) & (codes["surname"][rows] >= 0)]
    names = combine(codes["given"][rows], codes["surname"][rows])
    return pairs_sharing(np.where(np.bincount(names)[names] <= RARE_NAME, names, -1), rows, _BASE_PAIRS)


def _measure(
    comparer: Comparer,
    first: Comparison,
    second: Comparison,
    matches: Compared,
    random: Compared,
    sharing: Compared,
    sharing_second: Compared,
) -> tuple[Finding, bool]:
    """How the two fields agree, and whether the second is a copy of the first."""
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
    is_thin = min(len(a), len(follows)) < THIN
    given_first = base_second if is_thin or follows.sum() < 3 else rate(follows)
    among_matches = Agreement.counted(len(a), a.sum(), b.sum(), (a & b).sum())
    among_others = Agreement(base_first, base_second, base_first * given_first)
    # A copy follows from the first field, or spells it out in a way that many people share.
    is_coarser = min(given_first, among_matches.second_given_first) > _COPY
    first_follows = min(rate(agreements(sharing_second)[0]), among_matches.both / among_matches.second)
    is_copy = is_coarser or (given_first >= _REDUNDANT and first_follows > _COPY)
    return Finding(first.field, second.field, among_matches, among_others, is_thin), is_copy


def _remedied(
    comparisons: tuple[Comparison, ...], measured: dict[tuple[Comparison, Comparison], tuple[Finding, bool]]
) -> tuple[tuple[Comparison, ...], list[Finding]]:
    """Only extra fields are changed. The others declare what they follow from, and a guess on top of that, such as
    that the country follows from a title in German, costs more evidence than it saves."""
    parents = {comparison.name: comparison.given for comparison in comparisons}
    dropped: set[str] = set()
    decided = {}
    for pair in sorted(measured, key=lambda pair: (comparisons.index(pair[1]), -measured[pair][0].overstated_bits)):
        (finding, is_copy), first, second = measured[pair], pair[0].name, pair[1].name
        is_dependent, is_extra = finding.overstated_bits >= _WORTH_ACTING_BITS, pair[1] not in BUILT_IN
        follows = finding.non_matches.second_given_first >= _REDUNDANT
        weighed_apart = "combine", f"{finding.second} is weighed apart by whether {finding.first} agrees"
        if (first, second) in _COUNTED_TOGETHER:
            remedy = "combine", _COUNTED_TOGETHER[first, second]
        elif first in parents[second]:
            remedy = weighed_apart
        elif dropped & {first, second}:
            remedy = "none", "one of the two is dropped as a copy of another field"
        elif is_extra and is_copy and finding.overstated_bits >= _WORTH_DROPPING_BITS:
            dropped.add(second)
            remedy = "drop", f"{finding.second} is a copy of {finding.first}, for one person or two"
        elif is_dependent and first == "employer":
            remedy = "mixture", f"colleagues often share {finding.second}, so they are a class with its own u"
        elif is_dependent and is_extra and follows and len(parents[second]) < _MOST_PARENTS:
            parents[second] += (first,)
            remedy = weighed_apart
        elif finding.is_thin:
            remedy = "none", "too few pairs to measure; taken as independent"
        elif is_dependent and follows:
            remedy = "none", "weighing one apart by the other would lose more evidence than is counted twice"
        elif is_dependent:
            remedy = "none", "two people too seldom agree on both for it to matter"
        else:
            remedy = finding.remedy, finding.reason
        decided[pair] = replace(finding, remedy=remedy[0], reason=remedy[1])
    kept = tuple(replace(each, given=parents[each.name]) for each in comparisons if each.name not in dropped)
    return kept, [decided[pair] for pair in measured]
