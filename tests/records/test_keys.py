"""A key stays with its row, and never passes to another person."""

import hashlib
import shutil
import zlib

import pytest

from badgelink.assets.store.claims import Claim
from badgelink.assets.store.database import open_store
from badgelink.assets.store.decisions import add_decision, current_decisions
from badgelink.assets.store.keys.ledgers import possible_heirs, probable_heirs
from badgelink.assets.store.keys.marks import MARKS, marks_of
from badgelink.assets.store.loading import remember
from tests.records.histories import Folder, changed, keys_of, visitor

EXPO = "expo/2025"
CROWD = [visitor(number) for number in range(10)]
TIMED = [changed(row, registered_at=f"2025-03-01 09:{minute:02}") for minute, row in enumerate(CROWD)]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def fate(folder, before, after):
    """What became of the key of one row, which stands first in an export that is otherwise unchanged."""
    others = [{heading: row.get(heading, "") for heading in before} for row in CROWD[1:]]
    old, new = (folder.keys(EXPO, [row, *others]) for row in (before, after))
    assert old[1:] == new[1:]
    assert folder.keys(EXPO) == new
    with open_store(folder.warehouse) as store:
        probable, possible = probable_heirs(store)["key"].to_pylist(), possible_heirs(store, old)
    assert folder.keys(EXPO, [before, *others]) == old
    return "kept" if old == new else "probable" if new[0] in probable else "possible" if possible else "new"


ANN = visitor(0, first="Ann", last="Müller", email="ann@acme.example", company="Acme")
NO_ID, NO_EMAIL, INBOX = {"id": None}, {"email": None}, {"email": "info@acme.example"}


@pytest.mark.parametrize(
    ("start", "change", "expected"),
    [
        ({}, {"id": "X1"}, "kept"),
        ({}, {"id": "X1", "title": "Director", "company": "Acme Ltd"}, "kept"),
        ({}, {"email": "a.muller@acme.example"}, "kept"),
        ({}, {"first": "Dr. ANN", "last": "MULLER"}, "kept"),
        ({}, {"first": "Müller", "last": "Ann"}, "kept"),
        ({}, {"first": "A."}, "kept"),
        ({}, {"last": "Duarte"}, "kept"),
        ({"first": "An"}, {"first": "Ann"}, "kept"),
        (NO_EMAIL, {"last": "Mueller"}, "kept"),
        (NO_ID, {"title": "Director"}, "kept"),
        (NO_ID | NO_EMAIL, {"title": "Director"}, "kept"),
        (NO_ID | {"mobile": "+44 7700 900123"}, {"email": "am@acme.example"}, "kept"),
        (NO_ID, {"email": "am@acme.example"}, "probable"),
        ({}, {"email": "ann@borealis.example", "company": "Borealis"}, "probable"),
        (INBOX, {"first": "Axel"}, "probable"),
        (INBOX, {"last": "Duarte"}, "probable"),
        ({}, {"id": "X1", "email": "ann@borealis.example", "company": "Borealis"}, "possible"),
        ({}, {"first": "Axel", "email": "axel@acme.example"}, "possible"),
        ({}, {"first": "Bo", "last": "Ek", "email": "bo@acme.example"}, "new"),
        ({}, {"first": "Bo", "last": "Ek"}, "new"),
        ({}, {"first": "Karl"}, "new"),
        (NO_EMAIL, {"last": "Duarte"}, "new"),
    ],
)
def test_a_corrected_row_keeps_its_key_and_a_new_holder_does_not_get_it(folder, start, change, expected):
    assert fate(folder, changed(ANN, **start), changed(ANN, **start | change)) == expected


def test_a_first_key_is_the_one_that_version_1_made(folder):
    digest = hashlib.md5(b"expo\x1f2025\x1fR0").digest()
    assert folder.keys(EXPO, CROWD)[0] == int.from_bytes(digest[8:], "little") >> 1


def test_marks_are_those_that_this_format_has_always_made(folder):
    """If this fails, the keys in a ledger that an earlier release wrote no longer find their rows."""
    more = {"mobile": "+44 (0)7700 900-417", "city": "Łódź", "registered_at": "2025-03-01 09:30:59"}
    folder.save(EXPO, [changed(ANN, first=None, last=None, name="Dr. Müller, Ann", badge_id="007", **more)])
    rows = folder.read(EXPO).rows
    [marks] = marks_of(rows.raw_registrations, rows.raw_scans).select(MARKS).to_pylist()
    texts = {"id": "R0", "exhibitor": "", "badge": "7", "given": "ann", "surname": "muller", "email": ANN["Email"]}
    texts |= {"company": "acme", "title": "buyer", "place": "łódź", "initial": "a", "head": "mu", "tail": "er"}
    expected = {name: zlib.crc32(text.encode()) for name, text in texts.items()}
    expected |= {"phone": zlib.crc32(b"00900417") % 2**16, "time": 29_013_690}
    assert {name: mark % 2**32 for name, mark in marks.items()} == expected


