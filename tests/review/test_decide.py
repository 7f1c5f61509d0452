"""`badgelink decide`, singly and by sheet."""

import csv
from datetime import UTC, datetime

import duckdb
import openpyxl
import pytest

from badgelink.assets.store.decisions import current_decisions
from tests.review.helpers import people, query, regulars, stored


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_csv(path, rows, encoding="utf-8", delimiter=","):
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def test_a_decision_records_who_and_when_and_a_contradiction_is_told_at_once(decide, warehouse_copy):
    a, b, c = (person for person, _, _ in regulars(warehouse_copy, 2)[:3])
    started = datetime.now(UTC).replace(microsecond=0)
    assert "contradicts" not in decide("same", a, b, "--by", "Ann\x1b[2J") + decide("different", a, c)
    assert "says so already" in decide("same", b, a)
    told = decide("same", b, c)
    assert "contradicts:\n  decision 1 (same, by Ann" in told
    assert "decision 2 (different" in told
    assert datetime.fromisoformat(stored(warehouse_copy)[0].decided_at) >= started
    listing = decide("list", "--problems")
    assert "3 contradicted" in listing
    assert "\x1b" not in told + listing

    assert "no decision 9" in decide("withdraw", 2, 9, status=1)
    assert not all(current_decisions(warehouse_copy)["is_same"].to_pylist())
    decide("withdraw", 2)
    assert all(current_decisions(warehouse_copy)["is_same"].to_pylist())
    assert "2 waiting, 1 withdrawn" in decide("list")


def test_a_registration_against_its_own_person_is_a_split(decide, warehouse_copy):
    person, ids, keys = regulars(warehouse_copy, 3)[0]
    decide("different", person, ids[1])
    [claim] = [each.claim for each in stored(warehouse_copy)]
    assert (claim.kind, claim.left, claim.right) == ("split", {keys[1]}, {keys[0], keys[2]})


def test_what_cannot_be_meant_is_refused(decide, warehouse_copy):
    (person, ids, _), (_, other_ids, _) = regulars(warehouse_copy, 2)[:2]
    scans = [scan for (scan,) in query(warehouse_copy, "select scan_id from scan_matches limit 2")]
    assert "decide split" in decide("different", person, person, status=1)
    assert "'nobody'" in decide("same", person, "nobody", status=1)
    assert "Both IDs name scans" in decide("same", *scans, status=1)
    assert "leave at least one" in decide("split", *ids, status=1)
    assert "of one person" in decide("split", ids[0], other_ids[0], status=1)
    assert stored(warehouse_copy) == []


def test_a_workbook_comes_back_filled_in(decide, warehouse_copy, tmp_path):
    path = tmp_path / "queue.xlsx"
    decide("sheet", path, "--limit", 2)
    assert "exists" in decide("sheet", path, status=1)
    book = openpyxl.load_workbook(path)
    book.active["A2"], book.active["B2"], book.active["A4"] = "Same ", "Ann", "no"
    book.save(path)
    answered = {book.active.cell(row, book.active.max_column).value for row in (2, 4)}

    assert "Recorded 2 decisions." in decide("read", path, "--by", "Bo")
    assert "Recorded 0 decisions; 2 already known" in decide("read", path)
    made = [(each.claim.kind, each.claim.is_same, each.decided_by, each.source) for each in stored(warehouse_copy)]
    assert made == [("people", True, "Ann", "sheet"), ("scan", False, "Bo", "sheet")]
    decide("sheet", tmp_path / "rest.csv")
    assert answered.isdisjoint(row["question"] for row in read_csv(tmp_path / "rest.csv"))


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")])
def test_a_sheet_means_what_it_showed_after_its_people_regroup(decide, warehouse_copy, tmp_path, encoding, delimiter):
    path = tmp_path / "queue.csv"
    decide("sheet", path)
    first, *rest = read_csv(path)
    ids = first["left_id"], first["right_id"]
    sql = "select list(registration_key) from registration_people where person_id = ?"
    shown = [set(query(warehouse_copy, sql, each)[0][0]) for each in ids]
    with duckdb.connect(warehouse_copy.database) as db:
        db.execute("update registration_people set person_id = ? where person_id = ?", ids)
    save_csv(path, [*rest, first | {"decision": "different"}], encoding, delimiter)

    decide("read", path)
    assert [[each.claim.left, each.claim.right] for each in stored(warehouse_copy)] == [shown]


def test_ids_typed_over_a_row_count_and_one_bad_row_stops_the_sheet(decide, warehouse_copy, tmp_path):
    path = tmp_path / "queue.csv"
    decide("sheet", path)
    (a, _, _), (b, _, _) = regulars(warehouse_copy, 4)[:2]
    edited = read_csv(path)[0] | {"decision": "same", "left_id": a, "right_id": b}
    for fault in ({"decision": "perhaps"}, {"left_id": "nobody"}, {"right_id": ""}):
        save_csv(path, [edited, dict.fromkeys(edited, ""), edited | fault])
        assert "queue.csv, row 4" in decide("read", path, status=1)
    save_csv(path, [{"left_id": a, "right_id": b, "answer": "same"}])
    assert "headed decision" in decide("read", path, status=1)
    assert stored(warehouse_copy) == []

    save_csv(path, [edited, {"decision": "different", "left_id": a, "right_id": b}])
    assert "Row 3 (decision 2) contradicts" in decide("read", path)
    assert people(warehouse_copy, stored(warehouse_copy)[0].claim.keys) == {a, b}
