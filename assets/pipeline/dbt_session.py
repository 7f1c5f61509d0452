"""What the dbt process does: parse the project once, describe its tables, and build models."""

import json
import os
import tempfile
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest

from badgelink.assets.files import replacing
from badgelink.assets.pipeline.project import LINEAGE, MANIFEST, PROJECT, TABLES

# No log is kept, as a database error can quote a value.
QUIET = ["--log-level", "none", "--log-level-file", "none", "--no-write-json", "--no-version-check"]
FAILED = ("error", "fail")


class Session:
    def __init__(self, cache: Path) -> None:
        self.cache = cache
        with suppress(Exception):  # start now, and leave any failure to be reported in the first answer
            _ = self.manifest

    def answer(self, task: str, database: str = "", models: tuple[str, ...] = ()) -> str | None:
        try:
            if task == "run":
                command = ["build", "--exclude-resource-type", "unit_test", "--select", *models]
                invoke(command, Path(database), self.manifest)
            else:
                describe = {TABLES: self._tables, LINEAGE: self._lineage}[task]
                self._keep(task, json.dumps(describe()).encode())
        except Exception as error:
            return str(error) or repr(error)
        return None

    @cached_property
    def manifest(self) -> Manifest:
        with suppress(FileNotFoundError, ValueError):  # absent or damaged
            manifest = Manifest.from_msgpack((self.cache / MANIFEST).read_bytes())
            manifest.build_flat_graph()
            return manifest
        manifest = _invoke_without_data(["parse", "--no-partial-parse"])
        self._keep(MANIFEST, manifest.to_msgpack())
        return manifest

    def _keep(self, name: str, content: bytes) -> None:
        with replacing(self.cache / name) as draft:
            draft.write_bytes(content)

    def _tables(self) -> list[dict[str, Any]]:
        models = [node for node in self.manifest.nodes.values() if node.is_relational]
        stored = [model for model in models if not model.is_ephemeral]
        return [self._table(node) for node in [*self.manifest.sources.values(), *stored]]

    def _table(self, node: Any) -> dict[str, Any]:
        is_source = node.resource_type == "source"
        return {
            "name": node.name,
            "description": node.description,
            "source": node.source_name if is_source else None,
            "materialized": None if is_source else node.config.materialized,
            "layer": node.fqn[1],
            "inputs": sorted(self._inputs(node)),
            "rules": node.config.meta,
            "columns": [
                {"name": name, "type": column.data_type, "description": column.description, "rules": column.config.meta}
                for name, column in node.columns.items()
            ],
        }

    def _inputs(self, node: Any) -> set[str]:
        parents = [self.manifest.expect(name) for name in node.depends_on_nodes]
        return {
            name
            for parent in parents
            for name in (self._inputs(parent) if parent.is_ephemeral_model else [parent.name])
        }

    def _lineage(self) -> dict[str, Any]:
        from badgelink.assets.pipeline.dbt_lineage import column_lineage

        results = _invoke_without_data(["compile", "--select", "resource_type:model"], self.manifest)
        return column_lineage({result.node.name: result.node.compiled_code for result in results}, self._tables())


def invoke(command: list[str], database: Path, manifest: Manifest | None = None) -> Any:
    """Run one dbt command. What dbt writes goes beside the database, never into the installed project."""
    os.environ["BADGELINK_DATABASE"] = str(database)
    scratch = str(database.with_name("dbt"))
    folders = ["--project-dir", str(PROJECT), "--profiles-dir", str(PROJECT), "--target-path", scratch]
    try:
        outcome = dbtRunner(manifest).invoke([*command, *folders, "--log-path", scratch, *QUIET])
    finally:
        DuckDBConnectionManager.close_all_connections()  # or dbt keeps the file locked
    if outcome.exception:
        raise outcome.exception
    if not outcome.success:
        results: Any = outcome.result
        raise RuntimeError("\n".join(f"{each.node.name}: {each.message}" for each in results if each.status in FAILED))
    return outcome.result


def _invoke_without_data(command: list[str], manifest: Manifest | None = None) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return invoke(command, Path(folder, "badgelink.duckdb"), manifest)
