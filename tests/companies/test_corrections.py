import json
import shutil

import pytest

from badgelink.app.cli import main
from badgelink.app.corrections.status import statuses
from badgelink.assets.warehouse import Warehouse
from tests.companies.staff import ask, people, staff
from tests.records.histories import Folder

ROWS = [
    *staff("Torvel Foods", "torvel.example", 0, 1, 2, 3),
    *staff("Torvel Logistics", "torvel.example", 4),
    *staff("Torvel Foods", "torvel-at.example", 5),
    *staff("Brackel Mills", "brackel.example", 6, 7),
    *staff("Kestle", None, 8),
    *staff("Quibble Solo Consulting", "quibblesolo.example", 9),
    *staff("Zanzibrook Brackel", "brackel.example", 9, id="R90"),
    *staff("Pellow Cartons", "pellow.example", 10, 11),
]


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("corrections"))
    folder.save("expo/2025", ROWS)
    folder.run()
    return folder


@pytest.fixture
def folder(first, tmp_path):
    return Folder(shutil.copytree(first.data.parent, tmp_path / "site"))


def states(folder):
    with folder.warehouse.read() as db:
        return [each.state for each in statuses(folder.warehouse, db)]


def test_joins_and_partings_outlive_the_database_and_withdrawing_them_gives_every_id_back(folder, capsys):
    before = people(folder, "company_id")
    folder.command("correct", "join", "brackel.example", "KESTLE")
    folder.command("correct", "join", "brackel.example", "KESTLE")
    folder.command("correct", "part", "Torvel Logistics")
    folder.command("correct", "part", "torvel-at.example", "--by", "Ada")
    assert states(folder) == ["waiting"] * 3
    folder.warehouse.database.unlink()
    folder.run()

    after = people(folder, "company_id")
    assert after[8] == after[6] == before[6] and after[0] == before[0]
    assert len({after[0], after[4], after[5]}) == 3
    assert ask(folder, "select former_ids from companies where company_id = ?", after[8]) == [([before[8]],)]
    capsys.readouterr()
    folder.command("correct", "list")
    listed = capsys.readouterr().out
    assert listed.count("applied") == 3 and "Ada" in listed and "torvel-at.example apart from torvel.example" in listed

    folder.command("correct", "join", before[0], after[4])
    folder.command("correct", "withdraw", 1, 3)
    folder.run()
    assert people(folder, "company_id") == before
    assert states(folder) == ["withdrawn", "replaced", "withdrawn", "applied"]


def test_an_id_lasts_when_the_name_changes_and_when_the_company_is_away(folder):
    before = people(folder, "company_id")
    folder.save("expo/2026", staff("Yarnix", "pellow.example", 10, 11, 12))
    folder.run()
    assert people(folder, "company_id, name")[12] == (before[10], "Yarnix")
    folder.remove("expo/2025")
    folder.run()
    assert people(folder, "company_id")[12] == before[10]
    folder.save("expo/2025", ROWS)
    folder.run()
    assert people(folder, "company_id") == before | {12: before[10]}


def test_pins_outrank_later_registrations_until_withdrawn(folder):
    before = people(folder, "company_id")
    folder.command("correct", "pin", "R0", "--email", " New@Brackel.example", "--employer", "brackel.example")
    folder.command("correct", "pin", "R1", "--title", "Cook")
    folder.command("correct", "pin", "R1", "--title", "Head of Purchasing", "--employer", "Newfangle Ltd")
    folder.command("correct", "pin", "R2", "--employer", "Retired")
    folder.save("expo/2026", ROWS[:3])
    folder.run()

    found = people(folder, "email, email_from, company, company_id")
    assert found[0] == ("new@brackel.example", None, "Brackel Mills", before[6])
    assert found[2][2:] == ("Retired", None)
    assert people(folder, "name, job_title, seniority")[1] == ("Newfangle Ltd", "Head of Purchasing", "head")
    assert states(folder) == ["applied", "applied", "replaced", "applied", "applied", "applied"]

    folder.command("correct", "withdraw", 1, 2, 4, 5)
    folder.run()
    found = people(folder, "company_id, job_title, email like '%torvel%'")
    assert (found[0], found[1]) == ((before[0], "Buyer", True), (before[0], "Cook", True))
    assert not ask(folder, "from companies where name like 'Newfangle%'")


