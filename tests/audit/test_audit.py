"""`badgelink audit`, from the draw to the blocked run and back."""

from dataclasses import replace

import openpyxl
import pytest

from badgelink.app.audit.drawing import audit_frame
from badgelink.app.audit.sides import sides_of
from badgelink.assets.reports.precision import intervals, verdict
from badgelink.assets.reports.precision.measures import precision, recall, together
from badgelink.assets.store import labels


@pytest.fixture
def audit(badgelink, warehouse_copy, tmp_path):
    """The command, run in the folder that holds the warehouse."""
    return lambda *args, **options: badgelink("audit", *args, cwd=tmp_path, **options)


def judge(warehouse):
    with warehouse.read() as db:
        return verdict(db, warehouse)


def draw(warehouse, size=200):
    with warehouse.read() as db:
        return audit_frame(db).draw(warehouse, size)


def label_all(warehouse, questions, answer):
    return labels.record_labels(warehouse, {question.question_id: answer for question in questions})


def test_a_sheet_is_drawn_labelled_and_reported_on(audit, warehouse_copy, tmp_path, fill_in):
    assert "the model's own estimate" in audit().stdout
    assert "Still to label: 200 pairs" in audit().stdout
    rows = fill_in(tmp_path / "audit.csv", delimiter=";", encoding="utf-16")  # as a German Excel may save it
    assert len(rows) == 200
    assert not [heading for heading in rows[0] if "probab" in heading or "bits" in heading or "person" in heading]

    report = audit("--labels", "audit.csv").stdout
    assert "200 new" in report
    assert "from 200 labels" in report
    assert "Recall:" in report
    assert "own estimate" not in report
    assert "Still to label" not in report
    assert "from 200 labels" in warehouse_copy.report.read_text()
    assert "own estimate" not in warehouse_copy.report.read_text()
    with warehouse_copy.read() as db:
        population = len(audit_frame(db).pairs())
    assert sum(labels.current_labels(warehouse_copy)["weight"].to_pylist()) == pytest.approx(population)


def test_a_workbook_can_be_labelled_in_part_and_corrected(audit, warehouse_copy, tmp_path):
    audit("--to", "pairs.xlsx")
    book = openpyxl.load_workbook(tmp_path / "pairs.xlsx")
    for word, told in (
        ("Same ", "1 new, 0 corrected"),
        ("Cannot tell", "0 new, 1 corrected"),
        ("no", "0 new, 1 corrected"),
    ):
        book.active["A2"] = word
        book.save(tmp_path / "pairs.xlsx")
        assert told in audit("--labels", "pairs.xlsx").stdout
    assert labels.current_labels(warehouse_copy)["is_same"].to_pylist() == [False]
    assert len(labels.open_sample(warehouse_copy)) == 199


@pytest.mark.parametrize(
    ("row", "complaint"),
    [("{other},maybe", "cannot tell or empty"), ("p000000000000,same", "no such pair"), ("{pair},no", "another label")],
)
def test_one_bad_row_is_named_and_nothing_is_recorded(audit, warehouse_copy, tmp_path, row, complaint):
    pair, other = (f"p{question.question_id:012x}" for question in draw(warehouse_copy).questions[:2])
    (tmp_path / "mine.csv").write_text(f"Pair,Label\n{pair},same\n{row.format(pair=pair, other=other)}\n")
    done = audit("--labels", "mine.csv", check=False)
    assert "mine.csv, row 3" in done.stderr
    assert complaint in done.stderr
    assert len(labels.current_labels(warehouse_copy)) == 0


def test_no_sheet_is_ever_overwritten(audit, tmp_path):
    (tmp_path / "audit.csv").write_text("hours of work")
    assert "exists" in audit("--to", "audit.csv", check=False).stderr
    assert "audit-2.csv" in audit().stdout
    assert (tmp_path / "audit.csv").read_text() == "hours of work"


def test_more_pairs_join_the_sample_and_narrow_the_interval(warehouse_copy):
    label_all(warehouse_copy, draw(warehouse_copy).questions, "same")
    first = judge(warehouse_copy)
    more = draw(warehouse_copy, 300).unlabelled
    label_all(warehouse_copy, more, "same")
    second = judge(warehouse_copy)
    assert (first.labels, len(more), second.labels) == (200, 300, 500)
    assert first.precision.low < second.precision.low


def test_cannot_tell_leaves_a_range_that_holds_both_readings(warehouse_copy):
    sample = draw(warehouse_copy)
    label_all(warehouse_copy, sample.questions, "same")
    hard = [question for question in sample.questions if question.stratum == sample.strata[0].name][:20]
    judged = {}
    for answer in ("different", "same", "cannot tell"):
        label_all(warehouse_copy, hard, answer)
        judged[answer] = judge(warehouse_copy)
    worst, best, unclear = (each.precision for each in judged.values())
    assert unclear.if_told == (worst.value, best.value) == (pytest.approx(0.85, abs=0.07), unclear.value)
    assert (unclear.low, unclear.high) == (worst.low, best.high)
    assert 'from 180 labels. The 20 pairs answered "cannot tell"' in judged["cannot tell"].message
    assert labels.open_sample(warehouse_copy) == []


