import shutil

import pytest

from badgelink.assets.linkage.clustering.rulings import CONTRADICTED, GONE
from tests.linkage.harness import link, row, write

REGISTERED = [
    row("twin 1", "Orla Venning", "orla1@gmail.com", "Alphaworks", Badge_ID="71", Country="Ireland", Job_Title="Buyer"),
    row("twin 2", "Orla Venning", "ov@yahoo.com", "Betaline", Badge_ID="72", Country="Canada", Job_Title="Welder"),
    row("mover", "Casper Nolloway", "casper@gamma.example", "Gammatek", Badge_ID="73", Mobile="07700 900555"),
    *(row(f"copy {n}", "Hugo Brandreth", "hugo@delta.example", "Deltaform") for n in range(3)),
]
SCANNED = {
    "name only": {"Name": "Orla Venning"},
    "name and company": {"Name": "Venning, Orla", "Company": "BETALINE LTD"},
    "name and badge": {"Name": "Orla Venning", "Badge ID": "0071"},
    "reused badge": {"Name": "Petra Ollerton", "Company": "Omegon", "Badge ID": "73"},
    "lent badge": {"Name": "Petra Ollerton", "Company": "Gammatek", "Badge ID": "73"},
    "old address": {"Name": "C. Nolloway", "Email": "casper.n@earlier.example"},
    "other edition": {"Name": "Edda Marchbank", "Company": "Sigmatic"},
}


@pytest.fixture(scope="module")
def data(portfolio, tmp_path_factory):
    data = shutil.copytree(portfolio.data, tmp_path_factory.mktemp("scans") / "data")
    earlier = [row("before", "Casper Nolloway", "casper.n@earlier.example", "Earlier", Mobile="07700900555")]
    write(data / "planted/2025/registrations.csv", [*earlier, row("absent", "Edda Marchbank", company="Sigmatic")])
    write(data / "planted/2026/registrations.csv", REGISTERED)
    write(data / "planted/2026/scans/stand.csv", [{"Scan ID": own} | scan for own, scan in SCANNED.items()])
    write(data / "planted/2027/scans/stand.csv", [{"Scan ID": "nobody registered", "Name": "Orla Venning"}])
    return data


@pytest.fixture(scope="module")
def linked(data):
    return link(data)


def test_two_equally_good_namesakes_get_a_half_each(linked):
    assert dict(linked.candidates("name only")) == pytest.approx({"twin 1": 0.5, "twin 2": 0.5}, abs=0.01)


@pytest.mark.parametrize(
    ("scan", "owner"), [("name and company", "twin 2"), ("name and badge", "twin 1"), ("old address", "mover")]
)
def test_a_scan_finds_its_owner(linked, scan, owner):
    assert linked.candidates(scan)[0] == (owner, pytest.approx(1, abs=0.01))


@pytest.mark.parametrize("scan", ["reused badge", "lent badge", "other edition", "nobody registered"])
def test_a_badge_is_no_key_and_only_the_editions_people_are_candidates(linked, scan):
    assert sum(chance for _, chance in linked.candidates(scan)) < 0.01


def test_no_scan_has_more_than_one_owner(linked):
    sql = "select max(total) from (select sum(match_probability) as total from scan_candidates group by scan_key)"
    assert linked.rows(sql)[0][0] == pytest.approx(1)


def test_decisions_join_split_and_hold_through_chains(data):
    decisions = [
        ("twin 1", "twin 2", True),
        ("copy 0", "copy 1", False),
        ("name only", "mover", True),
        ("old address", "mover", False),
    ]
    linked = link(data, decisions)
    assert linked.are_one("twin 1", "twin 2")
    assert not linked.are_one("copy 0", "copy 1")
    assert linked.are_one("copy 0", "copy 2") or linked.are_one("copy 1", "copy 2")
    assert linked.candidates("name only")[0] == ("mover", 1)
    assert dict(linked.candidates("old address"))["mover"] == 0
    assert linked.rows("from decision_conflicts") == []


def test_decisions_that_cannot_hold_are_reported_and_not_applied(data):
    chain = [("twin 1", "mover", True), ("mover", "twin 2", True), ("twin 1", "twin 2", False)]
    two_owners = [("name only", "twin 1", True), ("name only", "twin 2", True)]
    linked = link(data, [*chain, *two_owners, ("mover", "no such row", True)])
    assert {frozenset(["twin 1"]), frozenset(["twin 2"])} <= linked.people
    assert linked.candidates("name only")[0][1] < 0.6
    assert dict(linked.rows("select reason, count(*) from decision_conflicts group by all")) == {
        CONTRADICTED: 5,
        GONE: 1,
    }


NAMES = [f"{first} {last}" for first in ("Ada", "Bruno", "Carys", "Dmitri", "Elif") for last in ("Hollin", "Varga")]


def small_edition(data, scans):
    """Ten people. The last two were given one badge number."""
    people = [row(f"R{n}", name, company=f"{name} Ltd", Badge_ID=f"50{min(n, 8)}") for n, name in enumerate(NAMES)]
    write(data / "show/2026/registrations.csv", people)
    for name, rows in scans.items():
        write(data / f"show/2026/scans/{name}.csv", rows)
    return link(data)


def test_a_number_alone_finds_its_one_holder_in_a_small_edition(tmp_path):
    by_badge = [{"Scan ID": f"badge {number}", "Badge ID": number} for number in ("0500", "501", "508", "777")]
    by_id = [{"Scan ID": f"id {number}", "Registration ID": number} for number in ("r2", "R9", "501")]
    linked = small_edition(tmp_path, {"badges": by_badge, "ids": by_id})
    for scan, owner in {"badge 0500": "R0", "badge 501": "R1", "id r2": "R2", "id R9": "R9"}.items():
        assert linked.candidates(scan) == [(owner, pytest.approx(0.995, abs=0.002))]
    assert dict(linked.candidates("badge 508")) == pytest.approx({"R8": 0.5, "R9": 0.5}, abs=0.01)
    assert linked.candidates("badge 777") == linked.candidates("id 501") == []


def test_a_number_alone_is_doubted_where_named_scans_show_that_numbers_are_reused(tmp_path):
    strangers = ("Greta Osk", "Hamid Pell", "Ilse Quorn", "Joss Rudd", "Kaja Stroud", "Lars Tebb")
    named = [{"Name": name, "Badge ID": f"50{n}"} for n, name in enumerate(strangers)]
    linked = small_edition(tmp_path, {"named": named, "bare": [{"Scan ID": "bare", "Badge ID": "507"}]})
    [(owner, chance)] = linked.candidates("bare")
    assert owner == "R7"
    assert 0.2 < chance < 0.85
