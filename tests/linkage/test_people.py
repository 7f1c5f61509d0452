"""Invented people whose names or addresses mislead, planted in a small simulated portfolio."""

import pytest

from badgelink.app.simulator import simulate
from tests.linkage.harness import ids, link, row, write


def at(year, name, email="", company="", **more):
    return year, row("", name, email, company, **more)


def whole(year, name, email="", company=""):
    return year, row("", "", email, company, Full_Name=name)


DESK = {"Job_Title": "Buyer", "City": "Ludlow", "Country": "UK"}
HOME = {"Job_Title": "Student", "City": "Tenby", "Mobile": "07700 900412"}

ONE_PERSON = {
    "credentials": [
        whole(2024, "Thaddeus Okonkwo-Hale, PhD, PMP", "", "Ure"),
        at(2025, "Thaddeus Okonkwo-Hale", company="Ure"),
    ],
    "no space in Japanese": [whole(2024, "鷲尾健太郎", "", "Wye"), whole(2025, "鷲尾 健太郎", "", "Wye")],
    "typo": [at(2024, "Cornelius Vantongeren", company="Ashby"), at(2025, "Corneluis Vantongeren", company="Brecon")],
    "run together": [at(2024, "Orla Pennyfeather", company="Calder"), whole(2025, "orlapennyfeather", "", "Calder")],
    "run together, surname first": [at(2024, "Zhenwu Qiao", company="Dovey"), whole(2025, "qiaozhenwu", "", "Dovey")],
    "three words, surname first": [
        at(2024, "Yongbiao Kuang", company="Exe"),
        whole(2025, "Kuang Yong Biao", "", "Exe"),
    ],
    "two surnames": [at(2024, "Fulvio Tarquinetti", company="Fal"), whole(2025, "Fulvio Tarquinetti Borso", "", "Fal")],
    "first name alone": [at(2024, "Bhanuprakash Oke", company="Gade"), whole(2025, "Bhanuprakash", "", "Gade")],
    "login": [at(2025, "Tobias Wrenfield", "tw.heron@gmail.com"), whole(2025, "twrenfield", "tw.heron@gmail.com")],
    "adopted name": [at(2024, "Jianfeng Qiu", "jfq88@163.com"), at(2025, "Kevin Qiu", "jfq88@163.com")],
    "adopted name, twice at one edition": [
        at(2025, name, "wbq@126.com") for name in ("Weibiao Qian", "Weibiao Qian", "Jacky Qian")
    ]
    + [at(2024, "Jacky Qian", "wbq@126.com")],
    "surname in the mailbox": [
        at(2024, "Ottoline Verrinder", "ottoline@otter.example"),
        whole(2025, "Ottoline", "overrinder@piddle.example"),
    ],
    "subdomains": [
        at(2024, "John Smith", "js@lab.east.quarle.co.uk"),
        at(2025, "John Smith", "js@west.quarle.co.uk"),
    ],
    "stated nickname": [whole(2024, "Nkechi (Grace) Obiorah", "", "Hull"), at(2025, "Grace Obiorah", company="Hull")],
    "work address alone": [
        at(2024, "Ines Farrowby", "ines@irwell.example", "Irwell"),
        at(2025, "", "ines@irwell.example"),
    ],
    "webmail alone": [
        at(2023, "Hob Garrowby", "hg.teal@gmail.com"),
        *(at(y, "", "hg.teal@gmail.com") for y in (2024, 2025)),
    ],
    "gmail's aliases": [
        at(2023, "John Smith", "j.smith.tern@gmail.com", "Kennet"),
        at(2025, "John Smith", "jsmithtern+expo@googlemail.com", "Lune"),
    ],
    "suffix left off": [
        at(2024, "Hank Dobberly Jr", "hank@medway.example", "Medway"),
        at(2025, "Hank Dobberly", "hank@medway.example", "Medway"),
    ],
    "rare name, two webmails": [
        at(2024, "Ysolde Quarrendon", "yq1@gmail.com"),
        at(2025, "Ysolde Quarrendon", "ys@aol.com"),
    ],
    "booked once": [
        at(2024, "Alaric Mountjoy", "alaric.mountjoy@nene.example", "Nene"),
        at(2025, "Alaric Mountjoy", "hbrook@nene.example", "Nene"),
    ],
    "always booked": [at(year, "Aubrey Lisle", "helen.wood@ouse.example", "Ouse") for year in (2024, 2025)],
}
DIFFERENT_PEOPLE = {
    "near names": [at(2024, "Xiaotao Li", company="Parrett"), at(2025, "Xiaochao Li", company="Quenby")],
    "one syllable more": [at(2024, "Meng Zhang", company="Ribble"), at(2025, "Mengqi Zhang", company="Soar")],
    "near in pinyin": [at(2024, "Zihao Wang", company="Arun"), at(2025, "Zhihao Wang", company="Bure")],
    "no umlaut in pinyin": [at(2024, "Yuelin Chen", company="Cam"), at(2025, "Yulin Chen", company="Dee")],
    "generations": [at(2025, f"Clyde Ambersley {suffix}", company="Tamar", **HOME) for suffix in ("Sr.", "Jr.")],
    "generations, one inbox": [at(2025, f"Otis Yelverby {suffix}", "oy@aol.com") for suffix in ("Jr", "III")],
    "father without a suffix": [
        at(2025, "Burl Kettering", "burl@usk.example", "Usk"),
        at(2025, "Burl Kettering Jr", "bk2@usk.example", "Usk"),
    ],
    "spelt in their mailboxes": [
        at(2025, f"{name} Vadgaonker", f"{name}@vyrnwy.example", "Vyrnwy", **DESK) for name in ("Hitesh", "Ritesh")
    ],
    "one word of two": [whole(2025, f"Abdul {name} Zarkhani", "", "Wear") for name in ("Rahim", "Karim")],
    "twins": [at(2025, f"{name} Loxworthy", "loxworthys@gmail.com", **HOME) for name in ("Mason", "Jason")],
    "child with an English name": [at(2025, f"{name} Zhuang", "zh88@163.com") for name in ("Guoping", "Emily")],
    "one public suffix": [at(2025, "Mary Jones", "mj@roding.ac.uk"), at(2025, "Ivo Lark", "il@sowe.ac.uk")],
    "brothers in turn": [
        at(year, f"{name} Tilsworth", "tilsworths@aol.com") for year, name in ((2024, "Harry"), (2025, "Larry"))
    ],
    "spouses in turn": [
        at(year, f"{name} Orsolani", "orsolani@libero.it") for year, name in ((2024, "Fiorenzo"), (2025, "Fiorenza"))
    ],
    "one mailbox spelt from both": [
        at(year, f"{name} Quennell", "aquennell@aol.com") for year, name in ((2024, "Agnes"), (2025, "Arthur"))
    ],
    "blank rows on a borrowed address": [
        at(year, name, "laura.green@teme.example", "Teme")
        for year, name in ((2023, "Osric Vell"), (2024, ""), (2025, ""))
    ],
    "spouses": [at(2025, f"{name} Brassac", "brassac@orange.fr", "Yare") for name in ("Michel", "Michele")],
    "one first name": [
        at(year, f"Sigrun {name}", company="Zeal", **DESK) for year, name in ((2024, "Ott"), (2025, "Fay"))
    ],
    "one first name, one inbox": [at(2025, f"Dermot {name}", "pa7@aire.example", "Aire") for name in ("Ilk", "Ovey")],
    "an ordinary name alone": [
        at(year, "Paolo Bianchi", email, Country="Italy")
        for year, email in ((2024, "gufo@gmail.com"), (2025, "pb@libero.it"))
    ],
    "relay": [at(year, "Peter Taylor", f"x{year}k@privaterelay.appleid.com") for year in (2024, 2025)],
    "blank seats": [at(2025, name, "ivor.pask@brue.example", "Brue") for name in ("Ivor Pask", "", "")],
    "a guest": [
        at(2024, "Edda Rooke", "edda@colne.example", "Colne"),
        at(2025, "Guest 1", "edda@colne.example", "Colne"),
    ],
    "one word, booked": [
        at(2025, "Una Threlk", "una.threlk@dart.example"),
        whole(2025, "Sukarno", "una.threlk@dart.example"),
    ],
}
# Brothers with several assistants' addresses, who must not teach that Rufus is a nickname of Barnaby.
BROTHERS = [
    at(year, f"{name} Oxenby", f"desk{year}@eden.example", "Eden")
    for name in ("Rufus", "Barnaby")
    for year in (2023, 2024, 2025)
]


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    simulate(folder, rows=3000, seed=2)
    planted = {}
    for name, rows in (ONE_PERSON | DIFFERENT_PEOPLE | {"brothers": BROTHERS}).items():
        for own, (year, each) in zip(ids(name, rows), rows, strict=True):
            planted.setdefault((year, "Full Name" in each), []).append(each | {"Registration ID": own})
    for (year, is_whole), rows in planted.items():
        write(folder / f"data/foodfair/{year}/registrations-{is_whole}.csv", rows)
    return link(folder / "data")