def test_what_was_corrected_of_a_person_is_disclosed_and_then_erased(warehouse_with_pins, capsys, tmp_path):
    warehouse = Warehouse(shutil.copytree(warehouse_with_pins.folder, tmp_path / "warehouse"))
    assert main(["disclose", "kept@xylomail.example", "--to", str(tmp_path), "--warehouse", str(warehouse.folder)]) == 0
    [facts] = (json.loads(path.read_text()) for path in tmp_path.glob("disclosure-*.json"))
    assert [each["value"] for each in facts["pinned_values"]] == ["kept@xylomail.example", "Wumble Works", "Snarkherd"]
    assert {each["company"] for each in facts["employers"]} == {"Brackel Mills", "Pellow Cartons"}
    assert [each["source_line"] for each in facts["opt_out_lists"]] == [2]

    assert main(["erase", "kept@xylomail.example", "--yes", "--warehouse", str(warehouse.folder)]) == 0
    left = b"".join(path.read_bytes() for path in warehouse.folder.rglob("*") if path.is_file()).lower()
    with warehouse.read() as db:
        left += repr([db.table(name).fetchall() for (name,) in db.sql("show tables").fetchall()]).lower().encode()
    assert b"brackel" in left
    assert not [word for word in (b"xylomail", b"wumble", b"snarkherd", b"quibble", b"zanzibrook") if word in left]
    assert main(["correct", "pin", "R0", "--email", "Kept@xylomail.example", "--warehouse", str(warehouse.folder)]) == 1
    assert "was erased on request" in capsys.readouterr().err


def test_an_address_whose_pin_waits_is_not_taken_for_a_strangers(folder, capsys):
    folder.command("correct", "pin", "R0", "--email", "new@xylomail.example")
    assert main(["erase", "New@xylomail.example", "--warehouse", str(folder.warehouse.folder)]) == 1
    assert "only in a pin on P" in "".join(capsys.readouterr())


@pytest.fixture(scope="module")
def warehouse_with_pins(first, tmp_path_factory, badgelink):
    """From the real run. One person has a company of their own, a spelling of another, and three pins."""
    folder = Folder(shutil.copytree(first.data.parent, tmp_path_factory.mktemp("pins") / "site"))
    folder.command("decide", "same", "R9", "R90")
    folder.command("correct", "join", "quibblesolo.example", "pellow.example")
    pins = ("--email", "kept@xylomail.example", "--employer", "Wumble Works", "--title", "Snarkherd")
    folder.command("correct", "pin", "R9", *pins)
    folder.save("opt-outs", [{"Email": "Kept+news@xylomail.example"}], file="list.csv")
    folder.warehouse.database.unlink()
    badgelink("run", cwd=folder.data.parent)
    return folder.warehouse


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["join", "Torvel Foods", "torvel-at.example"], "one company already"),
        (["join", "Torvel Foods", "Nobody"], "No company has"),
        (["part", "Kestle"], "would leave nothing"),
        (["part", "Torvel Logistics", "Kestle"], "is no spelling or domain"),
        (["pin", "R0"], "Give --email"),
        (["pin", "R0", "--email", "not an address"], "no email address"),
        (["pin", "R0", "--title", "Cook", "--email", ROWS[1]["Email"]], "If they are one person"),
        (["pin", "R0", "--title", " "], "from 1 to 200"),
        (["withdraw", "7"], "no correction 7"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(folder, capsys, words, problem):
    assert main(["correct", *words, "--warehouse", str(folder.warehouse.folder)]) == 1
    assert problem in capsys.readouterr().err
    assert states(folder) == []