def test_a_side_holds_what_was_joined_to_it_without_the_merge_in_question(built):
    with built.read() as db:
        questions = audit_frame(db).pick(200)
        sides, is_merged = sides_of(db, questions), together(db, questions)
        for question in questions:
            left, right = sides[question.question_id]
            assert (question.left_key in left - right, question.right_key in right - left) == (True, True)
            inner = "from merges where left_key in (select unnest($1)) and right_key in (select unnest($1))"
            assert len(db.execute(inner, [list(left)]).fetchall()) == len(left) - 1
    assert any(len(left) > 1 and is_merged[number] for number, (left, _) in sides.items())


def test_a_newer_sample_takes_over_only_once_it_is_labelled(warehouse_copy):
    old = draw(warehouse_copy)
    label_all(warehouse_copy, old.questions, "different")
    questions = [labels.question_about("all", key, -key) for key in (1, 2)]
    new = labels.save_sample(warehouse_copy, "audit", "another result", [labels.Stratum("all", True, 2, 1)], questions)
    for question, in_force in zip(questions, (old, new), strict=True):
        [label_id] = label_all(warehouse_copy, [question], "same")
        assert labels.sample_in_force(warehouse_copy).sample_id == in_force.sample_id
    labels.undo_label(warehouse_copy, label_id)
    assert labels.sample_in_force(warehouse_copy).sample_id == old.sample_id


def test_labels_that_contradict_the_model_block_a_run_until_the_remedy_is_taken(
    badgelink, audit, warehouse_copy, portfolio, tmp_path
):
    label_all(warehouse_copy, draw(warehouse_copy).questions, "different")
    warehouse_copy.database.unlink()  # the labels outlive it, and the remedy must not need it
    blocked = badgelink("run", portfolio.data, cwd=tmp_path, check=False)
    assert blocked.returncode == 1
    assert "contradict the model" in blocked.stderr
    assert "badgelink audit --discard" in blocked.stderr
    assert not warehouse_copy.database.exists()
    assert "The labels stopped the latest run" in warehouse_copy.report.read_text()

    assert "200 labels" in audit("--discard").stdout
    assert "the model's own estimate" in badgelink("run", portfolio.data, cwd=tmp_path).stdout
    assert len(draw(warehouse_copy).unlabelled) == 200


def test_labels_outlive_a_run_and_mending_the_sample_does_not_flatter_the_model(
    badgelink, audit, warehouse_copy, portfolio, tmp_path, fill_in
):
    sample = draw(warehouse_copy)
    audit("--to", "audit.csv")
    rows = fill_in(tmp_path / "audit.csv")
    audit("--labels", "audit.csv")
    place = next(place for place, q in enumerate(sample.questions) if q.stratum == sample.strata[0].name)
    label_all(warehouse_copy, [sample.questions[place]], "different")
    before = judge(warehouse_copy).precision
    badgelink("decide", "split", rows[place]["left_id"], cwd=tmp_path)

    assert "from 200 labels" in badgelink("run", portfolio.data, cwd=tmp_path).stdout
    assert judge(warehouse_copy).precision.value == pytest.approx(before.value, abs=0.002)
    assert before.value < 0.995
    assert "m: how often" in audit().stdout


def test_repeated_audits_hold_the_true_precision_and_recall(reckless, portfolio, monkeypatch):
    monkeypatch.setattr(intervals, "DRAWS", 1500)
    with reckless.read() as db:
        truth = "select registration_key, true_person from registrations join read_csv(?) using (registration_id)"
        person = dict(db.execute(truth, [str(portfolio.truth / "registrations.csv")]).fetchall())
        frame = audit_frame(db)

        def labelled(size, seed=0):
            words = {True: "same", False: "different"}
            answers = [
                replace(q, answer=words[person[q.left_key] == person[q.right_key]]) for q in frame.pick(size, seed)
            ]
            return labels.Sample(0, "", tuple(frame.strata), tuple(answers))

        everything = labelled(10**6).questions
        merged = together(db, everything)
        samples = [labelled(200, seed) for seed in range(100)]
    right = sum(q.is_same and merged[q.question_id] for q in everything)
    truths = {precision: right / sum(merged.values()), recall: right / sum(q.is_same for q in everything)}
    assert truths[precision] < 1
    for measure, true_share in truths.items():
        found = [measure(sample, merged) for sample in samples]
        assert sum(each.low <= true_share <= each.high for each in found) >= 90
        assert max(each.high - each.low for each in found) < 0.1