@pytest.mark.parametrize("name", ONE_PERSON)
def test_one_person_is_found(linked, name):
    assert linked.is_one_person(ids(name, ONE_PERSON[name]))


@pytest.mark.parametrize("name", DIFFERENT_PEOPLE)
def test_different_people_stay_apart(linked, name):
    assert linked.are_each_alone(ids(name, DIFFERENT_PEOPLE[name]))


def test_an_address_that_spells_somebody_else_is_not_the_persons_own(linked):
    sql = "select has_own_email from registration_people where registration_id like '%booked%' order by registration_id"
    always, once = [False, False], [True, False]
    assert [own for (own,) in linked.rows(sql)][:4] == always + once


def test_subdomains_are_one_employer_and_a_public_suffix_is_none(linked):
    sql = "select count(distinct employer) from employers where field = 'domain' and regexp_matches(value, ?)"
    assert linked.rows(sql, r"quarle\.co\.uk$") == [(1,)]
    assert linked.rows(sql, r"^(roding|sowe)\.ac\.uk$") == [(2,)]


def test_one_family_teaches_no_nickname(linked):
    assert linked.rows("from name_variants where kind = 'nickname' and value in ('rufus', 'barnaby')") == []
    assert not linked.are_one("brothers 0", "brothers 3")


def test_a_variant_never_outweighs_exact_agreement(linked_crowd):
    sql = """select max(given_bits) filter (given_level = 2) <= max(given_bits) filter (given_level = 1)
             from scored_pairs group by model"""
    assert set(linked_crowd.rows(sql)) == {(True,)}


