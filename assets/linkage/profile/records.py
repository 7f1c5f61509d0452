"""Registrations and scans as the linker sees them: a code for each value, and what the portfolio says about it."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at, combine, firsts
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary, encode_in_order
from badgelink.assets.linkage.profile.contacts import NamedRows
from badgelink.assets.linkage.profile.employers import Employers, resolve
from badgelink.assets.linkage.profile.frequencies import (
    SMALLEST_CROWD,
    Frequencies,
    LocalFrequencies,
    holdings,
    told_apart,
)
from badgelink.assets.linkage.profile.name_order import either_order, in_order
from badgelink.assets.linkage.profile.name_overlap import NameOverlap, name_overlap
from badgelink.assets.linkage.profile.names import Names
from badgelink.assets.linkage.profile.spellings import Spellings

# Columns of the input table, besides key, day, given, surname, company, mailbox, domain and the extra fields.
COUNTED_FIELDS = ("middle", "title", "function", "postcode", "city", "country", "attendee_type")
PLAIN_FIELDS = ("phone", "show", "edition", "badge")
_PERSONAL_FIELDS = ("middle", "attendee_type")  # no commoner at one employer than anywhere else


@dataclass(frozen=True)
class Extra:
    column: str
    heading: str
    kind: str


@dataclass(frozen=True)
class Portfolio:
    """What the linker is given."""

    column: Callable[[str], pa.ChunkedArray]  # registrations, then scans. One at a time, as their text is large
    order: Array  # of the rows, namesakes together. It is set by their content, so that ties always break alike
    registrations: int
    extras: Sequence[Extra]
    surname_frequencies: pa.Table  # (text, people)
    employer_frequencies: pa.Table


@dataclass(frozen=True)
class Badges:
    editions: Array
    shares: Array  # of the edition's registrations that carry the number


@dataclass(frozen=True)
class Records:
    keys: Array
    registrations: int
    days: Array
    extras: Sequence[Extra]
    codes: dict[str, Array]
    texts: Mapping[str, Vocabulary]
    frequencies: Mapping[str, Frequencies]
    local: Mapping[str, LocalFrequencies]
    names: Mapping[str, Names]
    filings: Mapping[str, Pool]  # for each given name and surname, the names that blocking files it under
    overlap: NameOverlap
    employers: Employers
    mailbox_of_email: Array
    domain_of_email: Array
    badges: Badges

    @property
    def is_named(self) -> Array:
        return (self.codes["given"] >= 0) | (self.codes["surname"] >= 0)


def read_records(portfolio: Portfolio, workers: Executor) -> Records:
    """Whatever does not wait on something else is handed to the workers."""
    order, known = portfolio.order, portfolio.registrations
    extras = [extra.column for extra in portfolio.extras]

    def read(*fields: str) -> tuple[Array, Vocabulary]:
        """Several fields share one vocabulary, and their codes alternate."""
        text = pa.chunked_array([chunk for field in fields for chunk in portfolio.column(field).chunks], pa.string())
        return encode_in_order(text, np.add.outer(order, np.arange(len(fields), dtype=np.int32) * len(order)).ravel())

    naming = workers.submit(read, "given", "surname")
    fields = ("company", "mailbox", "domain", *PLAIN_FIELDS, *COUNTED_FIELDS, *extras)
    encoding = {field: workers.submit(read, field) for field in fields}
    typed, name_texts = naming.result()
    respelt, spellings = Spellings.of(name_texts)
    workers.submit(lambda: spellings.neighbours)
    given, surname = at(respelt, typed[0::2]), at(respelt, typed[1::2])
    company, *contacts = (encoding[field].result()[0] for field in ("company", "mailbox", "domain", "phone"))
    persons, is_crowd = told_apart(either_order(given[:known], surname[:known]), company, contacts)
    employers, domains = resolve(
        *encoding["company"].result(), *encoding["domain"].result(), persons, portfolio.employer_frequencies
    )
    codes = {field: pending.result()[0] for field, pending in encoding.items()}
    texts = {field: pending.result()[1] for field, pending in encoding.items()}
    codes["employer"], employer_count = employers.of_row, len(employers.frequencies.people)
    stand_ins = combine(
        persons, np.where(employers.of_row >= 0, employers.of_row, employer_count + codes["postcode"] + 1)[:known]
    )

    def count(field: str) -> tuple[Frequencies, LocalFrequencies]:
        holders, values = holdings(stand_ins, codes[field])
        local = LocalFrequencies.count(employers.of_row[firsts(stand_ins)], holders, values, employer_count)
        return Frequencies(np.bincount(values, minlength=len(texts[field]))), local

    counting = {field: workers.submit(count, field) for field in (*COUNTED_FIELDS, *extras)}
    mailbox, domain = codes.pop("mailbox"), at(domains.respelt, codes.pop("domain"))
    email = combine(mailbox, domain)
    spelt_out, email = firsts(email), np.where(mailbox >= 0, email, MISSING)

    given, surname = in_order(given, surname, email, stand_ins, len(spellings))
    givens = Names(spellings, Frequencies.count(stand_ins, given, len(spellings)), is_given=True)
    # The table knows nothing of swapped names or crowds of namesakes, whose surnames keep their own count.
    in_table = np.bincount(respelt, name_texts.totals(portfolio.surname_frequencies), len(spellings)).astype(np.int64)
    in_table[surname[:known][is_crowd & (surname[:known] >= 0)]] = 0
    people = np.where(in_table > 0, in_table, Frequencies.count(stand_ins, surname, len(spellings)).people)
    surnames = Names(spellings, Frequencies(people), is_given=False)
    overlap = workers.submit(name_overlap, given, surname, codes["country"], stand_ins, givens, surnames)
    named = NamedRows(given, surname, givens, surnames)
    learning = workers.submit(named.learn_nicknames, email, known)
    nameless = named.is_placeholder(stand_ins, mailbox, texts["mailbox"])
    givens = replace(givens, learnt_variants=learning.result())
    codes["given"], codes["surname"] = np.where(nameless, MISSING, given), np.where(nameless, MISSING, surname)

    named = NamedRows(codes["given"], codes["surname"], givens, surnames)
    switchboards = workers.submit(named.is_shared, codes["phone"], np.arange(known))
    filing = {"given": workers.submit(givens.blocking_keys), "surname": workers.submit(surnames.blocking_keys)}
    email = np.where(named.own_emails(email, mailbox, texts["mailbox"], known), email, MISSING)
    is_webmail = at(domains.is_public, domain, False)
    codes["work_email"], codes["webmail"] = np.where(is_webmail, MISSING, email), np.where(is_webmail, email, MISSING)
    codes["phone"] = np.where(at(switchboards.result(), codes["phone"], False), MISSING, codes["phone"])
    del texts["badge"]
    codes["badge"], badges = _badges(codes["badge"], codes["edition"], known)
    return Records(
        keys=portfolio.column("key").to_numpy().take(order),
        registrations=known,
        days=portfolio.column("day").to_numpy().take(order),
        extras=portfolio.extras,
        codes=codes,
        texts=texts,
        frequencies={field: pending.result()[0] for field, pending in counting.items()},
        local={field: pending.result()[1] for field, pending in counting.items() if field not in _PERSONAL_FIELDS},
        names={"given": givens, "surname": surnames},
        filings={part: pending.result() for part, pending in filing.items()},
        overlap=overlap.result(),
        employers=employers,
        mailbox_of_email=mailbox[spelt_out],
        domain_of_email=domain[spelt_out],
        badges=badges,
    )


def _badges(numbers: Array, editions: Array, known: int) -> tuple[Array, Badges]:
    """A code for each badge number within its edition. Editions without scans have no use for one."""
    rows = np.flatnonzero((numbers >= 0) & np.isin(editions, editions[known:], kind="table"))
    codes = np.full(len(numbers), MISSING, dtype=np.int32)
    codes[rows] = combine(editions[rows], numbers[rows])
    edition = editions[rows[firsts(codes[rows])]]
    holders = np.bincount(codes[rows[rows < known]], minlength=len(edition))
    attendance = np.bincount(editions[:known], minlength=int(editions.max(initial=0)) + 1)
    return codes, Badges(edition, np.maximum(holders, 1) / np.maximum(attendance, SMALLEST_CROWD)[edition])
