"""The project under dbt's own command, as an analyst would run it. A run never spends time on the unit tests."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb

from badgelink.assets.working.fingerprints import PROJECT


def counts(database):
    with duckdb.connect(database, read_only=True) as db:
        return {name: len(db.table(name)) for (name,) in db.sql("show tables").fetchall()}


def test_dbt_build_passes_every_test_and_changes_no_count(warehouse_copy, tmp_path):
    def build(*options):
        folders = ["--project-dir", PROJECT, "--profiles-dir", PROJECT, "--target-path", tmp_path / "target"]
        command = [Path(sys.executable).with_name("dbt"), "build", "--no-use-colors", "--no-version-check", *folders]
        environment = os.environ | {"DBT_LOG_PATH": str(tmp_path)}
        done = subprocess.run([*command, *options], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert re.search(r"PASS=[1-9]\d* WARN=0 ERROR=0 SKIP=0", done.stdout), done.stdout
        return done.stdout

    before, published = counts(warehouse_copy.working_database), warehouse_copy.database.read_bytes()
    assert "unit_test" in build()
    assert counts(warehouse_copy.working_database) == before
    build("--full-refresh", "--exclude-resource-type", "unit_test")
    assert counts(warehouse_copy.working_database) == before
    assert warehouse_copy.database.read_bytes() == published