def test_names_are_misspelt_as_often_across_employers_as_within_one(linked_crowd):
    sql = "select m from match_weights where comparison = 'given' and level = 2 and model like '%employer%'"
    rates = [m for (m,) in linked_crowd.rows(sql)]
    assert max(rates) < 1.1 * min(rates)


def test_single_words_under_their_owners_addresses_are_logins_where_nobody_books_for_others(tmp_path):
    handles = ["kestrel", "mudlark", "zorblat", "quixote", "fizzbin", "wombat", "yaffle", "nimbus", "gizmo", "tadpole"]
    people = [(f"{given} {a}{b}", f"u{n}{a}{b}@gmail.com") for n, given in enumerate(["Ann", "Bob"]) for a in
              ("Har", "Mel", "Cor", "Dun", "Sel") for b in ("by", "ton", "wick", "ley", "ford")]  # fmt: skip
    handles += [handle[::-1] for handle in handles[:3]]
    write(tmp_path / "show/2025/registrations.csv", [row(f"r{n}", *each) for n, each in enumerate(people)])
    logins = [{"Registration ID": f"l{n}", "Name": name, "Email": people[n][1]} for n, name in enumerate(handles)]
    write(tmp_path / "show/2026/registrations.csv", logins)
    linked = link(tmp_path)
    assert all(linked.are_one(f"r{n}", f"l{n}") for n in range(len(handles)))
