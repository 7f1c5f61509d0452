"""What the registrations say about their own values, and which fields to compare them on."""

from collections.abc import Mapping
from dataclasses import replace

import pyarrow as pa

from badgelink.assets.linkage.arrays.columns import Tables, in_order_of
from badgelink.assets.linkage.comparisons.declared import BUILT_IN, for_extras
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.dependence import audit, too_many_fields
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.model_tables import (
    comparison_table,
    dependence_table,
)
from badgelink.assets.linkage.profile.learning import Portfolio, learn_profile
from badgelink.assets.linkage.profile.records import PROFILE, load_records
from badgelink.assets.linking import (
    COMPUTED,
    CONTENT,
    IS_BLANK,
    Parents,
    extra_fields,
    phone_column,
    place_columns,
    refuse_too_many,
    registration_content,
    row_order,
)
from badgelink.assets.schemas import profiles as models
from badgelink.assets.working.linking_assets import linking_asset


@linking_asset(
    models.RegistrationCodes,
    models.FieldValues,
    models.ColleagueCounts,
    models.Employers,
    models.SharedContacts,
    models.NameVariants,
    parents=["registrations", "surname_frequencies", "employer_frequencies"],
    group="profiles",
)
def profiles(parents: Parents, extra: Mapping[str, str]) -> Tables:
    """Codes the registrations, and learns their employers, shared contacts and name variants."""
    extras = extra_fields(extra)
    content = CONTENT | registration_content(extras)
    columns = content | COMPUTED | {"phone": phone_column(parents), "key": "registration_key"}
    columns["is_blank"] = IS_BLANK

    def read(*expressions: str) -> pa.Table:
        """Columns are read one at a time and must line up. DuckDB may plan an expression as a join, which shuffles."""
        return in_order_of("rowid", parents.read("registrations", *expressions, "rowid"))

    order = row_order(parents.db, read(*place_columns(content, "registration_key")))
    refuse_too_many(len(order))
    counted = {
        "surname": parents.read("surname_frequencies", "surname_key", "people"),
        "company": parents.read("employer_frequencies", "company_key", "people"),
    }
    portfolio = Portfolio(lambda name: read(columns[name])[0], order, [each.column for each in extras], counted)
    return learn_profile(portfolio, parents.workers)


@linking_asset(models.DependenceAudit, models.Comparisons, parents=PROFILE, group="profiles")
def dependence_audit(parents: Parents, extra: Mapping[str, str]) -> Tables:
    """Measures which fields agree together, and chooses the comparisons so that a fact counts once."""
    extras = extra_fields(extra)
    every = Layout((*BUILT_IN, *for_extras(extras)))
    chosen, findings = audit(Comparer(replace(load_records(parents.read), extras=extras), every, parents.workers))
    comparisons = comparison_table(chosen, extras, too_many_fields(findings))
    return {"dependence_audit": dependence_table(findings), "comparisons": comparisons}
