"""Invented people who are easy to get wrong, planted in a simulated portfolio."""

import shutil

import pytest

from tests.linkage.harness import ids, link, row, write

ONE_PERSON = {
    "short form": [row("", f"{name} Lindenzweig", company="Kinolza") for name in ("Traudi", "Traudelinde")],
    "umlaut": [row("", "Jörg Müllerstein", company="Obrasco GmbH"), row("", "JOERG MUELLERSTEIN", company="Obrasco")],
    "swapped": [row("", "Ottilie Vrandecic", company="Halvix"), row("", "Vrandecic Ottilie", company="Halvix Ltd")],
    "nickname": [row("", "William Tregarrick", company="Pendlow"), row("", "Bill Tregarrick", company="Pendlow")],
    "spelling": [row("", "Kathryn Oddlemere", company="Yarrix"), row("", "Katherine Oddlemere", company="Yarrix")],
    "double surname": [row("", "Ruth Quillon", company="Zembly"), row("", "Ruth Quillon-Harte", company="Zembly")],
    "marriage": [
        row("", "Ida Fenwarth", "ida.f@orlop.example", "Orlop"),
        row("", "Ida Brusk", "ida.f@orlop.example", "Orlop"),
    ],
    "cyrillic": [row("", "Радомир Златевски", company="Vardexa"), row("", "Radomir Zlatevski", company="Vardexa")],
    "han and latin": [row("", "薇 欧阳", "ouyang7@qq.com"), row("", "Wei Ouyang", "ouyang7@qq.com")],
    "job change": [
        row("", "Piers Galloweigh", "piers@oldco.example", "Oldco", Mobile="+44 7700 900771"),
        row("", "Piers Galloweigh", "pg@newco.example", "Newco", Mobile="07700900771"),
    ],
    "domain for company": [
        row("", "Nell Ashcombray", "nell@tovrin.example", "Tovrin Tools"),
        row("", "Nell Ashcombray", "nell@tovrin.example"),
        row("", "Nell Ashcombray", company="Tovrin"),
    ],
    "prolific": [
        row("", "Ansel Vorhaugen", company="Drumlo", Job_Title=f"Buyer {n % 40}", City=f"Town{n % 23}")
        for n in range(1000)
    ],
    "prolific, no employer": [row("", "Isolde Wrexhamby", Postcode="ZZ9 9ZZ", Job_Title="Sculptor")] * 1000,
}
DIFFERENT_PEOPLE = {
    "feminine form": [row("", f"{name} Hazzelwick", company="Orrum") for name in ("Gotthard", "Gotthardine")],
    "two Pauls": [row("", name, "paul@vexley.example", "Vexley") for name in ("Paul Radby", "Paul Ashaler")],
    "one letter": [row("", "Daniel Prockterby", company="Wexlo"), row("", "Daniela Prockterby", company="Wexlo")],
    "relatives": [
        row("", name, "family@grulling.example", "Grulling", Mobile="020 7946 0111", City="Leeds", Postcode="LS1 4AB")
        for name in ("Martin Grulling", "Helen Grulling", "Oscar Grulling")
    ],
    "assistant": [
        row("", name, "tess.varlow@bixmoor.example", "Bixmoor") for name in ("Tess Varlow", "Tom Vance", "Ann Oake")
    ],
    "placeholder": [
        row("", name, "ida@orlop.example", "Orlop") for name in ["TBC TBC"] * 2 + ["Guest 1"] * 2 + ["Misafir 2"] * 2
    ],
    "unlisted placeholder": [
        row("", "Vieras Vieras", f"a{n}@firm{n // 2}x.example", f"Firma{'abc'[n // 2] * 4}") for n in range(6)
    ],
    "one character": [row("", "伟 诸葛", company="Hanlux"), row("", "薇 诸葛", company="Hanlux")],
    "one name": [
        row("", "Wei Wang", f"wei.wang{n}@w{n * 7919}.example", f"Wx{n * 7919} Trading", Mobile=f"+86139{n * 7919:08}")
        for n in range(1, 1500)
    ],
    "one email": [
        row("", f"{a}{b}ina {b}{a}berg", "desk@agency.example")
        for a in ("Bal", "Cor", "Dun", "Fes")
        for b in ("mar", "tol", "vek")
    ],
}


@pytest.fixture(scope="module")
def linked(crowd, tmp_path_factory):
    data = shutil.copytree(crowd / "data", tmp_path_factory.mktemp("traps") / "data")
    cases = (
        ONE_PERSON
        | DIFFERENT_PEOPLE
        | {"initial": [row("", f"{name} Hexworthy", company="Ulmo") for name in ("John", "J.", "Jane")]}
    )
    planted = [
        each | {"Registration ID": own}
        for name, rows in cases.items()
        for own, each in zip(ids(name, rows), rows, strict=True)
    ]
    write(data / "planted/2024/registrations.csv", planted[0::2])
    write(data / "planted/2025/registrations.csv", planted[1::2])
    return link(data)


@pytest.mark.parametrize("name", ONE_PERSON)
def test_one_person_is_found(linked, name):
    assert linked.is_one_person(ids(name, ONE_PERSON[name]))


@pytest.mark.parametrize("name", DIFFERENT_PEOPLE)
def test_different_people_stay_apart(linked, name):
    assert linked.are_each_alone(ids(name, DIFFERENT_PEOPLE[name]))


def test_an_initial_that_fits_two_people_joins_neither_and_goes_to_review(linked):
    assert linked.are_each_alone(f"initial {n}" for n in range(3))
    sql = "select match_probability from scored_pairs where outcome = 'review' and ? in (left_key, right_key)"
    chances = [chance for (chance,) in linked.rows(sql, linked.key("initial 1"))]
    assert len(chances) == 2
    assert 0.7 < sum(chances) <= 1.01


def test_a_shared_inbox_is_only_its_namesakes_own(linked):
    sql = "select first_name from registration_people where registration_id like 'assistant %' and has_own_email"
    assert linked.rows(sql) == [("Tess",)]


def test_a_block_that_is_too_large_is_split_and_counted(linked):
    assert linked.rows("select split_blocks > 0 from blocking_rules where step = 'career' and rule = 'name'") == [
        (True,)
    ]
