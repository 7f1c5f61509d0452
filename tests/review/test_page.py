"""The review page in a real browser, worked by keyboard."""

import duckdb
from playwright.sync_api import expect

from tests.review.browsing import look_up, press, shown
from tests.review.conftest import serving
from tests.review.helpers import query, regulars, stored


def test_a_queue_is_worked_by_keyboard(page, server, warehouse_copy, decide):
    [(best,)] = query(warehouse_copy, "select max(priority) from review_queue")
    firsts = query(warehouse_copy, "select left_key || '_' || right_key from review_queue where priority = ?", best)
    page.goto(server.address)
    first = shown(page)
    assert (first,) in firsts

    press(page, "d", "decision 1: different")
    assert shown(page) != first
    press(page, "u", "Undone: decision 1")
    assert shown(page) == first
    press(page, "k", "Skipped")
    assert shown(page) != first
    page.keyboard.press("2")
    expect(page.locator("h1")).to_contain_text("scan")
    press(page, "s", "decision 2: same")
    undone, scan = stored(warehouse_copy)
    assert (undone.withdrawn_by, scan.claim.kind, scan.decided_by, scan.source) == ("Tester", "scan", "Tester", "page")

    one, other = (each[0] for each in regulars(warehouse_copy, 5)[:2])
    for verdict in ("same", "different"):
        decide(verdict, one, other)
    page.keyboard.press("4")
    expect(page.locator("#decisions .contradicted")).to_have_count(2)
    expect(page.locator("nav")).to_contain_text("1 contradiction")
    page.keyboard.press("ArrowDown")
    press(page, "Enter", "Withdrew decision 4")
    expect(page.locator("body")).not_to_contain_text("contradict")


def test_a_killed_server_has_kept_what_it_confirmed_and_confirms_no_more(page, server, warehouse_copy):
    page.goto(server.address)
    answered = shown(page)
    press(page, "d", "decision 1")
    server.process.kill()
    server.process.wait()
    waiting = shown(page)
    press(page, "s", "decision 1")
    expect(page.locator("#offline")).to_be_visible()

    assert [each.claim.verdict for each in stored(warehouse_copy)] == ["different"]
    with serving(warehouse_copy) as restarted:
        page.goto(restarted.address)
    assert shown(page) == waiting != answered


def test_markup_stays_text_and_nothing_is_loaded_from_elsewhere(page, warehouse_copy):
    markup = '"><img src=/planted onerror=alert(1)>{{7*7}}@x'
    with duckdb.connect(warehouse_copy.database) as db:
        for table in ("registrations", "scans", "people"):
            db.execute(f"update {table} set last_name = $1, company = $1, job_title = $1, email = $1", [markup])
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))

    def check():
        expect(page.locator("main")).to_contain_text(markup)
        assert page.locator("img").count() == 0

    with serving(warehouse_copy) as server:
        for queue in ("people", "scan"):
            page.goto(f"{server.address}/queue/{queue}")
            check()
        press(page, "d", markup)
        page.goto(f"{server.address}/decisions")
        check()
        look_up(page, markup)
        check()
        page.keyboard.press("Enter")
        expect(page.locator("#registrations")).to_be_visible()
        check()
    assert all(url.startswith(server.address) for url in requests)
    assert complaints == []
