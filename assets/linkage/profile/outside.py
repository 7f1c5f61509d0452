"""Rows from outside the registrations, such as scans, coded against the stored profile.

They teach the profile nothing: a value that no registration holds gets a new code and is counted for nobody. So a
row reads the same whichever other rows come with it.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at, combine, distinct, firsts, holding, pack
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary, encode_in_order
from badgelink.assets.linkage.profile.contacts import ROLE_MAILBOXES
from badgelink.assets.linkage.profile.employers import Domains, Employers, is_webmail
from badgelink.assets.linkage.profile.frequencies import Frequencies
from badgelink.assets.linkage.profile.name_cuts import recut
from badgelink.assets.linkage.profile.name_order import in_order
from badgelink.assets.linkage.profile.named_rows import NamedRows
from badgelink.assets.linkage.profile.names import Names
from badgelink.assets.linkage.profile.records import NAME_FIELDS, Records
from badgelink.assets.linkage.profile.spellings import Spellings


def with_outside(records: Records, outside: pa.Table) -> Records:
    """The records with these rows after the registrations. `outside` has a key, and text under the profile's names."""
    return after(records.rows, coded_outside(records, outside))


def after(known: Mapping[str, Array], outside: Records) -> Records:
    """The outside rows, after these columns of registrations."""
    rows = {name: np.append(column, outside.rows[name]) for name, column in known.items()}
    return replace(outside, rows=rows, registrations=len(known["registration_key"]))


def coded_outside(records: Records, outside: pa.Table) -> Records:
    """These rows alone, with the profile widened by their new values.

    A part of the profile that gains nothing is the same object as before, and so keeps all that it has worked out.
    """
    new, texts = {"registration_key": outside["key"].to_numpy()}, dict(records.texts)
    if "day" in outside.column_names:
        new["day"] = outside["day"].to_numpy()
    for field in texts.keys() & outside.column_names:
        new[field], texts[field] = _coded(outside[field], texts[field])
    employers, domains = _add_employers(records, outside, new)
    new["email"] = _emails(records, new["mailbox"], at(domains.respelt, new["domain"]))
    names = _add_names(records, outside, new, texts["mailbox"])
    new["has_own_email"] = _has_own_email(records, new, names, texts["mailbox"])

    def column(name: str, known: Array) -> Array:
        nothing = np.full(len(outside), MISSING if known.dtype.kind == "i" else 0)
        return new.get(name, nothing).astype(known.dtype)

    employer_count = len(employers.frequencies.people)
    local = records.local
    if employers is not records.employers:
        local = {field: replace(each, totals=_padded(each.totals, employer_count)) for field, each in local.items()}
    return replace(
        records,
        rows={name: column(name, known) for name, known in records.rows.items()},
        registrations=0,
        texts=texts,
        frequencies={field: _widened(each, len(texts[field])) for field, each in records.frequencies.items()},
        local=local,
        names=names,
        employers=employers,
        domains=domains,
    )


def _coded(column: pa.ChunkedArray, known: Vocabulary) -> tuple[Array, Vocabulary]:
    codes, texts = encode_in_order(column, np.arange(len(column)))
    among_known, known = known.extended(texts)
    return at(among_known, codes), known


def _add_employers(records: Records, outside: pa.Table, new: dict[str, Array]) -> tuple[Employers, Domains]:
    """A known work domain names the employer, or else the company does. One that nobody registered from is new."""
    known, first_new = records.employers, len(records.employers.frequencies.people)
    new["company"], companies = _coded(outside["company"], known.companies)
    of_company = np.append(known.of_company, first_new + np.arange(len(companies) - len(known.companies)))
    if companies is not known.companies:
        joined, _ = companies.rewritten(" ")
        of_company = np.append(known.of_company, of_company[firsts(joined)][joined[len(known.companies) :]])

    new["domain"], texts = _coded(outside["domain"], records.domains.texts)
    unseen = np.arange(len(records.domains.texts), len(texts), dtype=np.int32)
    first_new += len(companies) - len(known.companies)
    of_unseen = np.where(is_webmail(texts.texts.take(unseen)), MISSING, first_new + np.arange(len(unseen)))
    domains = Domains(
        texts, np.append(records.domains.respelt, unseen), np.append(records.domains.employers, of_unseen)
    )

    by_domain, by_company = at(domains.employers, new["domain"]), at(of_company, new["company"])
    is_telling = (by_domain >= 0) & ((by_domain < first_new) | (by_company < 0))
    new["employer"] = np.where(is_telling, by_domain, by_company)
    if companies is known.companies and not len(unseen):
        return known, records.domains
    frequencies = _widened(known.frequencies, first_new + len(unseen))
    return Employers(of_company, frequencies, companies, _padded(known.company_people, len(companies))), domains


