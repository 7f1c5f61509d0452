"""Registrations and scans as the linker sees them: a code for each value, and what the portfolio says about it."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays import MISSING, Array, at, combine, firsts
from badgelink.assets.linkage.contacts import NamedRows
from badgelink.assets.linkage.employers import Employers, resolve
from badgelink.assets.linkage.frequencies import SMALLEST_CROWD, Frequencies, LocalFrequencies
from badgelink.assets.linkage.name_order import either_order, in_order
from badgelink.assets.linkage.name_overlap import NameOverlap, name_overlap
from badgelink.assets.linkage.names import Names, read_names
from badgelink.assets.linkage.vocabulary import Vocabulary, encode

# Columns of the input table, besides `key`, `day`, `given`, `surname`, `mailbox`, `domain` and the extra fields.
COUNTED_FIELDS = ("middle", "title", "function", "postcode", "city", "country", "attendee_type")
PLAIN_FIELDS = ("company", "phone", "show", "edition", "badge")
LOCAL_FIELDS = ("title", "function", "postcode", "city", "country")


@dataclass(frozen=True)
class Extra:
    column: str
    heading: str
    kind: str


@dataclass(frozen=True)
class Portfolio:
    """What the linker is given. Rows come in an order set by their content, so that ties always break alike."""

    rows: pa.Table  # registrations, then scans
    registrations: int
    extras: Sequence[Extra]
    surname_frequencies: pa.Table  # (text, people)
    employer_frequencies: pa.Table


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
    overlap: NameOverlap
    employers: Employers
    mailbox_of_email: Array
    domain_of_email: Array
    edition_of_badge: Array
    badge_shares: Array  # of its edition's registrations, for each badge number

    @property
    def is_named(self) -> Array:
        return (self.codes["given"] >= 0) | (self.codes["surname"] >= 0)


def read_records(portfolio: Portfolio, workers: Executor) -> Records:
    rows, known = portfolio.rows, portfolio.registrations
    extras = [extra.column for extra in portfolio.extras]
    columns = {field: rows[field] for field in (*COUNTED_FIELDS, *PLAIN_FIELDS, "mailbox", "domain", *extras)}
    columns["name"] = pa.chunked_array([*_halves(rows, 0, known), *_halves(rows, known, len(rows))], pa.string())
    encoded = dict(zip(columns, workers.map(encode, columns.values()), strict=True))
    codes, texts = ({field: pair[part] for field, pair in encoded.items()} for part in (0, 1))
    given, surname, scanned_given, scanned_surname = np.split(codes.pop("name"), [known, 2 * known, known + len(rows)])
    given, surname = np.append(given, scanned_given), np.append(surname, scanned_surname)

    persons = either_order(given[:known], surname[:known])
    employers, domains = resolve(
        codes["company"], texts["company"], codes["domain"], texts["domain"], persons, portfolio.employer_frequencies
    )
    codes["employer"] = employers.of_row
    workplace = np.where(
        employers.of_row >= 0, employers.of_row, len(employers.frequencies.people) + codes["postcode"] + 1
    )
    stand_ins = np.full(len(rows), MISSING, dtype=np.int32)
    stand_ins[:known] = combine(persons, workplace[:known])

    mailbox, domain = codes.pop("mailbox"), at(domains.respelt, codes.pop("domain"))
    email = combine(mailbox, domain)
    spelt_out = firsts(email)
    email = np.where(mailbox >= 0, email, MISSING)

    given, surname = in_order(given, surname, [email], stand_ins, len(texts["name"]))
    reading = workers.submit(read_names, surname, texts["name"], stand_ins, False, portfolio.surname_frequencies)
    (given, givens), (surname, surnames) = read_names(given, texts["name"], stand_ins, True), reading.result()

    named = NamedRows(given, surname, givens, surnames)
    givens = replace(givens, learnt_variants=named.learn_nicknames(email, known))
    nameless = named.is_placeholder(stand_ins[:known], mailbox, texts["mailbox"])
    codes["given"], codes["surname"] = np.where(nameless, MISSING, given), np.where(nameless, MISSING, surname)
    named = NamedRows(codes["given"], codes["surname"], givens, surnames)
    overlap = workers.submit(name_overlap, given, surname, codes["country"], stand_ins[:known], givens, surnames)
    email = np.where(named.own_emails(email, mailbox, texts["mailbox"], known), email, MISSING)
    is_webmail = at(domains.is_public, domain, False)
    codes["work_email"], codes["webmail"] = np.where(is_webmail, MISSING, email), np.where(is_webmail, email, MISSING)
    is_switchboard = at(named.is_shared(codes["phone"], np.arange(known)), codes["phone"], False)
    codes["phone"] = np.where(is_switchboard, MISSING, codes["phone"])

    badge = combine(codes["edition"], codes["badge"])
    codes["badge"] = np.where(codes["badge"] >= 0, badge, MISSING)
    edition_of_badge = codes["edition"][firsts(badge)]
    attendance = np.maximum(np.bincount(codes["edition"][:known], minlength=len(texts["edition"])), SMALLEST_CROWD)

    def count(field: str) -> Frequencies:
        return Frequencies.count(stand_ins, codes[field], len(texts[field]))

    def count_locally(field: str) -> LocalFrequencies:
        return LocalFrequencies.count(stand_ins, employers.of_row, codes[field], len(employers.frequencies.people))

    counted, local = (*COUNTED_FIELDS, *extras), (*LOCAL_FIELDS, *extras)
    return Records(
        keys=rows["key"].to_numpy(),
        registrations=known,
        days=pc.fill_null(rows["day"], 0).to_numpy(),
        extras=portfolio.extras,
        codes=codes,
        texts=texts,
        frequencies=dict(zip(counted, workers.map(count, counted), strict=True)),
        local=dict(zip(local, workers.map(count_locally, local), strict=True)),
        names={"given": givens, "surname": surnames},
        overlap=overlap.result(),
        employers=employers,
        mailbox_of_email=mailbox[spelt_out],
        domain_of_email=domain[spelt_out],
        edition_of_badge=edition_of_badge,
        badge_shares=np.maximum(np.bincount(badge[:known], minlength=len(edition_of_badge)), 1)
        / attendance[edition_of_badge],
    )


def _halves(rows: pa.Table, start: int, stop: int) -> list[pa.Array]:
    return [rows[part][start:stop].combine_chunks().cast(pa.string()) for part in ("given", "surname")]
