"""A refusal is remembered whatever becomes of its row, and only a later yes ends it."""

import duckdb
import pytest

from badgelink.assets.store.database import open_store
from badgelink.assets.store.refusals import adopt_refusals
from badgelink.assets.warehouse import Warehouse
from tests.records.histories import Folder, visitor

JANUARY, MARCH, MAY = (f"2026-0{month}-10 09:00" for month in (1, 3, 5))


def said(number, answer, at=None, **changes):
    return visitor(number, consent=answer, registered_at=at, mobile=f"07700 9001{number:02}", **changes)


# For each person, their rows at the first run and at the second, by edition.
HISTORIES = {
    "row goes": ({"expo/2025": ["Yes"], "expo/2026": ["No"]}, {"expo/2025": ["Yes"]}),
    "edition goes": ({"expo/2025": ["Yes"], "crm/2026": ["No"]}, {"expo/2025": ["Yes"]}),
    "comes back blank": ({"expo/2025": ["Yes"], "expo/2026": ["No"]}, {"expo/2025": ["Yes"], "expo/2026": [""]}),
    "comes back as a yes": ({"expo/2026": [("No", MARCH)]}, {"expo/2026": [("Yes", MARCH)]}),
    "older yes arrives after": ({"crm/2026": ["No"]}, {"expo/2025": ["Yes"]}),
    "turns to no": (
        {"expo/2025": ["Yes"], "expo/2026": [("Yes", MAY)]},
        {"expo/2025": ["No"], "expo/2026": [("Yes", MAY)]},
    ),
    "later yes at another edition": ({"expo/2025": ["No"]}, {"expo/2026": ["Yes"]}),
    "later yes at this edition": ({"expo/2026": [("No", JANUARY)]}, {"expo/2026": [("Yes", MAY)]}),
    "later yes, and the no stays": (
        {"expo/2025": ["No"], "expo/2026": ["Yes"]},
        {"expo/2025": ["No"], "expo/2026": ["Yes"]},
    ),
    "unclear answer put right": ({"expo/2026": ["Sure"]}, {"expo/2026": ["Yes"]}),
    "never refused": ({"expo/2025": ["Yes"], "expo/2026": [""]}, {"expo/2025": ["Yes"]}),
}
OTHER_ADDRESS, NEW_EMPLOYER, NO_NEWS = range(20, 23)


def editions(run):
    rows = {"expo/2025": [], "expo/2026": [], "crm/2026": []}
    for number, history in enumerate(HISTORIES.values()):
        for edition, answers in history[run].items():
            rows[edition] += [said(number, *(each if isinstance(each, tuple) else [each])) for each in answers]
    rows["expo/2025"] += [
        said(OTHER_ADDRESS, "Yes", email="at.home@mail.example"),
        said(NO_NEWS, "Yes", newsletter="Yes"),
    ]
    if run == 0:
        rows["crm/2026"] += [said(OTHER_ADDRESS, "No"), said(NEW_EMPLOYER, "No"), said(NO_NEWS, "", newsletter="No")]
    else:
        rows["expo/2025"].append(said(NEW_EMPLOYER, "Yes", company="Elsewhere"))
    for first, edition in ((100, "expo/2025"), (140, "expo/2026")):
        rows[edition] += [visitor(number) for number in range(first, first + 40)]
    headings = dict.fromkeys([*visitor(0), "Mobile", "Consent", "Newsletter", "Registered At"], "")
    return {edition: [headings | row for row in found] for edition, found in rows.items() if found}


@pytest.fixture(scope="module")
def after(tmp_path_factory, badgelink):
    """The folder after two runs, between which an edition goes, and the other two are changed and renumbered."""
    folder = Folder(tmp_path_factory.mktemp("refusals"))
    for run in (0, 1):
        for edition, rows in editions(run).items():
            folder.save(edition, [row | {"Registration ID": n + run} for n, row in enumerate(rows)])
        if run:
            folder.remove("crm")
        badgelink("run", folder.data, "--warehouse", folder.warehouse.folder, "--accept-loss")
    return folder


def consents(folder, number):
    with folder.warehouse.read() as db:
        query = "select consented_editions, has_marketing_consent from people where first_name = ? and last_name = ?"
        [found] = db.execute(query, [visitor(number)["First Name"], visitor(number)["Last Name"]]).fetchall()
        return found


def test_only_a_later_yes_ends_a_refusal(after):
    allowed = {name for number, name in enumerate(HISTORIES) if consents(after, number)[0]}
    assert allowed == {name for name in HISTORIES if name.startswith(("later yes", "unclear", "never"))}


def test_it_holds_under_another_address_and_at_another_employer(after):
    assert [consents(after, number)[0] for number in (OTHER_ADDRESS, NEW_EMPLOYER)] == [None, None]


def test_a_no_to_marketing_is_remembered_apart(after):
    assert consents(after, NO_NEWS) == (["expo/2025"], False)


def test_the_store_holds_no_name_or_address(after):
    stored = after.warehouse.store.read_bytes().lower()
    assert not [row for row in editions(0)["crm/2026"] if row["Last Name"].lower().encode() in stored]
    assert b".example" not in stored


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("Name -> full_name, Consent -> consent", [("sharing", 0)]),
        ("Opt-out -> refusal, Name -> full_name", [("marketing", 0), ("sharing", 0)]),
        ("Last, First -> full_name, Marketing Opt-in -> consent", [("marketing", 0)]),
        ("Marketing Opt-in -> consent, Opt-out -> refusal", [("marketing", 0), ("sharing", 1)]),
        ("Name -> full_name, Newsletter -> consent", [("sharing", 0)]),
    ],
)
def test_the_first_releases_refusals_are_kept_for_what_they_refused(tmp_path, columns, expected):
    published = duckdb.connect()
    published.execute("""
        create table run_info as select '{"columns": {"consent": "Newsletter"}}' as settings;
        create table registrations as
        select *, 2026 as edition_year, null::timestamp as registered_at, 'a.csv' as source_file
        from (values (1, false), (2, true), (3, null)) t(registration_key, has_consent)""")
    published.execute("create table source_files as select 'a.csv' as source_file, ? as columns_read", [columns])
    with open_store(Warehouse(tmp_path)) as store:
        adopt_refusals(store, published)
        assert store.execute("select registration_key, purpose, is_unclear from refusals order by 2").fetchall() == [
            (1, *each) for each in expected
        ]
