"""The published companies: finding them, and the labels by which a correction knows them again."""

from collections.abc import Collection
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.companies.correcting import Signature, holder_of
from badgelink.assets.linkage.companies.signatures import WORK_DOMAINS
from badgelink.assets.text import plain, plain_sql, printable

MOST_FOUND = 30

_TEXT = plain_sql("$text")
_HAS_ID = "upper($text) = company_id or upper($text) in former_ids"
_IS_NAMED = f"{_TEXT} in list_transform(spellings || domains, lambda each: {plain_sql('each')})"
_IS_LIKE = f"contains({plain_sql('array_to_string(spellings || domains, chr(10))')}, {_TEXT})"

_COMPANIES = f"""
with found as materialized (from companies where {{condition}}),
staff as (select company_id, count(*) as people from people semi join found using (company_id) group by company_id)
select company_id, name, spellings, domains, coalesce(people, 0) from found left join staff using (company_id)
order by {_IS_NAMED} desc, 5 desc, name, company_id limit {MOST_FOUND}
"""

# As the run saw them: a domain that a company does not list was an agency's, or a former employer's.
_SIGNATURES = f"""
with work_domains as ({WORK_DOMAINS}),
counted as (
    select company_id, company, domain, count(*) as registrations
    from registration_codes join registration_companies using (registration_key) group by all
),
signatures as materialized (
    select names.value as name, if(work_domains.domain in domains, work_domains.domain, null) as domain,
        registrations, company_id
    from counted join companies using (company_id)
    left join (from employers where field = 'company') names on names.code = counted.company
    left join work_domains on work_domains.code = counted.domain
),
labels as (
    select unnest($labels::varchar[]) as label
    union select unnest([name, domain]) from signatures where company_id in (select unnest($ids::varchar[]))
)
select 0, * from signatures where name in (from labels) or domain in (from labels) order by all
"""

_LABELS_OF_SPELLINGS = """
select distinct registrations.company, value
from registrations join registration_companies using (registration_key) join registration_codes using (registration_key)
join employers on field = 'company' and code = registration_codes.company
where company_id = ?
"""


@dataclass(frozen=True)
class Company:
    company_id: str
    name: str
    spellings: list[str]
    domains: list[str]
    people: int  # who work there now


def search(db: DuckDBPyConnection, text: str) -> list[Company]:
    """Those with this id, or with the text in a spelling or a domain. Exact names come first, and then the largest."""
    return _companies(db, f"{_HAS_ID} or {_IS_LIKE}", text)


def company_named(db: DuckDBPyConnection, text: str) -> Company | None:
    """The company with this id, spelling or domain, whatever its case and accents. Several are an error."""
    found = _companies(db, f"{_HAS_ID} or {_IS_NAMED}", text)
    found = [each for each in found if plain(each.name) == plain(text.strip())] or found
    if found[1:]:
        choices = [f"{each.company_id}  {printable(each.name)}  {' '.join(each.domains[:2])}" for each in found]
        raise BadgelinkError("\n  ".join(["Several companies go by that. Give the id of one:", *choices]))
    return found[0] if found else None


def require_company(db: DuckDBPyConnection, text: str) -> Company:
    if company := company_named(db, text):
        return company
    raise BadgelinkError(
        f"No company has the id, name or domain '{printable(text)}'. `badgelink correct find TEXT` looks for one."
    )


def signatures_of(
    db: DuckDBPyConnection, companies: Collection[Company] = (), labels: Collection[str] = ()
) -> list[Signature]:
    """Every signature that has one of these labels, or any label of these companies. Its `company` is the id."""
    wanted = {"ids": [each.company_id for each in companies], "labels": list(labels)}
    return [Signature(*row) for row in db.execute(_SIGNATURES, wanted).fetchall()]


def own_label(company: Company, signatures: list[Signature], without: Collection[Signature] = ()) -> str | None:
    """The domain, or else the name, that stands best for a company, leaving some of its signatures aside."""
    own = [each for each in signatures if each.company == company.company_id and each not in without]
    own.sort(key=lambda each: -each.people)
    taken = {label for each in without for label in (each.name, each.domain)}
    labels = [label for label in [each.domain for each in own] + [each.name for each in own] if label]
    labels.sort(key=taken.__contains__)
    return next((label for label in labels if holder_of(label, signatures) == company.company_id), None)


def labels_by_text(db: DuckDBPyConnection, company: Company) -> dict[str, str]:
    """The label of each of a company's spellings and domains."""
    spellings = dict(db.execute(_LABELS_OF_SPELLINGS, [company.company_id]).fetchall())
    return spellings | {domain: domain for domain in company.domains}


def _companies(db: DuckDBPyConnection, condition: str, text: str) -> list[Company]:
    rows = db.execute(_COMPANIES.replace("{condition}", condition), {"text": text.strip()}).fetchall()
    return [Company(*row) for row in rows]
