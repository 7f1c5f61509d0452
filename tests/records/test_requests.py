"""Answering a data-protection request that arrives as an email address."""

import json
import re
import shutil
from datetime import date, timedelta
from unittest import mock

import pytest

from badgelink.app.cli import main
from badgelink.app.disclosure.gathering import WITHHELD
from badgelink.app.erasure.requests import read_requests
from badgelink.assets.store.erased import returning
from tests.records.histories import Folder
from tests.records.test_erase import found
from tests.records.visitors import FIRM, HEADINGS, HER, OWN, ROWS, SHARED, write_rows

FORMER, MIRELA = "zq@xylofonix.example", "mirela@northgate.example"
TODAY, LATER, FUTURE = (str(date.today() + timedelta(days)) for days in (0, 1, 30))


@pytest.fixture
def say(site, capsys):
    def command(*words, code=0):
        capsys.readouterr()
        assert main([*map(str, words), "--warehouse", str(site.warehouse.folder)]) == code
        return "".join(capsys.readouterr())

    return command


def let_in(site, name):
    rows = Folder(site.data.parent).load(name).rows
    return rows.raw_registrations["registration_id"].to_pylist() + rows.raw_scans["scan_id"].to_pylist()


def test_an_address_finds_its_one_user_however_it_is_spelt(site, say):
    ids = site.ids()
    for spelt in (FORMER.upper(), f"Z Q <{FORMER.replace('@', '+fair@')}>", f" mailto:{FORMER} "):
        assert say("explain", spelt).startswith(f"Person {ids['Z1']}")
    assert "expo/2025/stand/S4" in say("explain", "wendeline@elsewhere.example")
    for words in (["explain"], ["erase"], ["disclose", "--to", site.data.parent / "out"]):
        assert set(re.findall("P[0-9A-F]{12}", say(*words, SHARED, code=1))) == {ids["Z3"], ids["C1"]}
    assert site.ids() == ids


def test_a_disclosure_has_all_of_one_person_and_nothing_of_another(site, say, tmp_path):
    ids = site.ids()
    write_rows(site.data / "sent.csv", [["Name", "Email"], ["Mirela Vantongeren", MIRELA]])
    say("leads", "expo", "2023", "--file", site.data / "sent.csv", "--to", tmp_path / "leads")

    def disclosed(who):
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        say("disclose", who, "--to", tmp_path / "out")
        page, data = (path.read_text(encoding="utf-8") for path in sorted((tmp_path / "out").iterdir()))
        return json.loads(data), page + data

    facts, text = disclosed(FORMER)
    sources = [(row["source_file"][:9], row["source_line"]) for row in facts["registrations"]]
    assert sources == [("expo/2023", 2), ("expo/2024", 2), ("expo/2025", 2), ("expo/2025", 3)]
    assert (facts["merged_record"][0]["last_name"], len(facts["merges"])) == ("Quillfeather", 3)
    for merge in (each for each in facts["merges"] if "bits" in each):
        assert sum(merge["bits"].values()) == pytest.approx(2 * merge["bits"]["total"])
    assert [row["edition"] for row in facts["standing_consents"]] == ["2023", "2024"]
    assert [row["edition"] for row in facts["derived_values"]] == ["2023", "2024", "2025"]
    assert [row["has_registered_before"] for row in facts["attendance"]] == [False, True, True]
    assert "S1" in [row["scan_id"] for row in facts["scans"]]
    assert facts["given_to_exhibitors"] == []
    assert not re.search("(?i)osric|pemberton|tamsin|okoro", text)
    assert set(re.findall("P[0-9A-F]{12}", text)) == {ids["Z1"], *(row["old_person_id"] for row in facts["former_ids"])}

    [given] = disclosed(MIRELA)[0]["given_to_exhibitors"]
    assert (given["exhibitor"], given["edition"]) == ("sent", "2023")
    assert [row["purpose"] for row in disclosed("C1")[0]["refusals"]] == ["sharing"]
    facts, text = disclosed("D1")
    assert (facts["registrations"][0]["email"], "quillfeather" in text.lower()) == (WITHHELD, False)
    facts, _ = disclosed("wendeline@elsewhere.example")
    assert (facts["registrations"], [row["scan_id"] for row in facts["scans"]]) == ([], ["S4"])
    assert "=HYPERLINK(1)" in disclosed("F1")[1]
    assert re.search(r"expo/2023/sent +was given details on", say("erase", MIRELA, "--dry-run"))