def test_keys_follow_rows_whose_ids_are_shifted_while_they_are_corrected(folder):
    namesakes = [changed(ANN, id="R10"), changed(ANN, id="R11", email="ann2@acme.example")]
    before = folder.keys(EXPO, rows := [*CROWD, *namesakes])
    shifted = [changed(row, id=f"R{n + 1}", title="Director") for n, row in enumerate(rows)]
    *after, newcomer = folder.keys(EXPO, [*shifted, visitor(20, id="R0")])
    assert after == before
    assert newcomer not in before


def test_a_refused_edition_leaves_no_trace(folder):
    before = folder.keys(EXPO, CROWD)
    folder.save(EXPO, [visitor(20, id="R0")])
    stored = folder.warehouse.store.read_bytes()
    assert keys_of(folder.read(EXPO))[0] not in before
    assert folder.warehouse.store.read_bytes() == stored


def test_twins_that_are_renumbered_get_new_keys_and_only_a_different_follows(folder):
    twins = [changed(ANN, id="T1"), changed(ANN, id="T2")]
    first, second, other, *_ = folder.keys(EXPO, [*twins, *CROWD])
    with open_store(folder.warehouse) as store:
        add_decision(store, Claim("people", False, frozenset({first}), frozenset({second})), "command", "Tester")
        add_decision(store, Claim("people", True, frozenset({first}), frozenset({other})), "command", "Tester")
    heirs = folder.keys(EXPO, [changed(ANN, id="T2"), changed(ANN, id="T3"), *CROWD])[:2]

    def links():
        found = [tuple(link.values()) for link in current_decisions(folder.warehouse).to_pylist()]
        return {(frozenset(keys), is_same) for *keys, is_same in found if set(keys) <= {*heirs, other}}

    assert {first, second}.isdisjoint(heirs)
    assert links() == {(frozenset(heirs), False)}
    with open_store(folder.warehouse) as store:
        add_decision(store, Claim("people", True, *(frozenset({key}) for key in heirs)), "command", "Tester")
    assert links() == {(frozenset(heirs), True)}


@pytest.mark.parametrize(
    ("rows", "name", "later"),
    [
        (CROWD, "fair/2025", [changed(row, id=f"X{n}") for n, row in enumerate([*CROWD, visitor(20)])]),
        (CROWD, "expo/2024", CROWD),
        (TIMED, "fair/2024", [*TIMED, *map(visitor, range(20, 30))]),
    ],
)
def test_a_renamed_edition_keeps_its_keys_and_its_old_name_starts_afresh(folder, rows, name, later):
    before = folder.keys(EXPO, rows)
    folder.move(EXPO, name)
    assert folder.keys(name, later)[:10] == before
    assert folder.load(name).renamed_from == [EXPO]  # said again, in case the run that was first told failed
    assert set(folder.keys(EXPO, [visitor(40 + n, id=f"R{n}") for n in range(10)])).isdisjoint(before)
    assert folder.load(name).renamed_from == []


def test_an_edition_may_get_its_old_name_back(folder):
    before = folder.keys(EXPO, CROWD)
    for old, new in ((EXPO, "fair/2025"), ("fair/2025", EXPO)):
        folder.move(old, new)
        loaded = folder.load(new)
        assert (keys_of(loaded), loaded.renamed_from) == (before, [old])


@pytest.mark.parametrize("rows", [CROWD, TIMED])
def test_an_unmounted_edition_does_not_lose_its_keys_to_next_years(folder, rows):
    before = folder.keys(EXPO, rows)
    folder.remove(EXPO)
    folder.save("expo/2026", [*CROWD, visitor(20)])
    loaded = folder.load("expo/2026")
    assert (loaded.renamed_from, set(keys_of(loaded)) & set(before)) == ([], set())
    assert folder.keys(EXPO, rows) == before


def test_a_copy_takes_nothing_over_but_is_known_to_be_one(folder):
    before = folder.keys(EXPO, CROWD)
    shutil.copytree(folder.data / EXPO, folder.data / "expo/2025-copy")
    copy = folder.load("expo/2025-copy")
    assert (copy.renamed_from, folder.keys(EXPO)) == ([], before)
    with open_store(folder.warehouse) as store:
        assert possible_heirs(store, before) == {old: {new} for old, new in zip(before, keys_of(copy), strict=True)}


def test_only_one_of_two_editions_that_are_read_together_takes_the_keys_over(folder):
    before = folder.keys(EXPO, CROWD)
    folder.remove(EXPO)
    for name in ("a/2025", "b/2025"):
        folder.save(name, CROWD)
    first, second = [remember(folder.warehouse, each) for each in [folder.read("a/2025"), folder.read("b/2025")]]
    assert (keys_of(first), first.renamed_from) == (before, [EXPO])
    assert (set(keys_of(second)) & set(before), second.renamed_from) == (set(), [])


def test_scans_keep_their_keys_when_their_file_is_renamed(folder):
    scans = [{"Scan ID": f"S{n}", **changed(row, id=None)} for n, row in enumerate(CROWD)]
    folder.save(EXPO, scans, "scans/a.csv")
    folder.save(EXPO, scans[:5], "scans/m.csv")
    before = folder.keys(EXPO, CROWD)
    folder.move(f"{EXPO}/scans/a.csv", f"{EXPO}/scans/b.csv")
    assert folder.keys(EXPO) == before
    assert len(set(before)) == 25
