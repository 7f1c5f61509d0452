"""Each check fails when its table is damaged, and says so without quoting the data."""

import shutil

import dagster as dg
import pytest

from badgelink.assets.checks import checks_of
from badgelink.assets.schemas.agreements import account_faults
from badgelink.assets.settings import Settings
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.ledger import Ledger
from badgelink.assets.working.steps import SCHEMAS
from badgelink.assets.working.work import Work
from tests.orchestration.helpers import Deployment


@pytest.fixture(scope="module")
def opened(portfolio, built, tmp_path_factory):
    warehouse = Warehouse(shutil.copytree(built.folder, tmp_path_factory.mktemp("checks") / "warehouse"))
    work = Work(portfolio.data, warehouse, Settings(), Ledger())
    yield work
    work.close()


@pytest.fixture
def work(opened):
    opened.db.begin()
    yield opened
    opened.db.rollback()


def faults(work, table, damage):
    """What the table's checks find after a statement in which `{}` stands for it."""
    if work.db.execute("from duckdb_views() where view_name = ?", [table]).fetchall():
        work.db.execute(f"create temp table {table} as from {table}")  # which hides the view
    work.db.execute(damage.format(table))
    return [fault for _, check in checks_of(table).values() for fault in check(work)]


def test_every_sound_table_passes(work):
    assert [fault for table in SCHEMAS for fault in faults(work, table, "set variable unharmed = true")] == []
    assert account_faults(work.db) == []


@pytest.mark.parametrize("table", sorted(SCHEMAS))
def test_every_table_is_held_to_its_declared_types(work, table):
    column = list(SCHEMAS[table].columns)[-1]
    work.db.execute(f'create temp table {table} as select * replace (null::uuid[][] as "{column}") from {table}')
    [fault] = checks_of(table)["contract"][1](work)[:1]
    assert fault.startswith(table) and column in fault


@pytest.mark.parametrize(
    ("table", "damage", "fault"),
    [
        ("people", "update {} set person_id = null where rowid = 0", "person_id must have a value (cases: 1)"),
        ("people", "insert into {0} from {0} limit 1", "person_id must be unique"),
        ("people", "update {} set registration_count = -1", "registration_count must be at least 0"),
        ("people", "alter table {} drop city", "'city' not in"),
        ("people", "alter table {} add nickname varchar", "'nickname' not in"),
        ("people", "delete from {}", "Every person has a row"),
        ("people", "update {} set name_from = 1 where rowid = 0", "Each name_from is in registrations"),
        ("source_files", "update {} set kind = 'Ada Quill'", "kind must be one of `registrations`"),
        ("source_files", "insert into {0} from {0} limit 1", "source_file must be unique together"),
        ("merges", "update {} set match_probability = 1.01", "match_probability must be at most 1"),
        ("merges", "update {} set left_key = left_key + 1", "Each left_key is in registrations"),
        ("merges", "update {} set match_bits = 0", "The probability is that of the score"),
        ("merges", "update {} set match_bits = 0, match_probability = 0.5", "decided, or is above the cut-off"),
        ("employer_candidates", "update {} set right_key = 1 where rowid = 0", "Each right_key is in registrations"),
        ("employer_scores", "update {} set surname_bits = 0", "The bits add up to the score"),
        ("career_scores", "update {} set prior_bits = null where rowid = 0", "The bits add up to the score"),
        ("registration_codes", "delete from {} where rowid = 0", "Every registration has a row"),
        ("stints", "delete from {} where rowid = 0", "Every registration has a row"),
        ("stints", "update {} set stint_key = 1", "Each stint_key is in registrations"),
        ("clusters", "delete from {} where rowid = 0", "Every registration has a row"),
        ("registration_people", "delete from {} where rowid = 0", "Every registration has a row"),
        ("registration_people", "update {} set person_id = 'P1'", "those that the merges join"),
        ("scored_pairs", "update {} set given_bits = 0", "The bits add up to the score"),
        ("scored_pairs", "update {} set match_probability = 0.5", "The probability is that of the score"),
        ("scored_pairs", "delete from {} where outcome = 'merged'", "Every merge has its evidence"),
        ("scan_candidates", "update {} set badge_bits = 0", "The bits add up to the score"),
        ("scan_candidates", "update {} set match_probability = 0.5", "The probability is that of the score"),
        ("scan_candidates", "update {} set scan_key = scan_key + 1", "Each scan_key is in scans"),
        ("scan_matches", "delete from {} where rowid = 0", "Every scan has a row"),
        ("scan_matches", "update {} set person_id = 'P1'", "Each person_id is in registration_people"),
        ("review_queue", "update {} set left_person_id = 'P' || pair_id", "Each left_person_id is in"),
    ],
)
def test_a_broken_rule_is_named(work, table, damage, fault):
    found = "\n".join(faults(work, table, damage))
    assert fault in found and "Quill" not in found


@pytest.mark.parametrize("table", ["registration_people", "scan_matches"])
def test_a_lost_row_is_noticed_before_publishing(work, table):
    work.db.execute(f"delete from {table} where rowid = 0")
    assert "are those in its results" in account_faults(work.db)[0]


def test_a_table_that_is_damaged_between_runs_is_not_published_and_is_built_again(portfolio, warehouse_copy, badgelink):
    before = warehouse_copy.database.read_bytes()
    work = Work(portfolio.data, warehouse_copy, Settings(), Ledger())
    work.db.execute("delete from people")
    work.close()
    run = Deployment(portfolio.data, warehouse_copy, dg.DagsterInstance.ephemeral()).materialise("report")
    assert "Every person has a row" in run.get_step_failure_events()[0].step_failure_data.error.message
    assert warehouse_copy.database.read_bytes() == before
    assert "Building people" in badgelink("run", portfolio.data, "--warehouse", warehouse_copy.folder).stdout
