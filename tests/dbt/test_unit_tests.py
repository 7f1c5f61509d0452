"""The dbt unit tests that lie beside the models. A run never spends time on them."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb

from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.pipeline.project import PROJECT
from badgelink.assets.pipeline.tables import tables_of


def test_every_dbt_unit_test_passes(warehouse_copy, tmp_path):
    # dbt takes the types of a test's inputs from the database, and a warehouse has every table but the raw ones.
    with duckdb.connect(warehouse_copy.database) as db:
        for table in tables_of("intake"):
            if table.is_raw:
                db.from_arrow(SCHEMAS[table.name].empty_table()).create(table.name)
    folders = ["--project-dir", PROJECT, "--profiles-dir", PROJECT, "--target-path", tmp_path, "--log-path", tmp_path]
    done = subprocess.run(
        [Path(sys.executable).with_name("dbt"), "test", "--no-use-colors", "--no-version-check", *folders],
        env=os.environ | {"BADGELINK_DATABASE": str(warehouse_copy.database)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"PASS=[1-9]\d* WARN=0 ERROR=0 SKIP=0", done.stdout), done.stdout
