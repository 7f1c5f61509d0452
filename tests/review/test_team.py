"""The review page as a team uses it: in haste, side by side, and while a run publishes. One server serves them all."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from badgelink.assets.store.decisions import withdraw_decisions
from badgelink.assets.store.labels import standing_labels
from badgelink.assets.warehouse import Warehouse
from tests.review.browsing import look_up, press, shown
from tests.review.conftest import serving
from tests.review.helpers import people, query, regulars, stored

PLANTED = """Registration ID,Badge ID,First Name,Last Name,Email,Mobile,Company,Country
X-1,0077001,Wilhelmina,Schroeder,wilhelmina.s@gmail.com,960 879 941,Zorvath,Spain
X-2,0077002,Bartholomew,Featherstonehaugh,bf@quillex.example,-,Quillex,Ireland
X-3,0077003,Ysolde,Twinning,ysolde@harrowgale.example,-,Harrowgale,France
X-4,0077004,Yannick,Twinning,yannick@mirrowick.example,0161 496 0123,Mirrowick,United Kingdom
"""


@dataclass(frozen=True)
class Office:
    data: Path
    warehouse: Warehouse
    address: str

    def standing(self):
        return [each for each in stored(self.warehouse) if not each.withdrawn_at]

    def key(self, own_id):
        return query(self.warehouse, "select registration_key from registrations where registration_id = ?", own_id)[0][
            0
        ]

    def person(self, own_id):
        return people(self.warehouse, [self.key(own_id)]).pop()


@pytest.fixture(scope="module")
def shared_office(portfolio, built, badgelink, tmp_path_factory):
    """The simulated portfolio with a longer queue, an audit's sample, and a scan that fits two people."""
    folder = tmp_path_factory.mktemp("office")
    data, warehouse = shutil.copytree(portfolio.data, folder / "data"), Warehouse(folder / "warehouse")
    shutil.copytree(built.folder, warehouse.folder)
    (data / "badgelink.toml").write_text("[model]\nreview_at = 0.002\n")
    (data / "expo/2026/scans").mkdir(parents=True)
    (data / "expo/2026/registrations.csv").write_text(PLANTED)
    (data / "expo/2026/scans/stand.csv").write_text("Scan ID,Name\nS-1,Y. Twinning\n")
    badgelink("run", data, cwd=folder)
    badgelink("audit", cwd=folder)
    with serving(warehouse) as server:
        yield Office(data, warehouse, server.address)


@pytest.fixture
def office(shared_office):
    yield shared_office
    withdraw_decisions(shared_office.warehouse, [each.decision_id for each in shared_office.standing()], "Cleaner")


@pytest.fixture
def ann(page, office):
    page.goto(office.address)
    return page


@pytest.fixture
def bob(browser, office):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(office.address)
        page.get_by_label("Reviewer").fill("Bob")
        press(page, "Enter", "made by Bob")
        yield page


def join(page, first, second):
    for text in (first, second):
        look_up(page, text)
        page.keyboard.press("Space")
    page.keyboard.press("c")
    expect(page.locator("#question")).to_be_visible()
    pair = shown(page)
    press(page, "s", ": same.")
    return pair


@pytest.mark.parametrize("by_mouse", [True, False])
def test_a_second_click_or_tap_answers_nothing_unseen(ann, office, by_mouse):
    first, name = shown(ann), ann.locator(".sides .value").first.inner_text()
    # The worst case, however slow this machine is: the second arrives just after the next pair has.
    again = "document.querySelector('.same').click()" if by_mouse else "document.body.dispatchEvent(tap)"
    ann.evaluate(f"""() => {{
        const tap = new KeyboardEvent("keydown", {{key: "s", bubbles: true}});
        new MutationObserver((_, watch) => {{ watch.disconnect(); setTimeout(() => {again}, 200); }})
            .observe(document.getElementById("page"), {{childList: true}});
    }}""")
    ann.locator("button.same").click() if by_mouse else ann.keyboard.press("s")
    expect(ann.locator("#notice")).to_contain_text(name.split()[-1], ignore_case=True)
    press(ann, "k", "Skipped")
    [decision] = office.standing()
    assert set(map(int, first.split("_"))) <= decision.claim.keys


