"""The companies that people work for, with ids that last, and what the organiser has corrected."""

from duckdb import DuckDBPyConnection

from badgelink.assets.linkage.arrays.columns import Tables
from badgelink.assets.linkage.companies.correcting import correct
from badgelink.assets.linkage.companies.describing import describe_companies
from badgelink.assets.linkage.companies.joining import join_companies
from badgelink.assets.linkage.companies.pinning import place_pins
from badgelink.assets.linkage.companies.signatures import find_signatures
from badgelink.assets.normalising import macro_sql
from badgelink.assets.schemas import companies as models
from badgelink.assets.store.corrections import pins_among, standing_corrections
from badgelink.assets.store.identity.company_ids import assign_company_ids
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.steps import table_asset
from badgelink.assets.working.work import Work

_TABLES = {
    "companies": """
        select company_id, name, spellings, domains, former_ids from described join company_ids using (company)""",
    "registration_companies": "select registration_key, company_id from placed join company_ids using (company)",
    "pins": """
        with employed as (
            select person_id, company_id
            from pinned_employers join signatures using (signature) join company_ids using (company)
        )
        select person_id,
            any_value(value) filter (field = 'email') as pinned_email,
            any_value(value) filter (field = 'company') as pinned_company,
            any_value(company_id) as pinned_company_id,
            any_value(value) filter (field = 'job_title') as pinned_job_title
        from standing_pins left join employed using (person_id) group by person_id""",
}


@table_asset(
    models.Companies,
    models.RegistrationCompanies,
    models.Pins,
    parents=[
        *("registrations", "registration_codes", "employers", "words", "countries"),
        *("clusters", "registration_people", "person_redirects"),
    ],
    group="people",
    uses=["corrections"],
)
def companies(work: Work) -> Tables:
    """Joins the linker's employers into companies, applies the organiser's corrections, and gives ids that last."""
    return find_companies(work.warehouse, work.db)


def find_companies(warehouse: Warehouse, tables: DuckDBPyConnection) -> Tables:
    """The rows of the three assets, from a database that has their parents."""
    corrections = standing_corrections(warehouse)
    with tables.cursor() as db:  # its temporary tables go when it closes
        db.execute(f"create temp macro fold(text) as {macro_sql('fold', 'text')}")
        find_signatures(db)
        join_companies(db)
        place_pins(db, pins_among(corrections))
        correct(db, [(each.change.kind, each.change.labels) for each in corrections if each.change.kind != "pin"])
        describe_companies(db)
        assign_company_ids(warehouse, db)
        return {name: db.sql(query).to_arrow_table() for name, query in _TABLES.items()}
