"""The review page in a real browser, worked by keyboard."""

import duckdb
from playwright.sync_api import expect

from badgelink.assets.store.labels import current_labels, open_sample
from tests.review.helpers import people, query, regulars, stored


def shown(page):
    return page.locator("#question").get_attribute("data-item")


def press(page, key, notice):
    page.keyboard.press(key)
    expect(page.locator("#notice")).to_contain_text(notice)


def look_up(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page.locator("#hits a").first).to_be_focused()


def test_answers_and_a_split_are_applied_by_a_run_under_the_open_page(
    page, server, warehouse_copy, portfolio, badgelink
):
    [(best,)] = query(warehouse_copy, "select max(priority) from review_queue")
    firsts = query(warehouse_copy, "select left_key || '_' || right_key from review_queue where priority = ?", best)
    page.goto(server.address)
    first = shown(page)
    assert (first,) in firsts
    expect(page.locator("svg.chart")).to_be_visible()

    press(page, "d", "decision 1: different")
    assert shown(page) != first
    press(page, "u", "Undone: decision 1")
    assert shown(page) == first
    press(page, "s", "decision 2: same")
    skipped = shown(page)
    press(page, "k", "Skipped")
    assert shown(page) not in (first, skipped)
    press(page, "d", "decision 3: different")

    page.keyboard.press("2")
    expect(page.locator("h1")).to_contain_text("scan")
    press(page, "s", "decision 4: same")

    decided = people(warehouse_copy, {key for each in stored(warehouse_copy) for key in each.claim.keys})
    person, _, keys = next(each for each in regulars(warehouse_copy, 5) if each[0] not in decided)
    look_up(page, person)
    page.keyboard.press("Enter")
    expect(page.locator("#registrations input")).to_have_count(5)
    press(page, "x", "Choose the registrations")
    for key in ("ArrowDown", "Space", "ArrowDown", "ArrowDown", "Space"):
        page.keyboard.press(key)
    press(page, "x", "decision 5: split")
    expect(page.get_by_text("to be split off")).to_have_count(2)

    badgelink("run", portfolio.data, "--warehouse", warehouse_copy.folder)

    undone, same, different, scan, split = stored(warehouse_copy)
    assert (undone.withdrawn_by, same.decided_by, same.source) == ("Tester", "Tester", "page")
    assert len(people(warehouse_copy, same.claim.keys)) == 1
    for apart in (different.claim, split.claim):
        assert people(warehouse_copy, apart.left).isdisjoint(people(warehouse_copy, apart.right))
    assert (len(split.claim.left), split.claim.keys) == (2, set(keys))
    matched = query(warehouse_copy, "select status, person_id from scan_matches where scan_key = ?", *scan.claim.left)
    assert matched == [("matched", *people(warehouse_copy, scan.claim.right))]
    page.keyboard.press("4")
    expect(page.locator("#decisions .holds")).to_have_count(4)


def test_two_reviewers_get_different_questions_and_hear_when_they_disagree(browser, page, server, warehouse_copy):
    with browser.new_context() as context:
        other = context.new_page()
        page.goto(server.address)
        other.goto(server.address)
        other.get_by_label("Reviewer").fill("Zoë; 2nd desk")
        press(other, "Enter", "made by Zoë; 2nd desk")
        assert shown(other) != shown(page)

        other.goto(f"{server.address}/queue/people?item={shown(page)}")
        press(page, "s", "decision 1: same")
        press(other, "d", "contradicts decision 1 (same, by Tester")
    assert [each.decided_by for each in stored(warehouse_copy)] == ["Tester", "Zoë; 2nd desk"]

    page.keyboard.press("4")
    expect(page.locator("#decisions .contradicted")).to_have_count(2)
    expect(page.locator("nav")).to_contain_text("1 contradiction")
    page.keyboard.press("ArrowDown")
    press(page, "Enter", "Withdrew decision 2")
    expect(page.locator("body")).not_to_contain_text("contradict")


def test_two_people_found_by_search_can_be_joined(page, server, warehouse_copy):
    page.goto(f"{server.address}/search?q=an")
    expect(page.locator("#hits a").first).to_be_focused()
    press(page, "c", "Tick two people")
    for key in ("Space", "ArrowDown", "Space"):
        page.keyboard.press(key)
    ticked = {box.get_attribute("value") for box in page.locator(":checked").all()}
    page.keyboard.press("c")
    expect(page.locator("#question")).to_be_visible()
    press(page, "s", "decision 1: same")
    assert people(warehouse_copy, stored(warehouse_copy)[0].claim.keys) == ticked


def test_a_killed_server_has_kept_what_it_confirmed_and_confirms_no_more(page, serve, server, warehouse_copy):
    page.goto(server.address)
    answered = shown(page)
    press(page, "d", "decision 1")
    server.process.kill()
    server.process.wait()
    waiting = shown(page)
    page.keyboard.press("s")
    expect(page.locator("#offline")).to_be_visible()

    assert [each.claim.verdict for each in stored(warehouse_copy)] == ["different"]
    page.goto(serve(warehouse_copy).address)
    assert shown(page) == waiting != answered


def test_the_audit_hides_what_the_model_thinks(page, server, warehouse_copy, badgelink, tmp_path):
    badgelink("audit", "--warehouse", warehouse_copy.folder, cwd=tmp_path)
    size = len(open_sample(warehouse_copy))
    page.goto(f"{server.address}/queue/audit")
    first = shown(page)
    source = page.content()
    giveaways = ["<svg", "%", "History", *people(warehouse_copy, map(int, first.split("_")))]
    assert [each for each in giveaways if each in source] == []

    press(page, "s", "Label saved: same")
    expect(page.locator("#open-audit")).to_have_text(str(size - 1))
    press(page, "u", "Undone")
    assert shown(page) == first
    press(page, "d", "Label saved: different")
    assert current_labels(warehouse_copy)["is_same"].to_pylist() == [False]
    assert stored(warehouse_copy) == []


def test_markup_stays_text_and_nothing_is_loaded_from_elsewhere(page, serve, warehouse_copy):
    markup = '"><img src=/planted onerror=alert(1)>{{7*7}}'
    with duckdb.connect(warehouse_copy.database) as db:
        for table in ("registrations", "scans", "people"):
            db.execute(f"update {table} set last_name = $1, company = $1, job_title = $1, email = $1", [markup])
    server = serve(warehouse_copy)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))

    def check():
        expect(page.locator("main")).to_contain_text(markup)
        assert page.locator("img").count() == 0

    for queue in ("people", "scan"):
        page.goto(f"{server.address}/queue/{queue}")
        check()
    look_up(page, markup)
    check()
    page.keyboard.press("Enter")
    expect(page.locator("#registrations")).to_be_visible()
    check()
    assert all(url.startswith(server.address) for url in requests)
    assert complaints == []
