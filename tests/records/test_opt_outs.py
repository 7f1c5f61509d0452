"""An opt-out list withholds a person under all their addresses, and reaches the CRM."""

import csv
import shutil

import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.opt_outs import read_opt_outs
from badgelink.assets.settings import Settings
from tests.records.histories import Folder, changed, visitor
from tests.records.visitors import write_rows

YES = {"consent": "Yes", "marketing_consent": "Yes"}


def test_listed_people_are_withheld_told_to_the_crm_and_remembered(tmp_path, badgelink):
    folder = Folder(tmp_path)
    people = [changed(visitor(number), **YES, mobile=f"+44 7700 9004{number}7") for number in range(8)]
    namesake = changed(people[1], id="N", email="other@elsewhere.example", company="Elsewhere", mobile="")
    folder.save("expo/2024", [changed(people[0], email="ansa.q@gmail.com"), *people[1:]])
    folder.save("expo/2025", [*people, namesake])
    folder.save("expo/2025", [changed(row, id=None) for row in (*people, namesake)], "scans/stand.csv")

    def changes():
        folder.command("export", "--to", tmp_path / "crm", "--unchecked")
        with (tmp_path / "crm/changes.csv").open(encoding="utf-8-sig") as file:
            return [(row["change"], row["person_id"]) for row in csv.DictReader(file)]

    def withheld():
        query = """select list(registration_id order by registration_id) filter (contact_email is null),
                list(registration_id order by registration_id) filter (not has_marketing_consent)
            from registration_people join lead_profiles using (person_id, "show", edition) join people using (person_id)
            where edition = '2025'"""
        with folder.warehouse.read() as db:
            [(from_exhibitors, from_marketing)] = db.sql(query).fetchall()
        assert set(from_exhibitors) - {"N"} == set(from_marketing)  # a namesake in review is withheld from them too
        return from_marketing

    badgelink("run", cwd=tmp_path)
    changes()
    write_rows(folder.data / "opt-outs/unsubscribed.csv", [["AnsaQ+news@gmail.com"], ["nobody@nowhere.example"]])
    write_rows(folder.data / "opt-outs/letters.csv", [["Name", "Company"], ["Dr Brice RAVNDAL", "Firm Bworth Ltd"]])
    assert "opt-outs" not in badgelink("run", cwd=tmp_path).stdout
    assert withheld() == ["R0", "R1"]
    with folder.warehouse.read() as db:
        listed = db.sql("select 'opt-out', person_id from opt_outs order by 2").fetchall()
    assert ([each for each in changes() if each[0] != "update"], changes()) == (listed, [])

    shutil.rmtree(folder.data / "opt-outs")
    folder.run()
    with folder.warehouse.read() as db:
        refused = "select distinct 'opt-out', person_id from people where not has_marketing_consent order by 2"
        assert db.sql(refused).fetchall() == listed


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("Email Address;Handled by\na@x.example;dpo@fair.example\n", ["a@x.example"]),
        ('Contact,When\n"A <a@x.example>, b@x.example",2025\n', ["A <a@x.example>", "b@x.example"]),
        ("a@x.example,2025\nb@x.example,2026\n", ["a@x.example", "b@x.example"]),
        ("Email\n", []),
    ],
)
def test_a_list_is_read_as_users_keep_it(tmp_path, text, addresses):
    (tmp_path / "opt-outs").mkdir()
    (tmp_path / "opt-outs/list.csv").write_text(text)
    assert read_opt_outs(tmp_path, Settings())["email"].drop_null().to_pylist() == addresses


@pytest.mark.parametrize(("name", "problem"), [("list.csv", "names nobody"), ("list.xls", "Save it as")])
def test_a_list_that_cannot_be_used_stops_the_run(tmp_path, name, problem):
    write_rows(tmp_path / "opt-outs" / name, [["Reference", "When"], ["17", "2025"]])
    with pytest.raises(BadgelinkError, match=problem):
        read_opt_outs(tmp_path, Settings())


def test_a_list_is_read_in_the_code_page_that_the_settings_give(tmp_path):
    (tmp_path / "opt-outs").mkdir()
    (tmp_path / "opt-outs/list.csv").write_text("First Name,Last Name\nJan,Nečas\n", encoding="iso-8859-2")
    (tmp_path / "opt-outs/more.csv").write_text("First Name,Last Name\nEva,Šťastná\n", encoding="iso-8859-2")
    assert read_opt_outs(tmp_path, Settings(encoding="iso-8859-2"))["last_name"].to_pylist() == ["Nečas", "Šťastná"]
