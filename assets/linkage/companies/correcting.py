"""The organiser's own joins and partings, applied in the order made to the companies that the rules have found.

They name companies by labels. A label is a company name as normalised, or a domain; only a domain has a dot in it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import pyarrow as pa
from duckdb import DuckDBPyConnection

# "join" with a label of each company, or "part" with a label of what stays and then those of what leaves.
Regrouping = tuple[str, Sequence[str]]

_CONCERNED = """
select signature, name, domain, people, company from signatures
where company in (
    select company from signatures where name in (select unnest($labels)) or domain in (select unnest($labels)))
order by signature
"""


@dataclass
class Signature:
    signature: int
    name: str | None
    domain: str | None
    people: int
    company: int | str


def correct(db: DuckDBPyConnection, regroupings: Sequence[Regrouping]) -> None:
    """Change `signatures` as the organiser asked. A label that no registration has does nothing."""
    if not regroupings:
        return
    labels = [label for _, each in regroupings for label in each]
    signatures = [Signature(*row) for row in db.execute(_CONCERNED, {"labels": labels}).fetchall()]
    [(highest,)] = db.execute("select coalesce(max(company), 0) from signatures").fetchall()
    numbers = count(highest + 1)
    for kind, named in regroupings:
        holders = [holder for label in named if (holder := holder_of(label, signatures)) is not None]
        if kind == "join":
            moved = [each for each in signatures if each.company in holders]
        else:
            moved = parted([each for each in signatures if each.company in holders[:1]], named[1:])
        company = next(numbers)
        for each in moved:
            each.company = company
    columns = {
        name: pa.array([getattr(each, name) for each in signatures], pa.int64()) for name in ("signature", "company")
    }
    db.register("corrected", pa.table(columns))
    db.execute("update signatures set company = c.company from corrected c where signatures.signature = c.signature")


def holder_of(label: str, signatures: Iterable[Signature]) -> int | str | None:
    """The company of those who give just this name or domain, or else the company with most of those who give it."""
    people: Counter[int | str] = Counter()
    for each in signatures:
        if (each.name, each.domain) in ((label, None), (None, label)):
            return each.company
        if label in (each.name, each.domain):
            people[each.company] += each.people
    return max(people, key=people.__getitem__, default=None)


def parted(signatures: list[Signature], labels: Collection[str]) -> list[Signature]:
    """Those with one of the labels. A name takes along the domains that are mostly its own, and a domain its names."""
    named = [each for each in signatures if each.name in labels]
    domains = _mostly_in(named, signatures, "domain")
    if domains == {each.domain for each in signatures} - {None}:
        domains = set()  # or nothing would stay behind
    domains |= set(labels)
    at_domains = [each for each in signatures if each.domain in domains]
    names = _mostly_in(at_domains, signatures, "name")
    return [*named, *at_domains, *(each for each in signatures if each.domain is None and each.name in names)]


def _mostly_in(some: list[Signature], everyone: list[Signature], field: str) -> set[str]:
    """The names or domains of which `some` have most of the people, among those who give both."""
    margins: Counter[str] = Counter()
    for signatures, weight in ((some, 2), (everyone, -1)):
        for each in signatures:
            if each.name and each.domain:
                margins[getattr(each, field)] += weight * each.people
    return {value for value, margin in margins.items() if margin > 0}
