"""From what the organiser asks for to a change that can be stored, or to the reason why it makes no sense."""

from collections.abc import Sequence

import pyarrow as pa
from duckdb import DuckDBPyConnection

from badgelink.app.corrections.companies import Company, company_named, labels_by_text, own_label, signatures_of
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary
from badgelink.assets.linkage.companies.correcting import parted
from badgelink.assets.normalising import normalise
from badgelink.assets.store.corrections import Change
from badgelink.assets.store.database import open_store
from badgelink.assets.store.erased.hashes import define_clues
from badgelink.assets.store.erased.mentions import erased_among
from badgelink.assets.store.erasures import recall_erased
from badgelink.assets.text import plain, printable
from badgelink.assets.warehouse import Warehouse

FIELDS = {"email": "email", "employer": "company", "title": "job_title"}  # as users say it, and in `people`
LONGEST_VALUE = 200

_OWNER = """
select min(person_id) from registrations join registration_people using (registration_key)
where email_key = ? and has_own_email having not bool_or(person_id = ?)
"""


def joining(db: DuckDBPyConnection, companies: Sequence[Company]) -> Change:
    """These companies are one."""
    different = list({each.company_id: each for each in companies}.values())
    if len(different) < 2:
        raise BadgelinkError("Those are one company already. Name two different ones.")
    return Change("join", tuple(_label(db, each) for each in different))


def parting(db: DuckDBPyConnection, company: Company, texts: Sequence[str]) -> Change:
    """These spellings and domains of a company are together another company."""
    known = {plain(text): label for text, label in labels_by_text(db, company).items()}
    if unknown := [text for text in texts if plain(text.strip()) not in known]:
        raise BadgelinkError(f"'{printable(unknown[0])}' is no spelling or domain of {printable(company.name)}.")
    labels = list(dict.fromkeys(known[plain(text.strip())] for text in texts))
    if not labels:
        raise BadgelinkError("Choose the spellings or domains that belong to another company.")
    signatures = signatures_of(db, [company])
    own = [each for each in signatures if each.company == company.company_id]
    leaving = parted(own, labels)
    if not any(each.name for each in own if each not in leaving):
        raise BadgelinkError(
            f"That would leave nothing of {printable(company.name)}. Spellings that differ only in case, punctuation "
            "or legal form go together. To move one person, pin their employer."
        )
    return Change("part", (own_label(company, signatures, without=leaving) or "", *labels))


def pinning(warehouse: Warehouse, db: DuckDBPyConnection, person_id: str, field: str, value: str) -> Change:
    """A person has this value, whatever their registrations say. `field` is a key of `FIELDS`.

    An employer is a known company's id, spelling or domain, or else the name of a new one.
    """
    value = " ".join(printable(value).split())
    if not 0 < len(value) <= LONGEST_VALUE:
        raise BadgelinkError(f"The {field} must have from 1 to {LONGEST_VALUE} characters.")
    labels: tuple[str, ...] = ()
    if field == "email":
        value = _own_address(warehouse, db, person_id, value)
    elif field == "employer" and (company := company_named(db, value)):
        value, labels = company.name, (_label(db, company),)
    elif field == "employer" and (label := _label_of_name(value)):  # "Retired" has none
        labels = (label,)
    return Change("pin", labels, person_id, FIELDS[field], value)


def _own_address(warehouse: Warehouse, db: DuckDBPyConnection, person_id: str, typed: str) -> str:
    [row] = normalise(pa.table({"email": [typed]})).to_pylist()
    if not row["email_key"]:
        raise BadgelinkError("That is no email address.")
    for (owner,) in db.execute(_OWNER, [row["email_key"], person_id]).fetchall():
        raise BadgelinkError(f"That address is {owner}'s. If they are one person, say so with `badgelink decide same`.")
    with open_store(warehouse) as store:
        erased = recall_erased(store)
    # Somebody erased may have registered again with their address.
    if erased and not db.execute("from registrations where email_key = ? limit 1", [row["email_key"]]).fetchall():
        define_clues(db, erased.salt)
        if erased_among(db, erased, [typed]):
            raise BadgelinkError("That address was erased on request, and is kept out.")
    return str(row["email"])


def _label(db: DuckDBPyConnection, company: Company) -> str:
    signatures = signatures_of(db, [company])
    # A company that only a pin names has no signatures.
    if label := own_label(company, signatures) if signatures else _label_of_name(company.name):
        return label
    raise BadgelinkError(f"{company.company_id} shares all its names and domains with larger companies.")


def _label_of_name(name: str) -> str | None:
    key = normalise(pa.table({"company": [name]}))["company_key"].drop_null().combine_chunks()
    return next(iter(Vocabulary(key).transliterated()[1].texts.to_pylist()), None)