def test_the_later_of_two_reviewers_is_told_who_has_answered(ann, bob, office):
    pair = shown(ann)
    assert shown(bob) != pair
    press(bob, "d", ": different.")
    bob.goto(f"{office.address}/queue/people?item={pair}")
    press(ann, "s", ": same.")
    press(bob, "d", "Not saved. It has been answered meanwhile")
    expect(bob.locator("#notice")).to_contain_text("(same, by Tester")
    press(bob, "u", "Undone: nothing")
    assert [(each.claim.verdict, each.decided_by) for each in office.standing()] == [
        ("different", "Bob"),
        ("same", "Tester"),
    ]

    assert shown(bob) == pair
    expect(bob.locator("button.different")).to_have_count(0)
    bob.keyboard.press("ArrowDown")
    press(bob, "Enter", "Withdrew")
    press(bob, "d", ": different.")
    assert [each.decided_by for each in office.standing()] == ["Bob", "Bob"]


def test_a_first_label_stands_and_undo_takes_back_only_ones_own(ann, bob, office):
    def labels():
        return [(each.answer, each.labelled_by) for each in standing_labels(office.warehouse)]

    ann.goto(f"{office.address}/queue/audit")
    bob.goto(f"{office.address}/queue/audit?item={shown(ann)}")
    press(ann, "s", "Label saved: same")
    press(bob, "d", "Not saved. It has been answered meanwhile, by a label (same, by Tester")
    press(bob, "u", "Undone: nothing")
    assert labels() == [("same", "Tester")]

    bob.keyboard.press("5")
    bob.get_by_text("Correct").click()
    expect(bob.locator("#answered")).to_contain_text("Labelled same by Tester")
    press(bob, "c", "Label saved: cannot tell")
    press(bob, "u", "Undone: your label")
    assert labels() == [("same", "Tester")]
    press(bob, "d", "Label saved: different")
    press(ann, "u", "Undone: your label")
    assert labels() == [("different", "Bob")]
    assert office.standing() == []


def test_the_audit_shows_each_sides_other_registrations_and_not_what_the_model_thinks(ann, office):
    ann.goto(f"{office.address}/queue/audit")
    while "more" not in ann.locator("thead").inner_text():
        item = shown(ann)
        press(ann, "k", "Skipped")
        expect(ann.locator("#question")).not_to_have_attribute("data-item", item)
    giveaways = ["<svg", "%", *people(office.warehouse, map(int, shown(ann).split("_")))]
    assert [each for each in giveaways if each in ann.content()] == []


def test_an_answer_is_signed_with_the_name_on_the_screen(ann, office):
    ann.get_by_label("Reviewer").fill("Zoë; 2nd desk")
    ann.locator("button.same").click()
    expect(ann.locator("#notice")).to_contain_text("Saved")
    ann.reload()
    press(ann, "d", ": different.")
    assert [each.decided_by for each in office.standing()] == ["Zoë; 2nd desk"] * 2


def test_undo_restores_what_was_withdrawn(ann, office):
    name = ann.locator(".sides .value").first.inner_text().split()[-1]
    press(ann, "s", ": same.")
    press(ann, "d", ": different.")
    both, here = office.standing(), f"{office.address}/decisions?from=1"
    ann.goto(here)
    expect(ann.locator("#decisions tbody tr").first).to_contain_text(name, ignore_case=True)
    ann.keyboard.press("ArrowDown")
    press(ann, "Enter", f"Withdrew decision {both[0].decision_id}")
    assert (ann.url, office.standing()) == (here, both[1:])
    press(ann, "u", "Undone: withdrawing")
    assert office.standing() == both


