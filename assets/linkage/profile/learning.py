"""Learns the profile from the registrations: who the employers are, which contacts are shared, how common values are.

It gives tables, from which `records.py` rebuilds the portfolio in every later step. A value's text is always stored
beside its `field` and `code`, and only where some registration holds that code: erasure relies on both.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at, combine, distinct, firsts, unpack
from badgelink.assets.linkage.arrays.columns import Tables, label
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary, encode_in_order
from badgelink.assets.linkage.profile.contacts import is_shared, own_emails
from badgelink.assets.linkage.profile.employers import Domains, Employers, resolve
from badgelink.assets.linkage.profile.frequencies import Frequencies, LocalFrequencies, holdings, told_apart
from badgelink.assets.linkage.profile.name_cuts import recut, whole_names
from badgelink.assets.linkage.profile.name_order import either_order, in_order
from badgelink.assets.linkage.profile.name_overlap import name_overlap
from badgelink.assets.linkage.profile.named_rows import NamedRows
from badgelink.assets.linkage.profile.names import Names
from badgelink.assets.linkage.profile.nicknames import learn_nicknames
from badgelink.assets.linkage.profile.placeholders import are_unnamed_seats, have_made_up_names
from badgelink.assets.linkage.profile.records import COUNTED_FIELDS, NAME_FIELDS, PERSONAL_FIELDS, PLAIN_FIELDS
from badgelink.assets.linkage.profile.spellings import Spellings


@dataclass(frozen=True)
class Portfolio:
    """The registrations, and dbt's counts of them."""

    column: Callable[[str], pa.ChunkedArray]  # one at a time, as their text is large
    order: Array  # of the rows, namesakes together. It is set by their content, so that ties always break alike
    extras: Sequence[str]  # the columns of the extra fields
    counted: Mapping[str, pa.Table]  # for surname and company: (text, people)


def learn_profile(portfolio: Portfolio, workers: Executor) -> Tables:
    """Whatever does not wait on something else is handed to the workers."""
    order, counted = portfolio.order, (*COUNTED_FIELDS, *portfolio.extras)

    def read(*fields: str) -> tuple[Array, Vocabulary]:
        """Several fields share one vocabulary, and their codes alternate."""
        text = pa.chunked_array([chunk for field in fields for chunk in portfolio.column(field).chunks], pa.string())
        return encode_in_order(text, np.add.outer(order, np.arange(len(fields), dtype=np.int32) * len(order)).ravel())

    naming = workers.submit(read, *NAME_FIELDS)
    encoding = {field: workers.submit(read, field) for field in ("company", "domain", *PLAIN_FIELDS, *counted)}
    typed, name_texts = naming.result()
    respelt, spellings = Spellings.of(name_texts)
    given, surname = at(respelt, typed[0::2]), at(respelt, typed[1::2])
    mailbox, mailboxes = encoding["mailbox"].result()
    given, surname = recut(given, surname, mailbox, spellings, mailboxes, whole_names(given, surname))
    company, *contacts = (encoding[field].result()[0] for field in ("company", "mailbox", "domain", "phone"))
    persons = told_apart(either_order(given, surname), company, contacts)
    employer, employers, domains = resolve(
        *encoding["company"].result(), *encoding["domain"].result(), persons, portfolio.counted["company"]
    )
    codes = {field: pending.result()[0] for field, pending in encoding.items()}
    texts = {field: pending.result()[1] for field, pending in encoding.items()}
    # People are not known yet, so a name at one employer, or else at one postcode, stands in for a person.
    employer_count = len(employers.frequencies.people)
    stand_ins = combine(persons, np.where(employer >= 0, employer, employer_count + codes["postcode"] + 1))

    def count(field: str) -> tuple[Array, pa.Table | None]:
        holders, values = holdings(stand_ins, codes[field])
        people = np.bincount(values, minlength=len(texts[field]))
        if field in PERSONAL_FIELDS:
            return people, None
        local = LocalFrequencies.count(employer[firsts(stand_ins)], holders, values, employer_count)
        return people, _colleague_counts(field, local)

    counting = {field: workers.submit(count, field) for field in counted}
    domain = at(domains.respelt, codes["domain"])
    email = np.where(mailbox >= 0, combine(mailbox, domain), MISSING)

    whole = np.where((given >= 0) & (surname >= 0), (given, surname), MISSING)
    as_typed = (Frequencies.count(stand_ins, part, len(spellings)).people for part in whole)
    given, surname = in_order(given, surname, email, len(order), *as_typed)
    givens = Names(spellings, Frequencies.count(stand_ins, given, len(spellings)), is_given=True)
    people = np.bincount(respelt, name_texts.totals(portfolio.counted["surname"]), len(spellings)).astype(np.int64)
    surnames = Names(spellings, Frequencies(people), is_given=False)
    overlap = workers.submit(name_overlap, given, surname, codes["country"], stand_ins, givens, surnames)
    named = NamedRows(given, surname, codes["suffix"], mailbox, givens, surnames, texts["mailbox"])
    learning = workers.submit(learn_nicknames, named, email)
    is_blank = portfolio.column("is_blank").to_numpy().take(order)
    is_seat = are_unnamed_seats(named, is_blank, email, codes["edition"], is_contact=codes["show"] < 0)
    is_placeholder = have_made_up_names(named, stand_ins) | is_seat
    givens = replace(givens, learnt_variants=learning.result())

    real_given, real_surname = np.where(is_placeholder, MISSING, (given, surname))
    named = replace(named, given=real_given, surname=real_surname, givens=givens)
    switchboards = workers.submit(is_shared, named, codes["phone"], codes["edition"], np.arange(len(order)))
    work_domain = np.where(at(domains.is_public, domain, True), MISSING, domain)
    has_own_email = own_emails(named, email, work_domain, codes["edition"])
    has_own_phone = ~at(switchboards.result(), codes["phone"], True)
    rows = {
        "registration_key": portfolio.column("key").to_numpy().take(order),
        "position": np.arange(len(order), dtype=np.int32),
        "day": portfolio.column("day").to_numpy().take(order),
        **{"given": given, "surname": surname, "employer": employer, "email": email, **codes},
        **{"is_placeholder": is_placeholder, "has_own_email": has_own_email},
        **{f"{name}_overlap": bits for name, bits in vars(overlap.result()).items()},
    }

    def addresses(some: Array) -> pa.Array:
        return pc.binary_join_element_wise(
            texts["mailbox"].texts.take(mailbox[some]), domains.texts.texts.take(domain[some]), "@"
        )

    values = [_values(field, texts[field], codes[field]) for field in PLAIN_FIELDS]
    values += [_values(field, texts[field], codes[field], counting[field].result()[0]) for field in counted]
    values += [
        _values(part, spellings.texts, rows[part], names.frequencies.people)
        for part, names in zip(NAME_FIELDS, (givens, surnames), strict=True)
    ]
    shared = [
        _shared("email", email, has_own_email, addresses),
        _shared("phone", codes["phone"], has_own_phone, lambda some: texts["phone"].texts.take(codes["phone"][some])),
    ]
    return {
        "registration_codes": pa.table(rows),
        "field_values": pa.concat_tables(values),
        "colleague_counts": pa.concat_tables(
            counting[field].result()[1] for field in counted if field not in PERSONAL_FIELDS
        ),
        "employers": _employers(employers, domains),
        "shared_contacts": pa.concat_tables(shared),
        "name_variants": _name_variants(givens, rows),
    }


