"""The portfolio as the linker sees it, rebuilt from the stored profile that `learning.py` makes.

Every value is a number, its *code*, so that whole columns can be compared at once. MISSING stands for no value.
To add something to the profile, write a column in `learning.py`, declare it in `schemas/profiles.py`, read it here,
and give it to scans in `outside.py`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import MISSING, Array, at, distinct, pack, unordered
from badgelink.assets.linkage.arrays.columns import Read, arrays, in_order_of, scattered
from badgelink.assets.linkage.arrays.keys import KeyIndex
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary
from badgelink.assets.linkage.profile.employers import Domains, Employers
from badgelink.assets.linkage.profile.frequencies import Frequencies, LocalFrequencies
from badgelink.assets.linkage.profile.name_cuts import whole_names
from badgelink.assets.linkage.profile.name_overlap import NameOverlap
from badgelink.assets.linkage.profile.names import Names
from badgelink.assets.linkage.profile.spellings import Spellings

PROFILE = ("registration_codes", "field_values", "colleague_counts", "employers", "shared_contacts", "name_variants")
NAME_FIELDS = ("given", "surname")  # numbered together, as a name may be typed in either box
COUNTED_FIELDS = ("middle", "title", "function", "postcode", "city", "country", "attendee_type")
PLAIN_FIELDS = ("suffix", "nickname", "mailbox", "phone", "show", "edition")  # their frequencies play no part
PERSONAL_FIELDS = ("middle", "attendee_type")  # no commoner at one employer than anywhere else


class StaleTableError(Exception):
    """A stored table names a registration that the profile does not hold."""


@dataclass(frozen=True)
class Extra:
    """A field named under [extra] in the settings."""

    column: str
    heading: str
    kind: str


@dataclass(frozen=True)
class Badges:
    """For each badge code: its edition, and the share of that edition's registrations that carry it."""

    editions: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int32))
    shares: Array = field(default_factory=lambda: np.zeros(0))


@dataclass(frozen=True)
class Records:
    """Rows are the registrations, with namesakes side by side, and then any rows from outside, such as scans."""

    rows: Mapping[str, Array]  # the columns of registration_codes
    registrations: int
    texts: Mapping[str, Vocabulary]
    frequencies: Mapping[str, Frequencies]
    local: Mapping[str, LocalFrequencies]
    names: Mapping[str, Names]
    employers: Employers
    domains: Domains
    shared: Mapping[str, Mapping[str, Array]]  # for email and phone, their columns of shared_contacts
    extras: Sequence[Extra] = ()
    badges: Badges = field(default_factory=Badges)

    @property
    def keys(self) -> Array:
        return self.rows["registration_key"]

    @property
    def days(self) -> Array:
        return self.rows["day"]

    @cached_property
    def codes(self) -> dict[str, Array]:
        """The rows as they are compared: without placeholder names, and with only a person's own contacts."""
        rows = self.rows
        is_webmail = at(self.domains.is_public, rows["domain"], False)
        return {
            **rows,
            **{part: np.where(rows["is_placeholder"], MISSING, rows[part]) for part in NAME_FIELDS},
            "nickname": at(
                self.names["given"].spellings.texts.codes_of(self.texts["nickname"].texts), rows["nickname"]
            ),
            "edition": np.where(rows["show"] >= 0, rows["edition"], MISSING),  # a list of contacts is none
            "own_email": np.where(rows["has_own_email"], rows["email"], MISSING),
            "any_webmail": np.where(is_webmail, rows["email"], MISSING),
            "work_email": np.where(rows["has_own_email"] & ~is_webmail, rows["email"], MISSING),
            "webmail": np.where(rows["has_own_email"] & is_webmail, rows["email"], MISSING),
            "phone": np.where(np.isin(rows["phone"], self.shared["phone"]["code"]), MISSING, rows["phone"]),
        }

    @cached_property
    def is_named(self) -> Array:
        return (self.codes["given"] >= 0) | (self.codes["surname"] >= 0)

    @property
    def is_linkable(self) -> Array:
        """A row needs a name, or an address of its own."""
        return self.is_named | (self.rows["has_own_email"] & ~self.rows["is_placeholder"])

    @property
    def overlap(self) -> NameOverlap:
        return NameOverlap(*(self.rows[f"{part.name}_overlap"] for part in fields(NameOverlap)))

    @property
    def filings(self) -> Mapping[str, Pool]:
        """For each given name and surname, the names that blocking files it under."""
        return {part: names.blocking_keys for part, names in self.names.items()}

    @cached_property
    def whole_names(self) -> Array:
        return whole_names(self.rows["given"], self.rows["surname"])

    @cached_property
    def middle_surnames(self) -> Pool:
        """For each double first name, the words of it that others have only as a surname."""
        givens, surnames = self.names["given"], self.names["surname"]
        double, word = givens.spellings.parts.entries
        is_surname = (surnames.frequencies.people > 0) & (givens.frequencies.people == 0) & ~givens.is_ordinary
        return Pool.of(double[is_surname[word]], word[is_surname[word]], len(givens.spellings))

    @cached_property
    def mailbox_of_email(self) -> Array:
        return self._of_email(self.rows["mailbox"])

    @cached_property
    def domain_of_email(self) -> Array:
        return self._of_email(at(self.domains.respelt, self.rows["domain"]))

    def find(self, *columns: pa.ChunkedArray) -> list[Array]:
        """The row of each key in these columns, or MISSING."""
        return [self._index.find(each.to_numpy()) if len(each) else np.zeros(0, dtype=np.int32) for each in columns]

    def rows_of(self, *columns: pa.ChunkedArray) -> list[Array]:
        """As `find`, for a table that an earlier step made from this profile, and whose keys must all be there."""
        found = self.find(*columns)
        if any((rows == MISSING).any() for rows in found):
            raise StaleTableError
        return found

    @cached_property
    def _index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    def _of_email(self, part: Array) -> Array:
        email = self.rows["email"]
        return scattered(email, part, _size(email) + 1)[:-1]  # rows with no email land on the spare last place


