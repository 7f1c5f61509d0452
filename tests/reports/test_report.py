import math
import shlex

import pytest

from badgelink.assets.reports.value_charts import value_charts
from badgelink.assets.text import signed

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
RIGHT_EDGES = "all => all.map(each => each.getBoundingClientRect().right)"


@pytest.fixture
def report(fair, opened):
    return opened(fair.warehouse.report)


def test_page_and_terminal_give_the_warehouses_own_figures(fair, db, report):
    [figures] = db.execute("""
        select
            count(distinct person_id),
            count(distinct (person_id, "show", edition)) - count(distinct person_id),
            count(*) - count(distinct (person_id, "show", edition)),
            (select count(*) from review_queue) + (select count(*) from scan_matches where status = 'review'),
            (select count(*) from scan_matches where status = 'matched')
        from registration_people
    """).fetchall()
    assert report.locator(".tile b").all_inner_texts() == [f"{figure:,}" for figure in figures]
    printed = " ".join((fair.warehouse.folder.parent / "printed.txt").read_text().split())
    for figure, noun in zip(figures, ("people", "returns", "duplicates", "questions", "matched"), strict=True):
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
    charts = report.locator("svg.chart").evaluate_all("all => all.map(chart => chart.getAttribute('aria-label'))")
    for kind in (
        "Bits for surname",
        "cut-offs",
        "The prior",
        "0.99",
        "by value",
        "spread",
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
        score = example.locator(".number").last.text_content()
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
    assert report.locator("svg:visible").evaluate_all(CLASHES) == []
    ends = report.locator(".example :is(.bar, .number)").evaluate_all(RIGHT_EDGES)
    assert ends and max(ends) <= 390


def test_the_dependence_table_prints_whole_and_its_rates_give_its_bits(db, report):
    report.set_viewport_size({"width": 700, "height": 1000})
    report.emulate_media(media="print")
    rows = report.locator("#rates tbody tr:visible")
    assert rows.count() == len(db.table("dependence_audit")) > 0
    assert max(rows.evaluate_all(RIGHT_EDGES)) <= 700
    for row in rows.filter(has_not_text="(few pairs)").all():
        bits, m1, m2, m_both, u1, u2, u_both = map(float, row.locator(".n").all_inner_texts())
        assert math.log2(m1 / u1 * m2 / u2 * u_both / m_both) == pytest.approx(bits, abs=0.03)


def test_it_opens_with_each_editions_visitors(db, report):
    expected = db.execute('select edition, visitors from edition_attendance order by "show", position').fetchall()
    rows = report.locator("#audience tbody tr:not(.show)")
    shown = zip(rows.locator("th").all_inner_texts(), rows.locator("b").all_inner_texts(), strict=True)
    assert [(edition, int(visitors.replace(",", ""))) for edition, visitors in shown] == expected
    assert report.locator("h3").all_inner_texts()[:2] == ["The audience by edition", "What to do next"]


def test_the_three_estimates_of_m_stand_side_by_side(db, report):
    [estimates] = db.execute("""
        select m_bootstrap, m_em, m_labels, m from match_weights join model_fits using (model)
        where comparison = 'surname' and level = 1 order by pairs desc limit 1""").fetchall()
    cells = report.locator("details[open] .figures tr", has_text="Surname same").first.locator(".n").all_inner_texts()
    assert cells == ["–" if m is None else f"{m:.3f}" for m in estimates]


def test_the_surname_chart_ends_at_the_bits_that_were_given(db, report):
    [ends] = db.execute(
        "select min(surname_bits), max(surname_bits) from scored_pairs where surname_level = 1"
    ).fetchall()
    text = " ".join(report.locator("#surname-bits").text_content().split())
    assert f"from {signed(ends[0])} to {signed(ends[1])} bits" in text
    assert f"The rarest{signed(ends[1])}" in text


def test_a_surname_is_not_named_for_one_persons_many_rows(db):
    [(commonest,)] = db.execute("select arg_max(surname_key, people) from surname_frequencies").fetchall()
    assert commonest in value_charts(db, "surname").commonest.lower()
    with db.cursor() as changed:
        changed.execute(
            "create temp view registration_people as select registration_key, 'one' as person_id from registrations"
        )
        assert commonest not in value_charts(changed, "surname").commonest.lower()
