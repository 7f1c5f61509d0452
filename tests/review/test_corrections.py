"""Joining and parting companies, and pinning details, in a real browser."""

from playwright.sync_api import expect

from badgelink.assets.store.corrections import standing_corrections
from tests.review.browsing import press
from tests.review.helpers import query, regulars


def changes(warehouse):
    return [each.change for each in standing_corrections(warehouse)]


def find(page, text):
    page.keyboard.press("f")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**name={text}*")
    expect(page.locator("#companies a").first).to_be_focused()


def test_a_clerk_joins_and_parts_companies_and_pins_a_title(page, browser, server, warehouse_copy):
    both = "select company_id, name, domains[1] from companies where len(domains) = 1 order by len(spellings) desc, 1"
    one, other = query(warehouse_copy, both)[:2]
    page.goto(server.address)
    page.keyboard.press("6")
    expect(page.locator("h1")).to_have_text("Companies")
    for _, _, domain in (one, other):
        find(page, domain)
        page.keyboard.press("Space")
    page.keyboard.press("c")
    expect(page.locator("h1")).to_have_text("Are these one company?")
    press(page, "s", f"Saved as correction 1: {other[1]} and {one[1]} are one company")
    assert [(each.kind, each.labels) for each in changes(warehouse_copy)] == [("join", (other[2], one[2]))]
    press(page, "s", "already saved as correction 1, by Tester")
    press(page, "u", "Undone: nothing")
    press(page, "u", "Undone: correction 1")
    assert changes(warehouse_copy) == []

    page.goto(f"{server.address}/companies?company={one[0]}")
    press(page, "x", "Not saved. Choose the spellings")
    rarest = """select company from registration_companies join registrations using (registration_key)
        where company_id = ? and company_key is not null order by count(*) over (partition by company_key), 1 limit 1"""
    [(spelling,)] = query(warehouse_copy, rarest, one[0])
    page.get_by_label(spelling, exact=True).check()
    press(page, "x", f"Saved as correction 2: {spelling} apart from {one[1]}")

    person_id = regulars(warehouse_copy, 2)[0][0]
    with browser.new_context() as context:
        late = context.new_page()
        late.goto(f"{server.address}/pins/{person_id}")
        page.goto(f"{server.address}/person/{person_id}")
        page.keyboard.press("p")
        page.get_by_label("Title").fill("<b>Chief</b> Taster")
        press(page, "Enter", "Saved as correction 3: the title of")
        expect(page.locator("#corrections")).to_contain_text("is <b>Chief</b> Taster")
        late.get_by_label("Title").fill("Cook")
        press(late, "Enter", "Not saved. A run or another reviewer")
    assert [(each.kind, each.value) for each in changes(warehouse_copy)] == [
        ("part", None),
        ("pin", "<b>Chief</b> Taster"),
    ]

    page.goto(f"{server.address}/corrections")
    page.keyboard.press("ArrowDown")
    press(page, "Enter", "Withdrew correction 3")
    press(page, "u", "Undone: withdrawing correction 3")
    expect(page.locator("#corrections .waiting")).to_have_count(2)