def load_records(read: Read) -> Records:
    """An erasure takes rows out of the profile's tables, so their codes may have gaps."""
    rows = arrays(in_order_of("position", read("registration_codes")))
    counted = [name for name in rows if name in COUNTED_FIELDS or name.startswith("extra_")]
    values = {name: read("field_values", field=name) for name in (*counted, *PLAIN_FIELDS, *NAME_FIELDS)}
    texts = {name: _vocabulary([values[name]], rows[name]) for name in (*counted, *PLAIN_FIELDS)}
    employers, domains = _employers(read, rows)
    employer_count = len(employers.frequencies.people)
    return Records(
        rows=rows,
        registrations=len(rows["position"]),
        texts=texts,
        frequencies={name: Frequencies(_by_code(values[name], "people", len(texts[name]))) for name in counted},
        local={name: _local(read, name, employer_count) for name in counted if name not in PERSONAL_FIELDS},
        names=_names(read, rows, values),
        employers=employers,
        domains=domains,
        shared={kind: arrays(read("shared_contacts", "code", "has_owner", field=kind)) for kind in ("email", "phone")},
    )


def _names(read: Read, rows: Mapping[str, Array], values: Mapping[str, pa.Table]) -> dict[str, Names]:
    variants = read("name_variants")
    parts, nicknames = (variants.filter(pc.field("kind") == kind) for kind in ("part", "nickname"))
    part_values = parts.select(["variant_code", "variant"]).rename_columns(["code", "value"])
    texts = _vocabulary([values["given"], values["surname"], part_values], np.append(rows["given"], rows["surname"]))
    spellings = Spellings(texts, Pool.of(parts["code"].to_numpy(), parts["variant_code"].to_numpy(), len(texts)))
    given, surname = (Frequencies(_by_code(values[part], "people", len(texts))) for part in NAME_FIELDS)
    learnt = distinct(unordered(nicknames["code"].to_numpy(), nicknames["variant_code"].to_numpy()))
    return {
        "given": Names(spellings, given, is_given=True, learnt_variants=learnt),
        "surname": Names(spellings, surname, is_given=False),
    }


def _employers(read: Read, rows: Mapping[str, Array]) -> tuple[Employers, Domains]:
    by_name, by_domain = (read("employers", field=name) for name in ("company", "domain"))
    companies, domains = _vocabulary([by_name], rows["company"]), _vocabulary([by_domain], rows["domain"])
    both = arrays(pa.concat_tables([by_name, by_domain]).select(["employer", "employer_people"]).drop_null())
    people = scattered(both["employer"], both["employer_people"], _size(both["employer"], rows["employer"]))
    of_company, company_people = (_by_code(by_name, name, len(companies)) for name in ("employer", "people"))
    of_domain = _by_code(by_domain, "employer", len(domains), MISSING)
    meant = _by_code(by_domain, "meant_code", len(domains), MISSING)
    return (
        Employers(of_company, Frequencies(people), companies, company_people),
        Domains(domains, np.where(meant >= 0, meant, np.arange(len(domains), dtype=np.int32)), of_domain),
    )


def _local(read: Read, name: str, employer_count: int) -> LocalFrequencies:
    counts = arrays(read("colleague_counts", "employer", "code", "people", "colleagues", field=name))
    keys = pack(counts["employer"], counts["code"])
    order = np.argsort(keys, kind="stable")
    totals = scattered(counts["employer"], counts["colleagues"], max(employer_count, _size(counts["employer"])))
    return LocalFrequencies(keys[order], counts["people"][order], totals)


def _vocabulary(tables: Sequence[pa.Table], used: Array) -> Vocabulary:
    """The texts that these tables give for their codes. A code that is `used` and has no text gets an empty one."""
    values = pa.concat_tables(table.select(["code", "value"]) for table in tables)
    codes, texts = values["code"].to_numpy(), values["value"].combine_chunks()
    size = _size(codes, used)
    if np.array_equal(codes, np.arange(size)):
        return Vocabulary(texts)
    places = scattered(codes, np.arange(len(codes)), size, len(codes))
    return Vocabulary(pa.concat_arrays([texts, pa.array([""])]).take(places))


def _by_code(table: pa.Table, column: str, size: int, otherwise: int = 0) -> Array:
    return scattered(table["code"].to_numpy(), table[column].fill_null(otherwise).to_numpy(), size, otherwise)


def _size(*codes: Array) -> int:
    return max(int(each.max(initial=MISSING)) for each in codes) + 1
