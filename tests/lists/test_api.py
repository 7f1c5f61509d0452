import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

import badgelink

CHECKOUT = Path(__file__).parents[2]


def test_every_public_name_is_there_and_documented():
    page = (CHECKOUT / "docs" / "python.md").read_text()
    for name in badgelink.__all__:
        assert getattr(badgelink, name).__doc__
        assert f"`{name}" in page
    assert not hasattr(badgelink, "read_list")


def test_importing_the_package_loads_no_library():
    code = "import sys, badgelink.app.cli; print({'duckdb', 'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_example_in_the_manual_runs(built, portfolio, tmp_path, capsys):
    [example] = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs" / "python.md").read_text(), re.DOTALL)
    (tmp_path / "data").symlink_to(portfolio.data)
    (tmp_path / "warehouse").symlink_to(built.folder)
    with chdir(tmp_path):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "surname same" in printed
    assert printed.endswith("unmatched\n")
    assert (tmp_path / "clean.xlsx").exists()


def test_any_arrow_stream_goes_in_and_keeps_its_values_and_its_empty_rows(built, tmp_path):
    with built.read() as db:
        [(person_id, *details)] = db.sql(
            """select person_id, first_name, last_name, company from people where company is not null
               qualify count(*) over (partition by last_name) = 1 order by registration_count desc, 1 limit 1"""
        ).fetchall()
    kinds = pa.string_view(), pa.large_string(), pa.string_view()  # as Polars and pandas hold text
    first, last, company = (pa.array([None, value], kind) for value, kind in zip(details, kinds, strict=True))
    company = pa.DictionaryArray.from_arrays(pa.array([None, 0], pa.uint32()), company[1:])
    table = pa.table({"Vorname": first, "Nachname": last, "Firma": company, "tags": [None, [1, 2]]})
    warehouse = badgelink.open_warehouse(built.folder)

    matches = warehouse.match(pa.RecordBatchReader.from_stream(table))
    assert matches.rows.select(table.column_names).to_pylist() == table.to_pylist()
    for ending in ("csv", "xlsx", "parquet"):
        matches.write(tmp_path / f"out.{ending}")
    assert details[-1] in (tmp_path / "out.csv").read_text()
    assert [match.person_id for match in matches] == [None, person_id]
    assert matches[-1].candidates[0].evidence.model == "same employer"
    assert len(warehouse.match(duckdb.sql("select 'Ana Lima' as name where false"))) == 0


def test_a_folder_with_no_warehouse_is_refused_at_once(tmp_path):
    with pytest.raises(badgelink.BadgelinkError, match="holds no warehouse"):
        badgelink.open_warehouse(tmp_path)