def test_people_ticked_in_two_searches_are_joined_and_undo_shows_them_again(ann, office):
    pair = join(ann, "Wilhelmina Zorvath", "Featherstonehaugh")
    assert office.standing()[0].claim.keys == {office.key("X-1"), office.key("X-2")}
    press(ann, "u", "Undone: decision")
    assert (shown(ann), office.standing()) == (pair, [])


def test_search_reads_what_is_typed_as_the_linker_would(ann, office):
    person = office.person("X-1")
    texts = ["(+34) 9 6087 9941", "Wilhelmina Schröder", "Mina S <Wilhelminas+expo@Gmail.com>", person.lower()]
    for text in (*texts, "x-1", "EXPO/2026/x-1", "0077001", "77001"):
        look_up(ann, text)
        expect(ann.locator("#hits tbody tr")).to_have_count(1)
        expect(ann.locator("#hits")).to_contain_text(person)


def test_a_phone_shows_whole_names_and_legible_evidence(ann, office):
    ann.set_viewport_size({"width": 375, "height": 700})
    sizes = "cells => cells.map(cell => parseFloat(getComputedStyle(cell).fontSize))"
    assert min(ann.locator("#evidence :is(th, td, span)").evaluate_all(sizes)) >= 12
    ann.goto(f"{office.address}/queue/people?item={office.key('X-2')}_{office.key('X-3')}")
    lines = ann.locator(".value bdi").first.evaluate("name => name.getClientRects().length")
    assert (lines, ann.evaluate("document.documentElement.scrollWidth")) == (2, 375)
    assert "Phone" not in ann.locator(".sides").inner_text()
    ann.goto(f"{office.address}/person/X-2")
    assert "shared" not in ann.locator("#registrations").inner_text()


def test_a_run_publishes_while_they_work(ann, bob, office, badgelink):
    warehouse = office.warehouse
    queued = {
        each for pair in query(warehouse, "select left_person_id, right_person_id from review_queue") for each in pair
    }
    person, _, keys = next(each for each in regulars(warehouse, 5) if each[0] not in queued)
    for page in (bob, ann):
        page.goto(f"{office.address}/person/{person}")
    press(ann, "x", "Choose the registrations")
    for page in (ann, bob):
        page.locator("#registrations input").first.check()
    press(ann, "x", ": split.")
    expect(ann.get_by_text("to be split off")).to_have_count(1)
    press(bob, "x", "Not saved. It has been answered meanwhile")
    join(ann, person, "Featherstonehaugh")
    assert "contradict" not in ann.content()

    [(scan_key,)] = query(warehouse, "select scan_key from scans where scan_id = 'S-1'")
    ann.goto(f"{office.address}/queue/scan?item={scan_key}_{office.key('X-3')}")
    press(ann, "d", ": different.")
    ann.goto(f"{office.address}/queue/scan?item={scan_key}_{office.key('X-4')}")
    press(ann, "k", "Skipped")

    ann.goto(f"{office.address}/queue/people?item={office.key('X-1')}_{office.key('X-3')}")
    bob.goto(f"{office.address}/queue/people?item={office.key('X-3')}_{office.key('X-4')}")
    (office.data / "expo/2026/registrations.csv").write_text(PLANTED.replace("Zorvath", "Zorvath Holdings"))
    badgelink("run", office.data, "--warehouse", warehouse.folder)
    split, joined, _ = office.standing()
    assert split.claim.keys == set(keys)
    assert people(warehouse, joined.claim.keys) == people(warehouse, split.claim.right) == {office.person("X-2")}
    assert office.person("X-2") not in people(warehouse, split.claim.left)
    scan = "select status, match_probability > 0.85 from scan_matches where scan_key = ?"
    assert query(warehouse, scan, scan_key) == [("review", True)]

    press(ann, "s", "Not saved. A run or another reviewer has changed")
    press(bob, "d", ": different.")
    bob.keyboard.press("4")
    expect(bob.locator("#decisions .holds")).to_have_count(4)
    bob.locator("#decisions a[href^='/queue/scan']").first.click()
    expect(bob.locator("#answered")).to_contain_text("different")
