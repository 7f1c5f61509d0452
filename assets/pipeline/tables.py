"""Every table as the dbt project declares it. Checks, Dagster's metadata and the table reference derive from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from badgelink.assets.pipeline.dbt import described
from badgelink.assets.pipeline.project import TABLES


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str
    rules: Mapping[str, Any]  # required, unique, values, min, max


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    source: str | None  # the dbt source that declares it, where Python writes it
    materialized: str | None  # how dbt builds it, where dbt does
    layer: str
    inputs: list[str]
    rules: Mapping[str, Any]  # key, open
    columns: list[Column]

    @property
    def key(self) -> list[str]:
        return self.rules.get("key", [])

    @property
    def is_open(self) -> bool:
        """Whether further columns may follow those declared."""
        return self.rules.get("open", False)

    @property
    def is_raw(self) -> bool:
        """Rows as the files gave them last only for the run, and are never published."""
        return self.name.startswith("raw_")

    @property
    def is_kept_by_edition(self) -> bool:
        """Whether an unchanged edition's rows carry over from the last run."""
        return self.materialized == "by_edition" or (self.source == "intake" and not self.is_raw)


@cache
def declared_tables() -> dict[str, Table]:
    """The tables by name, each after its inputs."""
    tables = {
        table["name"]: Table(**table | {"columns": [Column(**column) for column in table["columns"]]})
        for table in described(TABLES)
    }
    order = TopologicalSorter({name: table.inputs for name, table in sorted(tables.items())}).static_order()
    return {name: tables[name] for name in order}


def tables_of(source: str) -> list[Table]:
    return [table for table in declared_tables().values() if table.source == source]


def models(*, after_linking: bool) -> list[Table]:
    """The models that dbt builds before linking, or those that need its results."""
    return [table for table in declared_tables().values() if not table.source and _is_linked(table) == after_linking]


def _is_linked(table: Table) -> bool:
    if table.source:
        return table.source not in ("intake", "run")
    return any(_is_linked(declared_tables()[name]) for name in table.inputs)
