"""Which assets are stale: those whose version in the ledger is not the one that building them would give."""

from collections.abc import Collection
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

import dagster as dg

from badgelink.assets.working.inputs import file_versions, input_versions
from badgelink.assets.working.ledger import WHOLE
from badgelink.assets.working.versions import USES, name_of, version_for
from badgelink.assets.working.work import Work
from badgelink.orchestration.jobs import SPECS


@dataclass(frozen=True)
class Stale:
    """Assets by name. Building them gives what building everything would."""

    first: list[str] = field(default_factory=list)  # what the editions' tables are built with
    editions: dict[str, list[str]] = field(default_factory=dict)  # each edition's stale tables
    then: list[str] = field(default_factory=list)  # linking, the marts and publishing

    def __bool__(self) -> bool:
        return bool(self.first or self.editions or self.then)


def in_order() -> list[dg.AssetSpec]:
    """Every asset that a run can build, each after its parents."""
    specs = {spec.key: spec for spec in sorted(SPECS, key=lambda spec: spec.key)}
    parents = {key: sorted(dep.asset_key for dep in spec.deps) for key, spec in specs.items()}
    return [specs[key] for key in TopologicalSorter(parents).static_order() if key in specs]


def find_stale(work: Work, to_load: Collection[str]) -> Stale:
    """What a refresh has to build. Only the editions `to_load` are read again, if their files have changed."""
    expected, inputs = work.ledger.model_copy(deep=True), input_versions(work)
    files = {edition: file_versions(work.editions.get(edition)) for edition in to_load}
    found: dict[str, list[str]] = {edition: [] for edition in (WHOLE, *work.known_editions)}
    for spec in in_order():
        name, parents = name_of(spec.key), {name_of(dep.asset_key) for dep in spec.deps}
        reads_files = bool(spec.partitions_def and spec.metadata.get(USES))
        for edition in to_load if reads_files else work.known_editions if spec.partitions_def else [WHOLE]:
            version = version_for(spec, edition, expected, inputs | files.get(edition, {}))
            if (
                version != work.ledger.editions(name).get(edition)
                or (version and edition in work.ledger.unchecked.get(name, ()))
                or (reads_files and edition in work.ledger.refused)
                or parents.intersection(found[edition])
            ):
                found[edition].append(name)
                expected.record(name, edition, version)
    whole = found.pop(WHOLE)
    for_editions = {name_of(dep.asset_key) for spec in SPECS if spec.partitions_def for dep in spec.deps}
    then = [name for name in whole if name not in for_editions]
    if then and "run_info" not in then:
        then.append("run_info")  # for its time, which no version follows
    editions = {edition: tables for edition, tables in found.items() if tables}
    return Stale([name for name in whole if name in for_editions], editions, then)
