"""However an erased person's row comes back, it stays out. Their colleagues and namesakes come in."""

import shutil
from itertools import product

import pyarrow as pa
import pytest

from badgelink.assets.normalising import normalise
from badgelink.assets.store.erased.hashes import clues_of, define_clues, hashes_to_keep, in_one_shape
from badgelink.assets.store.erased.names import kept_forms, sought_forms
from badgelink.assets.warehouse import connect
from tests.records.histories import Folder, changed, visitor

EXPO, INBOX = "expo/2025", "info@firm0.example"
CROWD = [visitor(number) for number in range(10)]
OWN = visitor(0, id="own", first="Łukasz", last="Weißbrod", email="l.weissbrod@gmail.com")
SHARED = visitor(0, id="shared", first="Jörg", last="Tannhofer", email=INBOX)
NO_EMAIL = visitor(0, id="none", first="Una", last="Reidling", email="")
COLLEAGUE = visitor(0, id="colleague", first="Jutta", last="Tannhofer", email=INBOX)
AWAY = changed(NO_EMAIL, id="away", email="una@former.example", company="Former")


@pytest.fixture(scope="module")
def erased(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("erased"))
    folder.save(EXPO, [*CROWD, OWN, SHARED, NO_EMAIL, COLLEAGUE])
    folder.save("expo/2020", [AWAY])
    folder.run()
    folder.command("decide", "same", "away", "none")
    folder.run()
    folder.remove("expo/2020")
    folder.run()
    for each in ("own", "shared", "none"):
        folder.command("erase", each)
    return folder.data.parent


@pytest.fixture
def folder(erased, tmp_path):
    return Folder(shutil.copytree(erased, tmp_path / "copy"))


def let_in(folder, name, rows):
    folder.save(name, [changed(row, id=row["Registration ID"] or f"X{n}") for n, row in enumerate(rows)])
    return folder.load(name).rows.raw_registrations["registration_id"].to_pylist()


def test_their_own_address_keeps_them_out_by_itself(folder):
    rows = [
        changed(OWN, id="", first=first, last=last, email=email)
        for first, last in (("Lukasz", "WEISSBROD"), ("Lucas", "Wiesbrot"), ("", ""), ("Bo", "Ek"))
        for email in (OWN["Email"], "LWeissbrod+expo@googlemail.com", "Ł W <l.weissbrod@gmail.com>")
    ]
    assert let_in(folder, "other/2030", [*rows, changed(OWN, id="namesake", email="lw@other.example")]) == ["namesake"]


def test_a_shared_address_needs_their_name_in_any_spelling(folder):
    names = [
        ("Joerg", "TANNHOFER"),
        ("J.", "Tannhofer"),
        ("Dr Jörg K.", "Tannhofer, FRICS"),
        ("Tannhofer", "Jorg (Jo)"),
    ]
    rows = [changed(SHARED, id="", first=first, last=last) for first, last in names]
    others = [COLLEAGUE, changed(SHARED, id="newcomer", first="Jens")]
    # Jutta is J. Tannhofer too, but a row that may be either is withheld.
    assert let_in(folder, "other/2030", rows + others) == ["colleague", "newcomer"]


@pytest.mark.parametrize("others", [CROWD, [visitor(30)]], ids=["recognised", "changed beyond recognition"])
def test_somebody_with_no_email_stays_out_of_a_renamed_edition(folder, others):
    folder.move(EXPO, "fair/2025")
    for row in (NO_EMAIL, changed(NO_EMAIL, id="X", title="Owner"), changed(NO_EMAIL, last="Riedlinger")):
        assert len(let_in(folder, "fair/2025", [row, *others])) == len(others)


def test_they_stay_out_of_a_copy_of_their_edition_but_a_namesake_enters_another(folder):
    for _ in range(2):
        assert "none" not in let_in(folder, "expo/2025-copy", [*CROWD, COLLEAGUE, NO_EMAIL])
    folder.save("expo/2020", [AWAY])
    assert let_in(folder, "other/2030", [NO_EMAIL]) == ["none"]


def test_a_row_that_was_away_when_they_were_erased_stays_out_too(folder):
    assert let_in(folder, "expo/2020", [changed(AWAY, id="X", title="Owner"), visitor(30)]) == ["R30"]


def test_an_erased_rows_id_gives_its_next_holder_another_key(folder):
    with folder.warehouse.read() as db:
        assert not db.sql("from registrations where registration_id = 'own'").fetchall()
    fresh = Folder(folder.data.parent / "fresh")
    assert folder.keys(EXPO, [visitor(30, id="own")]) != fresh.keys(EXPO, [visitor(30, id="own")])


def test_names_and_addresses_are_compared_at_least_as_coarsely_as_the_linker_does():
    names = [
        "Łukasz Weiß",
        "Jörg de la Peña",
        "Þóra Ødegård",
        "Seán O'Næss",
        "Ann-Marie Işık",
        "Дмитрий Ёлкин",
        "王小明",
    ]
    forms = ["{}", "Prof. Dr.-Ing. {}", "{}, PhD, FRICS", "{} (she/her)", "Rev Mrs {} MBA CPA", '{} "Jo"']
    typed = [form.format(case(name)) for name in names for form in forms for case in (str, str.upper)]
    typed += [
        "Lukasz Weiss",
        "Weiß, Łukasz",
        "Łukasz K. Weiß",
        "Thora Odegard",
        "Sean ONaess",
        "Ann Marie Isik",
        "王 小明",
    ]
    emails = [
        "a.b@gmail.com",
        "AB+x@googlemail.com",
        "A B <ab@gmail.com>",
        "a. b@x.example",
        "a.b+y@x.example; c@x.example",
    ]
    rows = pa.table({"full_name": typed, "email": [emails[n % len(emails)] for n in range(len(typed))]})
    staged = normalise(rows).append_column("typed", rows["email"]).to_pylist()

    def key(row):
        return " ".join(filter(None, (row["given_key"], row["surname_key"])))

    alike = [(one, other) for one, other in product(staged, staged) if key(one) == key(other)]
    assert len(alike) > 8 * len(staged)
    for one, other in alike:
        kept = kept_forms(one["full_name"]) | kept_forms(key(one))
        assert kept & sought_forms(other["full_name"], False), (one["full_name"], other["full_name"])
    with connect() as db:
        define_clues(db, "")
        spelt = {row["typed"]: row["email_key"] for row in staged}
        assert {
            each: db.execute("select one_spelling(first_address(?))", [each]).fetchone()[0] for each in spelt
        } == spelt


def test_the_hashes_are_those_that_this_format_has_always_made(tmp_path):
    """If this fails, people who were erased with an earlier release come back."""
    folder = Folder(tmp_path)
    folder.save(EXPO, [changed(OWN, mobile="+44 7700 900417", registered_at="2025-03-01 09:30", city="Łódź")])
    rows = folder.read(EXPO).rows
    with connect() as db:
        db.register("registrations", rows.raw_registrations)
        db.register("scans", rows.raw_scans)
        define_clues(db, "salt")
        clues = clues_of(db, in_one_shape())
    assert {clue.kind: (clue.bucket, min(hashes_to_keep(clue, "salt")).digest.hex()[:8]) for clue in clues} == {
        "email": (29466226009, "52b4c15d"),
        "phone": (271122, "0ff6d29d"),
        "details": (326172, "176354a4"),
        "time": (393325, "5c7e4be2"),
        "id": (394350, "4b2261c1"),
    }
