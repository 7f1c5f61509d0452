"""The simulator is the ground under most other tests, so its files must be sound and its traps really there."""

import duckdb
import pytest

from badgelink.app.simulator import simulate

ROWS = 30_000


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.csv")}


@pytest.fixture(scope="module", params=["english", "international"])
def world(request, tmp_path_factory):
    """Tables `r` and `s`: the registrations and scans, beside their truth."""
    folder = tmp_path_factory.mktemp(request.param)
    simulate(folder, ROWS, mix=request.param)
    db = duckdb.connect()
    for name, files, truth in (("r", "registrations.csv", "registration"), ("s", "scans/*.csv", "scan")):
        db.execute(
            f"""create table {name} as from read_csv(?, all_varchar = true, normalize_names = true) as typed
            join read_csv(?, all_varchar = true) as truth using ({truth}_id)""",
            [f"{folder}/data/*/*/{files}", f"{folder}/truth/{truth}s.csv"],
        )
    db.execute("create view pairs as select a, b from r as a join r as b using (true_person)")
    return lambda query: db.execute(query).fetchall()[0][0]


def test_every_row_has_one_id_and_one_truth(world):
    assert world("select count(*) from r") == world("select count(distinct registration_id) from r") == ROWS
    assert world("select count(*) from s") == world("select count(distinct scan_id) from s") > 1000
    assert world("select count(*) from r where true_person is null") == 0


def test_a_scanned_person_registered_for_that_edition_or_has_no_truth(world):
    assert world('select count(true_person) from s anti join r using (true_person, "show", edition)') == 0
    assert 0.02 < world("select avg((true_person is null)::int) from s") < 0.2


def several(what, among, where="true"):
    """Groups of rows that hold several values."""
    return f"select 1 from r where {where} group by {among} having count(distinct {what}) > 1"


TRAPS = {
    "shared inbox": several("true_person", "email", "email like 'info@%'"),
    "colleague's own address": several(
        "last_name", "email", "email like '%.%@%.example' and true_person not like 's%'"
    ),
    "switchboard": several("true_person", "mobile", "length(mobile) > 11"),
    "namesakes": several("true_person", "first_name, last_name", "true_person not like 'seat%'"),
    "relatives": several(
        "true_person", "last_name, email", "email not like '%.example' and true_person not like 'seat%'"
    ),
    "Daniel and Daniela": """from r as a join r as b using (last_name, city)
        where a.true_person <> b.true_person and b.first_name in (a.first_name || 'a', a.first_name || 'e')""",
    "placeholders": several("true_person", "first_name", "first_name in ('TBC', 'Gast')"),
    "job changes or rebrands": several("email.split('@')[2]", "true_person", "email like '%.example'"),
    "company spellings": several("lower(company)", "true_person, edition"),
    "nicknames": "from pairs where (a.first_name, b.first_name) in (('Michael', 'Mike'), ('José', 'Pepe'))",
    "swapped names": "from pairs where a.first_name = b.last_name and a.last_name = b.first_name",
    "Müller and Mueller": "from pairs where a.last_name like '%ü%' and b.last_name = a.last_name.replace('ü', 'ue')",
    "double surnames": "from pairs where b.last_name like a.last_name || '-%'",
    "middle initials": "from pairs where b.first_name like a.first_name || ' _'",
    "identical rows": several("registration_id", 'first_name, last_name, email, mobile, company, "show", edition'),
    "badge numbers used twice": several("true_person", 'badge_id, "show", edition'),
    "somebody else's badge": 'from s join r using (badge_id, "show", edition) where s.true_person <> r.true_person',
    "near Chinese names": """from r as a join r as b using (last_name) where last_name in ('Wang', 'Li', 'Zhang')
        and a.true_person <> b.true_person and length(a.first_name) > 5
        and levenshtein(a.first_name, b.first_name) = 1""",
    "Sr and Jr": """from r as a join r as b using (first_name)
        where a.last_name like '% Sr' and b.last_name = a.last_name.replace(' Sr', ' Jr')""",
    "one word": "from pairs where a.first_name is null and a.last_name = lower(b.first_name || b.last_name)",
    "nicknames in brackets": "from r where first_name like '% (%)'",
    "plus tags": "from pairs where a.email <> b.email and a.email.replace('+expo', '') = b.email",
    "relays": "from r where email like '%@privaterelay.%'",
    "Last, First": "from s where columns('^_?name$') like '%, %'",
    "assistants": "from r where job_title ilike '%assist%' and job_title ilike '%direct%' and true_seniority = 'staff'",
}


@pytest.mark.parametrize("trap", TRAPS)
def test_the_trap_is_there(world, trap):
    assert world(f"select count(*) from ({TRAPS[trap]})") >= 2


def test_names_have_a_head_and_a_long_tail(world):
    people = "select last_name, count(distinct true_person) as n from r where true_person not like 'seat%' group by 1"
    assert 0.003 < world(f"select max(n) / sum(n) from ({people})") < 0.03
    assert world(f"select avg((n = 1)::int) from ({people})") > 0.5


def test_a_seed_fixes_every_byte(tmp_path):
    for name, seed in (("first", 7), ("again", 7), ("other", 8)):
        simulate(tmp_path / name, 500, seed)
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


@pytest.mark.parametrize("rows", [1, 2, 20])
def test_tiny_portfolios_have_the_rows_asked_for(tmp_path, rows):
    simulate(tmp_path, rows)
    assert len((tmp_path / "truth/registrations.csv").read_text().splitlines()) == 1 + rows


@pytest.mark.parametrize("folder", ["data", "truth"])
def test_existing_files_are_never_touched(badgelink, tmp_path, folder):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "registrations.csv").write_text("real")
    done = badgelink("sample", tmp_path, check=False)
    assert done.returncode == 1
    assert "is not empty" in done.stderr
    assert contents(tmp_path) == {f"{folder}/registrations.csv": b"real"}


@pytest.mark.parametrize("option", [("--rows", 0), ("--rows", 10**9), ("--seed", -1), ("--exhibitors", -1)])
def test_an_impossible_number_is_refused(badgelink, tmp_path, option):
    assert f"{option[0]} must be" in badgelink("sample", tmp_path, *option, check=False).stderr
    assert not any(tmp_path.iterdir())