def test_a_list_is_erased_in_one_pass_and_says_whom_to_tell(site, say, tmp_path, badgelink):
    ids = site.ids()
    say("export", "--to", tmp_path / "crm", "--feed", "sales", "--unchecked")
    wanted = [FORMER, SHARED, "New.Comer@gmail.com", ids["T1"], "wendeline@elsewhere.example", "info@new.example"]
    write_rows(tmp_path / "list.csv", [["Received", "E-mail"], *(["2026-01-05", each] for each in wanted)])
    said = say("erase", "--file", tmp_path / "list.csv", code=1)
    assert re.findall(r"Entry (\d)", said) == ["2", "6"]
    assert re.search(rf"expo/2025/stand +has a scan +{ids['Z1']}", said)
    assert "--feed sales" in said
    assert site.ids().keys() == {name for name in ids if not name.startswith(("Z", "T1"))}
    details = ["quillfeather", "strangeways", "ivo.marsh@", "newcomer", "new.comer"]
    assert found(site, details) == []
    rows = [["A", "Nia", "Comer", "newcomer@gmail.com"], ["B", "Bo", "Ek", "info@new.example"]]
    write_rows(site.data / "expo/2030/registrations.csv", [HEADINGS[:4], *rows])
    badgelink("run", cwd=site.data.parent)
    assert ("A" in site.ids(), "B" in site.ids(), found(site, details)) == (False, True, [])


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
def test_a_list_needs_no_heading(tmp_path, name):
    (tmp_path / name).write_text(f"{FORMER}\n\n{MIRELA}\n", encoding="utf-8-sig")
    assert read_requests(tmp_path / name) == [FORMER, MIRELA]


def test_somebody_who_registers_again_returns_without_their_history(site, say, monkeypatch):
    say("erase", FORMER)
    headings, new = [*HEADINGS, "Registered At"], [*HER, OWN, "", FIRM, "Owner", "", "yes"]
    for edition, day in (("2030", TODAY), ("2031", LATER), ("2032", ""), ("2033", FUTURE)):
        write_rows(site.data / f"expo/{edition}/registrations.csv", [headings, ["N", *new, day]])
        write_rows(site.data / f"expo/{edition}/scans/s.csv", [["Scan ID", "Name", "Email"], ["S", " ".join(HER), OWN]])
    write_rows(site.data / "expo/2024/registrations.csv", [headings, *([*row, LATER] for row in ROWS["2024"])])
    assert [let_in(site, f"expo/{edition}") for edition in (2030, 2031, 2032, 2033)] == [[], ["N", "S"], [], []]
    assert "Z2" not in let_in(site, "expo/2024")

    folder = Folder(site.data.parent)
    for show in set(site.data.iterdir()) - {site.data / "expo"}:
        shutil.rmtree(show) if show.is_dir() else show.unlink()
    folder.run()
    assert "not a new one" in say("erase", "--admit", "expo/2023/registrations.csv:2", code=1)
    say("erase", "--admit", "expo/2032/registrations.csv:2")
    folder.run()
    hers = "from registrations r join registration_people using (registration_key) where last_name = 'Quillfeather'"
    assert site.rows(f"select list(r.edition order by r.edition), count(distinct person_id) {hers}") == [
        (["2031", "2032"], 1)
    ]
    with monkeypatch.context() as later:  # the day that was in the future comes
        later.setattr(returning, "date", mock.Mock(today=lambda: date.fromisoformat(FUTURE)))
        assert let_in(site, "expo/2033") == []
    say("erase", "expo/2032/N")
    assert [let_in(site, f"expo/{edition}") for edition in (2031, 2032)] == [[], []]
