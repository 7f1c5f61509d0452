from dataclasses import fields

from hypothesis import given
from hypothesis import strategies as st

from badgelink.app.review.differences import Post, compare, timeline
from badgelink.app.review.rows import Row


def row(**values):
    return Row(**dict.fromkeys(field.name for field in fields(Row)) | values)


def marked(value):
    return "".join(f"[{text}]" if differs else text for text, differs in value.pieces)


def test_letters_are_marked_in_near_values_and_the_whole_of_far_ones():
    left = [row(name="Daniel Roth", company="Acme GmbH", company_key="acme", job_title="Buyer", email="d@a.example")]
    right = [row(name="Daniela Roth", company="ACME", company_key="acme", job_title="Chemist")]
    seen = {line.field: (line.relation, *map(marked, line.left + line.right)) for line in compare(left, right)}
    assert seen == {
        "Name": ("differs", "Daniel Roth", "Daniel[a] Roth"),
        "Employer": ("agrees", "Acme GmbH", "ACME"),
        "Job title": ("differs", "[Buyer]", "[Chemist]"),
        "Email": ("missing", "d@a.example"),
    }


def test_extra_fields_are_compared_under_their_headings():
    lines = compare([row(extras=["1970-01-02", None])], [row(extras=["1970-01-03", None])], ["Born", "Member"])
    assert [(line.field, marked(line.left[0])) for line in lines] == [("Born", "1970-01-[02]")]


def test_the_timeline_sets_both_histories_against_the_same_years():
    left = [row(edition="2025-spring", show=show, company="Acme", company_key="acme") for show in ("a", "b", "a")]
    right = [row(edition="2023", show="a", company="Zenith", company_key="zenith")]
    assert timeline(left, right) == [("2025", [Post("Acme", ["a", "b"])], []), ("2023", [], [Post("Zenith", ["a"])])]


@given(st.text("İißaé𠮷 <", min_size=1), st.text("İißaé𠮷 <", min_size=1))
def test_marking_never_changes_the_text(left, right):
    [line] = compare([row(name=left)], [row(name=right)])
    assert ["".join(text for text, _ in value.pieces) for value in line.left + line.right] == [left, right]