def _emails(records: Records, mailbox: Array, domain: Array) -> Array:
    """Each address's code among the registrations' addresses, or a new one."""
    mailboxes, domains = records.mailbox_of_email, records.domain_of_email
    near = holding(mailboxes, mailbox)
    address = combine(np.append(mailboxes[near], mailbox), np.append(domains[near], domain))
    codes = np.append(near, len(mailboxes) + np.arange(len(mailbox)))[firsts(address)][address[len(near) :]]
    return np.where(mailbox >= 0, codes, MISSING)


def _add_names(records: Records, outside: pa.Table, new: dict[str, Array], mailboxes: Vocabulary) -> dict[str, Names]:
    both = pa.chunked_array([chunk for part in NAME_FIELDS for chunk in outside[part].chunks], pa.string())
    typed, typed_texts = encode_in_order(both, np.arange(len(both)))
    respelt, own = Spellings.of(typed_texts)
    known = records.names["given"].spellings
    among_known, texts = known.texts.extended(own.texts)
    doubles, parts = np.concatenate([known.parts.entries, among_known[np.array(own.parts.entries)]], axis=1)
    spellings, names = Spellings(texts, Pool.of(doubles, parts, len(texts))), dict(records.names)
    if texts is known.texts and np.array_equal(spellings.parts.values, known.parts.values):
        spellings = known
    else:
        names = {
            part: replace(each, spellings=spellings, frequencies=_widened(each.frequencies, len(texts)))
            for part, each in names.items()
        }

    # Which way round a name goes is decided beside the registrations that share its two parts or its address.
    rows, spelt = records.rows, at(among_known[respelt], typed)
    given, surname = np.split(spelt, 2)
    spelt = np.concatenate(recut(given, surname, new["mailbox"], spellings, mailboxes, records.whole_names))
    is_namesake = np.isin(rows["given"], spelt) & np.isin(rows["surname"], spelt)
    near = distinct(np.append(np.flatnonzero(is_namesake), holding(rows["email"], new["email"])))
    columns = zip((*NAME_FIELDS, "email"), (*np.split(spelt, 2), new["email"]), strict=True)
    given, surname, email = (np.append(rows[name][near], codes) for name, codes in columns)
    turned = in_order(given, surname, email, len(near), *(names[part].frequencies.people for part in NAME_FIELDS))
    new["given"], new["surname"] = (part[len(near) :] for part in turned)
    placeholders = pack(*(rows[part][rows["is_placeholder"] & (rows["surname"] >= 0)] for part in NAME_FIELDS))
    new["is_placeholder"] = np.isin(pack(new["given"], new["surname"]), placeholders)
    if "is_blank" in outside.column_names:  # "Guest" in a list is a seat, booked under somebody else's address
        new["is_placeholder"] |= (new["given"] < 0) & (new["surname"] < 0) & ~outside["is_blank"].to_numpy()
    return names


def _has_own_email(
    records: Records, new: Mapping[str, Array], names: Mapping[str, Names], mailboxes: Vocabulary
) -> Array:
    """A shared address is the row's own only if it has an owner, and is spelt from this row's name."""
    email, shared = new["email"], records.shared["email"]
    named = NamedRows(
        new["given"], new["surname"], new["suffix"], new["mailbox"], names["given"], names["surname"], mailboxes
    )
    is_owner = np.isin(email, shared["code"][shared["has_owner"]])
    is_owner &= named.spell(np.arange(len(email)))
    is_own = (email >= 0) & (is_owner | ~np.isin(email, shared["code"]))
    is_own[is_own] = ~Vocabulary(mailboxes.texts.take(new["mailbox"][is_own])).matching(ROLE_MAILBOXES)
    return is_own


def _widened(frequencies: Frequencies, size: int) -> Frequencies:
    return Frequencies(_padded(frequencies.people, size)) if size > len(frequencies.people) else frequencies


def _padded(counts: Array, size: int) -> Array:
    return np.pad(counts, (0, max(size - len(counts), 0)))
