"""Decisions through real runs."""

import csv

from badgelink.assets.store.database import revision
from tests.review.helpers import people, query, regulars


def rewrite(data, full_id, copies):
    """Put rows with the ids `copies`, alike in all else, in place of one registration."""
    show, edition, registration_id = full_id.split("/")
    path = data / show / edition / "registrations.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    [row] = [each for each in rows if each["Registration ID"] == registration_id]
    rows.remove(row)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(row))
        writer.writeheader()
        writer.writerows([*rows, *(row | {"Registration ID": each} for each in copies)])


def test_decisions_outlive_the_database_the_model_and_a_registration(warehouse_copy, data_copy, badgelink, decide):
    def states():
        lines = decide("list").splitlines()[1:-2]
        return [line.partition(" UTC ")[2].split()[0] for line in lines]

    a, b, c, d, e, f, g = regulars(warehouse_copy, 3)[:7]
    wide, strayed = regulars(warehouse_copy, 6)[:2]
    lone = regulars(warehouse_copy, 1)[0]
    decide("same", a[0], b[0])
    decide("same", c[0], d[0])
    decide("same", d[0], e[0])
    decide("different", c[0], e[0])
    decide("split", *wide[1][:3])
    decide("different", *f[1][:2])
    decide("same", lone[0], g[0])
    decide("same", strayed[0], g[0])
    decide("split", strayed[1][0])  # before any run has applied the join

    rewrite(data_copy, a[1][0], [])
    rewrite(data_copy, lone[1][0], [])
    twin = strayed[1][1]
    rewrite(data_copy, twin, [twin.rpartition("/")[2], "twin"])
    warehouse_copy.database.unlink()
    badgelink("run", data_copy, "--warehouse", warehouse_copy.folder, "--merge-at", 0.9999)

    assert len(people(warehouse_copy, a[2] + b[2])) == 1
    assert people(warehouse_copy, c[2]).isdisjoint(people(warehouse_copy, e[2]))
    assert people(warehouse_copy, wide[2][:3]).isdisjoint(people(warehouse_copy, wide[2][3:]))
    assert len(people(warehouse_copy, f[2][:2])) == 2
    assert (
        people(warehouse_copy, g[2]) == people(warehouse_copy, strayed[2][1:]) != people(warehouse_copy, strayed[2][:1])
    )
    reported = {
        key for link in query(warehouse_copy, "select left_key, right_key from decision_conflicts") for key in link
    }
    assert {a[2][0], lone[2][0]} <= reported
    assert reported & set(c[2] + d[2] + e[2])
    assert states() == ["holds", *["contradicted"] * 3, "holds", "holds", "gone", "holds", "holds"]

    before = revision(warehouse_copy)
    decide("withdraw", 4, 6)
    decide("split", b[1][0])  # a stray leaves a joined person, and the join stands
    decide("different", twin, "twin")
    assert revision(warehouse_copy) != before
    badgelink("run", data_copy, "--warehouse", warehouse_copy.folder, "--merge-at", 0.5)

    assert len(people(warehouse_copy, c[2] + d[2] + e[2])) == 1
    assert len(people(warehouse_copy, f[2][:2])) == 1
    assert people(warehouse_copy, a[2]) == people(warehouse_copy, b[2][1:]) != people(warehouse_copy, b[2][:1])
    assert people(warehouse_copy, wide[2][:3]).isdisjoint(people(warehouse_copy, wide[2][3:]))
    [(twins_person,)] = query(
        warehouse_copy, "select person_id from registration_people where registration_id = 'twin'"
    )
    assert twins_person not in people(warehouse_copy, strayed[2][1:2])
    assert set(states()) == {"holds", "gone", "withdrawn"}
