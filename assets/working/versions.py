"""A table's version stands for all that it is built from. The same version means the same rows."""

from collections.abc import Mapping

import dagster as dg

from badgelink.assets.working.ledger import WHOLE, Ledger, digest

USES = "badgelink/uses"  # in an asset's metadata: the settings, files and decisions that it reads beside its parents


def name_of(key: dg.AssetKey) -> str:
    return key.path[-1]


def version_for(spec: dg.AssetSpec, edition: str, ledger: Ledger, inputs: Mapping[str, str]) -> str | None:
    """The version that building an asset would give now, from its parents in the ledger and these other inputs.

    None for an edition that has left the input.
    """
    own = [inputs.get(name) for name in spec.metadata.get(USES, ())]
    parents = _parents(spec, edition, ledger)
    return None if None in own or parents is None else f"{parents}-{digest(own)}"


def is_behind(spec: dg.AssetSpec, ledger: Ledger) -> bool:
    """Whether a table is missing, or one of its parents has been built anew since it was."""
    name = name_of(spec.key)
    if name not in ledger.versions:
        return True
    parents = _stored_parents(spec, ledger)
    editions = {edition for table in (name, *parents) for edition in ledger.editions(table)} - {WHOLE}
    built = {edition: version.partition("-")[0] for edition, version in ledger.editions(name).items()}
    due = editions if spec.partitions_def else {WHOLE}
    return bool(parents) and any(built.get(edition) != _parents(spec, edition, ledger) for edition in due)


def _stored_parents(spec: dg.AssetSpec, ledger: Ledger) -> list[str]:
    return sorted(name for dep in spec.deps if (name := name_of(dep.asset_key)) in ledger.versions)


def _parents(spec: dg.AssetSpec, edition: str, ledger: Ledger) -> str | None:
    """An edition's rows depend on that edition of a partitioned parent, and on all of any other parent."""
    versions = [
        ledger.version(parent)
        if edition == WHOLE or WHOLE in ledger.editions(parent)
        else ledger.editions(parent).get(edition)
        for parent in _stored_parents(spec, ledger)
    ]
    return None if None in versions else digest(versions)