def _of_field(field: str, codes: Array, **columns: Array | pa.Array) -> pa.Table:
    return pa.table({"field": label(field, len(codes)), "code": codes.astype(np.int32, copy=False), **columns})


def _values(field: str, texts: Vocabulary, codes: Array, people: Array | None = None) -> pa.Table:
    held = np.flatnonzero(np.bincount(codes + 1)[1:])
    counts = pa.nulls(len(held), pa.int32()) if people is None else people[held].astype(np.int32)
    return _of_field(field, held, value=texts.texts.take(held), people=counts)


def _colleague_counts(field: str, local: LocalFrequencies) -> pa.Table:
    employer, code = unpack(local.keys)
    return _of_field(
        field, code, employer=employer, people=local.people, colleagues=local.totals[employer].astype(np.int32)
    )


def _employers(employers: Employers, domains: Domains) -> pa.Table:
    def part(field: str, texts: Vocabulary, employer: Array, **more: Array | pa.Array) -> pa.Table:
        staff = pa.array(at(employers.frequencies.people, employer), mask=employer < 0)
        employer = pa.array(employer.astype(np.int32), mask=employer < 0)
        return _of_field(
            field, np.arange(len(texts)), value=texts.texts, employer=employer, employer_people=staff, **more
        )

    meant = pa.array(domains.respelt, mask=domains.respelt == np.arange(len(domains.texts)))
    by_name = part(
        "company", employers.companies, employers.of_company, people=employers.company_people.astype(np.int32)
    )
    by_domain = part("domain", domains.texts, domains.employers, meant_code=meant)
    return pa.concat_tables([by_name, by_domain], promote_options="default")


def _shared(field: str, contacts: Array, is_own: Array, texts_of_rows: Callable[[Array], pa.Array]) -> pa.Table:
    """The contacts that some registration gives and does not own."""
    borrowing = np.flatnonzero((contacts >= 0) & ~is_own)
    codes, first = np.unique(contacts[borrowing], return_index=True)
    uses, has_owner = np.bincount(contacts + 1)[codes + 1], np.isin(codes, contacts[is_own])
    return _of_field(field, codes, value=texts_of_rows(borrowing[first]), registrations=uses, has_owner=has_owner)


def _name_variants(givens: Names, rows: Mapping[str, Array]) -> pa.Table:
    texts = givens.spellings.texts.texts

    def table(field: str, kind: str, names: Array, variants: Array) -> pa.Table:
        variant = {"variant_code": variants, "variant": texts.take(variants), "kind": label(kind, len(names))}
        return _of_field(field, names, value=texts.take(names), **variant)

    tables = [table("given", "nickname", *unpack(givens.learnt_variants))]
    for field in NAME_FIELDS:
        held = distinct(rows[field][rows[field] >= 0])
        which, parts = givens.spellings.parts.gather(held)
        tables.append(table(field, "part", held[which], parts))
    return pa.concat_tables(tables)
