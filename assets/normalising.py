"""The dbt project's own SQL, run without dbt, so that rows from outside are normalised exactly as a run would do it.

dbt takes seconds to start. The models that normalise use nothing of it but `ref`, `source` and the project's macros,
so Jinja alone can render them.
"""

import json
from functools import cache
from pathlib import Path
from threading import Lock

import duckdb
import jinja2
import pyarrow as pa
import pyarrow.csv

from badgelink import dbt_project
from badgelink.assets.intake.tables import SCHEMAS
from badgelink.assets.text import sql_literal
from badgelink.assets.warehouse import connect

_PROJECT = Path(dbt_project.__file__).parent
# In a run, these models choose the editions to work on. Here every row is wanted.
_ENTRANCES = {"stg_registrations": "raw_registrations", "stg_scans": "raw_scans"}
_WORD_LISTS = ("stg_words", "stg_countries")


def normalise(rows: pa.Table) -> pa.Table:
    """Raw rows as the `scans` model gives them: names split and every key added, in the order that they came.

    `rows` has any of the columns of `raw_scans`, such as `full_name`, `email` and `company`. Those that it lacks are
    null, but for `scan_key`, which then counts from 0. Others are left out. No warehouse is needed.
    """
    schema = SCHEMAS["raw_scans"]
    columns = {each.name: rows[each.name] if each.name in rows.column_names else pa.nulls(len(rows)) for each in schema}
    positions = pa.array(range(len(rows)), pa.int32())
    if "scan_key" not in rows.column_names:
        columns["scan_key"] = positions
    with connect() as db:
        # Joins shuffle rows, so the line number is borrowed to put them back in order.
        db.from_arrow(pa.table(columns | {"source_line": positions}).cast(schema)).create("raw_scans")
        load_seeds(db)
        normalised = db.sql(model_sql("scans")).order("source_line").to_arrow_table()
    lines = columns["source_line"].cast(pa.int32())
    return normalised.set_column(normalised.column_names.index("source_line"), "source_line", lines)


class Normaliser:
    """The model `registrations`, planned once for any number of small tables. Planning takes most of a single use.

    DuckDB plans a prepared statement anew each time if it reads a table. So this one holds its word lists as
    constants, and takes its rows as an argument.
    """

    def __init__(self) -> None:
        self._db, self._turn = connect(), Lock()
        load_seeds(self._db)
        tables = {name: self._db.sql(model_sql(name)).to_arrow_table() for name in _WORD_LISTS}
        tables["countries"] = self._db.sql("select * exclude (names) from countries").to_arrow_table()
        given = {name: (_as_json(table), table.schema) for name, table in tables.items()}
        given["raw_registrations"] = ("$1::varchar", SCHEMAS["raw_registrations"])
        parents = ", ".join(f"{name} as materialized ({self._unpacking(*each)})" for name, each in given.items())
        self._db.execute(f"prepare normalised as with {parents} from ({model_sql('registrations', _WORD_LISTS)})")

    def __call__(self, rows: pa.Table) -> pa.Table:
        """Rows of `raw_registrations` as `registrations` would have them, in any order."""
        with self._turn:
            return self._db.sql(f"execute normalised({_as_json(rows)})").to_arrow_table()

    def _unpacking(self, text: str, schema: pa.Schema) -> str:
        types = self._db.from_arrow(schema.empty_table()).types
        structure = json.dumps([dict(zip(schema.names, map(str, types), strict=True))])
        return f"select unnest(from_json_strict({text}, {sql_literal(structure)}), max_depth := 2)"


def _as_json(rows: pa.Table) -> str:
    return sql_literal(json.dumps(rows.to_pylist(), default=str))


def build(db: duckdb.DuckDBPyConnection, *models: str) -> None:
    """Make these models' tables, in this order, in a database that has their sources and the seeds."""
    for model in models:
        db.execute(f"create table {model} as {model_sql(model)}")


def load_seeds(db: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the project's seeds, as views of text."""
    for seed in sorted(_PROJECT.glob("seeds/*.csv")):
        headings = seed.read_text(encoding="utf-8").partition("\n")[0].split(",")
        types = dict.fromkeys(headings, pa.string())
        options = pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True)
        rows = pyarrow.csv.read_csv(seed, convert_options=options)
        db.register(seed.stem, rows)


@cache
def model_sql(name: str, given: tuple[str, ...] = ()) -> str:
    """A model's query. It reads sources, seeds, stored models and the `given` ephemeral ones by their bare names."""
    ephemeral: dict[str, str] = {}

    def ref(parent: str) -> str:
        if parent in _ENTRANCES:
            return _ENTRANCES[parent]
        if parent.startswith(("stg_", "int_")) and parent not in (*ephemeral, *given):
            ephemeral[parent] = render(parent)
        return parent

    def render(model: str) -> str:
        [path] = _PROJECT.glob(f"models/*/{model}.sql")
        return jinja2.Template(path.read_text(encoding="utf-8")).render(context | macros)

    context = {"ref": ref, "source": lambda _, table: table, "config": lambda **_: "", "is_incremental": lambda: False}
    macros = vars(_macros().make_module(context))
    query = render(name)
    parents = ", ".join(f"{parent} as (\n{sql}\n)" for parent, sql in ephemeral.items())
    return f"with {parents} from (\n{query}\n)" if parents else query


def macro_sql(name: str, *arguments: str) -> str:
    """What a macro that reads no table, such as `fold`, makes of these SQL expressions."""
    return str(getattr(_macros().module, name)(*arguments))


@cache
def _macros() -> jinja2.Template:
    files = sorted(_PROJECT.glob("macros/*.sql"))
    return jinja2.Template("\n".join(path.read_text(encoding="utf-8") for path in files))
