import shlex

import pytest

# The pairs of labels, within any one chart, that overlap or run off it.
CLASHES = """charts => charts.flatMap(chart => {
    const frame = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll('text')].map(text => [text.textContent, text.getBoundingClientRect()]);
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom;
    return labels.flatMap(([text, box], i) => [
        ...(box.left < frame.left - 1 || box.right > frame.right + 1 ? [[text, 'outside']] : []),
        ...labels.slice(0, i).filter(([, other]) => overlap(box, other)).map(([other]) => [text, other]),
    ]);
})"""


@pytest.fixture
def report(fair, opened):
    return opened(fair.warehouse.report)


def test_page_and_terminal_give_the_warehouses_own_figures(fair, db, report):
    [figures] = db.execute("""
        select
            count(distinct person_id),
            count(*) - count(distinct person_id),
            (select count(*) from review_queue) + (select count(*) from scan_matches where status = 'review'),
            (select count(*) from scan_matches where status = 'matched')
        from registration_people
    """).fetchall()
    assert report.locator(".tile b").all_inner_texts() == [f"{figure:,}" for figure in figures]
    printed = " ".join((fair.warehouse.folder.parent / "printed.txt").read_text().split())
    for figure, noun in zip(figures, ("people", "duplicates", "questions", "matched"), strict=True):
        assert f"{figure:,} {noun}" in printed
    assert "own estimate" in printed
    assert "own estimate" in report.locator("#verdict").inner_text()


def test_what_needs_attention_is_named_in_both(fair, report):
    printed = (fair.warehouse.folder.parent / "printed.txt").read_text()
    for words in ("<b>notes.docx", "scans/idle.csv", "craft/2027 has scans but no registrations", "Set aside"):
        assert words in printed
        assert words in report.locator("#attention").inner_text()


def test_every_chart_is_drawn_and_legible(db, report):
    report.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    charts = report.locator("svg").evaluate_all("all => all.map(chart => chart.getAttribute('aria-label'))")
    for kind in (
        "Bits for surname",
        "cut-offs",
        "The prior",
        "0.99",
        "by value",
        "adds up",
        "each rule",
        "overstate",
        "most",
    ):
        assert any(kind in chart for chart in charts), kind
    assert report.locator("svg").evaluate_all(CLASHES) == []
    [(commonest,)] = db.execute(
        "select surname_key from surname_frequencies order by people desc, 1 limit 1"
    ).fetchall()
    assert commonest in report.locator("#values").text_content().lower()


def test_an_examples_command_gives_the_score_in_its_waterfall(ask, report):
    examples = report.locator(".example").all()
    assert len(examples) == 4
    for example in examples:
        score = example.locator("text[font-weight]").last.text_content()
        printed = ask(*shlex.split(example.locator("code").inner_text())[1:])
        assert printed.split()[-1] == score


def test_the_page_names_nobody(db, fair):
    page = fair.warehouse.report.read_text()
    names = db.execute(
        "select first_name || ' ' || last_name from registrations where surname_key is not null limit 500"
    )
    assert "@" not in page.split("</style>")[1]
    assert [name for (name,) in names.fetchall() if name and name in page] == []


def test_a_phone_need_not_scroll_sideways(report):
    report.set_viewport_size({"width": 390, "height": 800})
    assert report.evaluate("document.documentElement.scrollWidth") <= 390
