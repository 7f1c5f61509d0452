"""`badgelink audience` on a simulated portfolio, against plain counts from its truth.

Linking is not perfect, so the page is first made from a warehouse whose people and companies are the true ones, where
every figure must be exact. With the real linking, the intervals must hold the truth.
"""

import csv
import re
import shutil
from collections import Counter, defaultdict

import duckdb
import openpyxl
import pytest
from babel import Locale
from bs4 import BeautifulSoup

from badgelink.app.audience import workbook
from badgelink.app.audience.tables import QUERIES, cover
from badgelink.app.cli import main
from badgelink.app.simulator import simulate
from badgelink.assets.normalising import model_sql
from badgelink.assets.reports.segments import SENIORITY_NAMES
from badgelink.assets.warehouse import Warehouse

SHOWS, YEARS = ("foodfair", "packshow", "robotics"), ("2023", "2024", "2025", "2026")
WORKING = ("Exhibitor", "Press", "Speaker")
HOSTILE = "=1+1<script>alert(1)</script>"
MARTS = ("attendances", "edition_attendance", "show_overlap", "audience_estimates", "lead_profiles")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def folder(made_once, badgelink):
    def make(to):
        simulate(to, 9000, seed=7, exhibitors=0, gate_logs=True)
        (to / "data/badgelink.toml").write_text('[shows.foodfair]\ncountry = "DE"')
        (to / "data/opt-outs").mkdir()
        addresses = [row["Email"] for row in rows_of(to / "data/foodfair/2025/registrations.csv") if row["Email"]]
        (to / "data/opt-outs/list.csv").write_text("\n".join(addresses[:150]), encoding="utf-8")
        badgelink("run", to / "data", "--warehouse", to / "linked")
        shutil.copytree(to / "linked", to / "true", ignore=shutil.ignore_patterns("work"))
        with duckdb.connect(Warehouse(to / "true").database) as db:
            db.execute(
                "create temp table truth as from read_csv(?, all_varchar = true)", [f"{to}/truth/registrations.csv"]
            )
            db.execute(f"""
                update registration_people set person_id = true_person from truth
                where truth.registration_id = registration_people.registration_id;
                create or replace table registration_companies as
                select registration_key, true_employer as company_id
                from registration_people join truth using (registration_id)
                where true_employer is not null;
                create or replace table companies as
                select distinct company_id, '{HOSTILE} ' || company_id as name from registration_companies;
                delete from scored_pairs; delete from review_queue; delete from people;
                create table past_attendances ("show" text, edition text, id_then text, standing text)""")
            for mart in MARTS:
                db.execute(f"create or replace table {mart} as {model_sql(mart)}")

    return made_once("audience", make)


class Truth:
    """By show and year, the tickets of each person."""

    def __init__(self, folder):
        truth = {row["registration_id"]: row for row in rows_of(folder / "truth/registrations.csv")}
        self.tickets = defaultdict(lambda: defaultdict(list))
        for path in folder.glob("data/*/*/registrations.csv"):
            for row in (row | truth[row["Registration ID"]] for row in rows_of(path) if row["Status"] != "Cancelled"):
                self.tickets[row["show"], row["edition"]][row["true_person"]].append(row)

    def guests(self, show, year):
        people = self.tickets[show, year].items()
        return {who: rows for who, rows in people if all(row["Attendee Type"] not in WORKING for row in rows)}

    def named(self, show, year):
        return {who: rows for who, rows in self.guests(show, year).items() if not who.startswith("seat")}

    def visitors(self, show, *years):
        found = [each for year in years for each in self.named(show, year).items()]
        return {who: rows for who, rows in found if any(row["true_days"] != "0" for row in rows)}

    def counts(self, show, year):
        now, at = self.visitors(show, year), YEARS.index(year)
        before, last = self.visitors(show, *YEARS[:at]), self.visitors(show, *YEARS[:at][-1:])
        days = [int(row["true_days"]) for rows in self.guests(show, year).values() for row in rows]
        retained, admissions = len(now.keys() & last.keys()), sum(map(bool, days))
        host = "DE" if show == "foodfair" else None
        return {
            "visitors": len(now),
            "new_visitors": len(now.keys() - before.keys()),
            "returning_visitors": len(now.keys() & before.keys()),
            "international_visitors": host and sum(country_of(rows) not in (host, None) for rows in now.values()),
            "retained_visitors": retained if at else None,
            "lapsed_visitors": len(last) - retained if at else None,
            "visitor_retention_rate": round(100 * retained / len(last), 1) if at else None,
            "no_shows": len(self.named(show, year)) - len(now),
            "admissions": admissions,
            "unnamed_admissions": admissions - len(now),
            "visits": sum(days) if year == "2026" else None,
            "working_people": len(self.tickets[show, year]) - len(self.guests(show, year)),
        }


def country_of(rows):
    return rows[0]["true_country"] if any(row["Country"] for row in rows) else None


@pytest.fixture(scope="module")
def truth(folder):
    return Truth(folder)


def written(folder, to, *scope, warehouse="true"):
    assert main(["audience", *scope, "--to", str(to), "--warehouse", str(folder / warehouse)]) == 0
    return to / "-".join(["audience", *scope])


def soup_of(stem):
    """Cells have no end tags, which this parser needs."""
    text = stem.with_suffix(".html").read_text(encoding="utf-8")
    return BeautifulSoup(re.sub(r"(?s)<(t[dh])\b(.*?)(?=<t[dh]\b|</tr>)", r"<\1\2</\1>", text), "html.parser")


@pytest.fixture(scope="module")
def exact(folder, tmp_path_factory):
    return written(folder, tmp_path_factory.mktemp("exact"))


@pytest.fixture(scope="module")
def linked(folder, tmp_path_factory):
    return written(folder, tmp_path_factory.mktemp("linked"), warehouse="linked")


@pytest.fixture(scope="module", params=SHOWS)
def show(request):
    return request.param


@pytest.fixture(scope="module")
def part(exact, show):
    return soup_of(exact).select_one(f"[data-show={show}]")


def numbers(element):
    return [float(each.replace(",", "")) for each in re.findall(r"\d[\d,]*\.?\d*", element.get_text(" "))]


def table(part, selector):
    """The first number of each cell, by the row's heading."""
    rows = [row for row in part.select(f"{selector} tr") if row.td]
    return {row.th.get_text().strip(): [next(iter(numbers(cell)), None) for cell in row("td")] for row in rows}


def test_every_count_by_edition(part, show, truth):
    counts = [truth.counts(show, year) for year in YEARS]
    found = {row["data-count"]: row for row in part.select("[data-count]:not(.estimate)")}
    found = {name: [next(iter(numbers(cell)), None) for cell in row("td")] for name, row in found.items()}
    if show != "foodfair":  # whose host is the country of most, if there is one
        found.pop("international_visitors", None)
    assert found == {name: [each[name] for each in counts] for name in counts[-1] if counts[-1][name] is not None}
    now = counts[-1]
    tiles = [
        now["visitors"],
        now["returning_visitors"],
        now["visitor_retention_rate"],
        len(truth.visitors(show, *YEARS)),
    ]
    assert [numbers(tile)[0] for tile in part.select(".tile b")] == tiles
    assert numbers(part.select(".tile small")[2]) == [now["retained_visitors"], now["lapsed_visitors"]]


def test_the_portfolios_totals(exact, truth):
    soup = soup_of(exact)
    assert numbers(soup.select_one("#total b")) == [
        len({who for show in SHOWS for who in truth.visitors(show, *YEARS)})
    ]
    shown = ("visitors", "new_visitors", "returning_visitors", "visitor_retention_rate")
    assert table(soup, "#latest") == {f"{s} 2026": [truth.counts(s, "2026")[name] for name in shown] for s in SHOWS}


def test_cohorts_and_overlap(part, show, truth):
    first = {who: year for year in reversed(YEARS) for who in truth.visitors(show, year)}
    cohorts = [Counter(first[who] for who in truth.visitors(show, year)) for year in YEARS]
    assert table(part, ".by-cohort") == {year: [each.get(year) for each in cohorts] for year in YEARS}
    assert [numbers(total)[0] for total in part.select(".cohorts .n")] == [each.total() for each in cohorts]
    others = {other: [len(first.keys() & truth.visitors(other, *YEARS).keys())] for other in SHOWS if other != show}
    assert table(part, ".overlap") == others


def test_countries_are_exact_and_no_cell_is_small(part, show, truth):
    names = Locale("en").territories
    for column, year in enumerate(YEARS):
        true = Counter(names.get(country_of(rows), "Not known") for rows in truth.visitors(show, year).values())
        found = {name: row[column] for name, row in table(part, ".by-country").items() if row[column]}
        assert sum(found.values()) == true.total() and min(found.values()) >= 5
        del found["Other, or not shown"]
        assert len(found) > 5 and found == {name: true[name] for name in found}


def test_seniority_and_role_are_right_where_they_are_known(part, show, truth):
    """Some give no title, so a cell may fall short of the truth by those who are not known."""
    words = {name.capitalize(): level for level, name in SENIORITY_NAMES.items()} | {"C-level": "executive"}
    for trait, values in (("seniority", words), ("role", {"Buyer": "buyer", "Not in purchasing": "other"})):
        found = table(part, f".by-{trait}")
        for column, year in enumerate(YEARS):
            true = Counter(rows[0][f"true_{trait}"] for rows in truth.visitors(show, year).values())
            known = Counter({value: found[name][column] or 0 for name, value in values.items()})
            assert sum(row[column] or 0 for row in found.values()) == true.total()
            assert known.total() > 0.85 * true.total() and (known - true).total() <= 0.02 * true.total()


def test_companies(part, show, truth):
    before, now = (
        Counter(rows[0]["true_employer"] for rows in truth.visitors(show, year).values() if rows[0]["true_employer"])
        for year in YEARS[-2:]
    )
    assert numbers(part.select_one("p.lost"))[0] == len(before.keys() - now.keys())
    wanted = {
        "top": [n for n in now.values() if n >= 3],
        "growing": [n - before[id] for id, n in now.items() if n >= 3 and n > before[id]],
        "shrinking": [n - now[id] for id, n in before.items() if n >= 3 and n > now[id] > 0],
        "lost": [n for id, n in before.items() if n >= 3 and not now[id]],
    }
    for kind, sizes in wanted.items():
        rows = {name.removeprefix(f"{HOSTILE} "): row for name, row in table(part, f"table.{kind}").items()}
        assert all(row == [max(n, 3) if n else 0 for n in (before[id], now[id])] for id, row in rows.items())
        shown = [now[id] if kind == "top" else abs(now[id] - before[id]) for id in rows]
        assert shown == sorted(sizes, reverse=True)[:8]
    assert wanted["top"] and wanted["growing"]


def test_with_real_linking_the_intervals_hold_the_truth_and_are_narrow(linked, truth):
    soup, cells = soup_of(linked), []
    for show in SHOWS:
        for name in ("visitors", "returning_visitors"):
            row = soup.select(f"[data-show={show}] [data-count={name}_expected] td")
            cells += [(truth.counts(show, year)[name], *numbers(cell)) for year, cell in zip(YEARS, row, strict=True)]
        cells.append((len(truth.visitors(show, *YEARS)), *numbers(soup.select(f"[data-show={show}] .tile small")[-1])))
    assert sum(low <= true <= high for true, _, low, high in cells) >= 0.85 * len(cells)
    assert all(low <= expected <= high <= low + 0.05 * true + 5 for true, expected, low, high in cells)


def sheets_of(stem):
    book = openpyxl.load_workbook(stem.with_suffix(".xlsx"), read_only=True)
    rows = {sheet.title: list(sheet.values) for sheet in book}
    return {name: [dict(zip(top, row, strict=False)) for row in rest] for name, (top, *rest) in rows.items()}


def test_the_lists_hold_the_right_people_and_no_refuser(folder, tmp_path):
    sheets = sheets_of(written(folder, tmp_path, "foodfair", warehouse="linked"))
    with Warehouse(folder / "linked").read() as db:
        rows = db.sql('select person_id, "show", edition, standing from attendances').fetchall()
        refusers = {who for (who,) in db.sql("select person_id from opt_outs").fetchall()}
        pairs = db.sql("select left_person_id, right_person_id from review_queue").fetchall()
    refusers |= {who for pair in pairs if refusers & set(pair) for who in pair}

    def people(show, year=None, standing=None):
        return {who for who, *rest in rows if rest == [show, year or rest[1], standing or rest[2]]}

    no_shows = people("foodfair", "2026", "no-show")
    wanted = {
        "Lapsed": people("foodfair", "2025", "visitor") - (people("foodfair", "2026") - no_shows),
        "No-shows": no_shows,
        "Prospects": (people("packshow", "2026", "visitor") | people("robotics", "2026", "visitor"))
        - people("foodfair"),
    }
    assert wanted["Lapsed"] & refusers and wanted["No-shows"] & refusers
    for name, everybody in wanted.items():
        assert sorted(row["person_id"] for row in sheets[name]) == sorted(everybody - refusers)


def test_somebody_whom_the_gate_missed_and_an_exhibitor_scanned_is_on_neither_list(folder):
    def listed(db):
        return [{*db.sql(QUERIES[name]).to_arrow_table()["person_id"].to_pylist()} for name in ("lapsed", "no_shows")]

    with Warehouse(folder / "linked").read() as db:
        cover(db, "foodfair")
        before = listed(db)
        scanned, doubtful, *_ = sorted(set.intersection(*before))
        db.execute(
            """create temp table scan_matches as select 'foodfair' as "show", '2026' as edition,
            unnest(?) as person_id, unnest(['matched', 'review']) as status""",
            [[scanned, doubtful]],
        )
        assert listed(db) == [each - {scanned} for each in before]


def test_an_edition_is_told_without_later_ones_and_long_lists_go_beside_the_workbook(folder, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(workbook, "_MOST_ROWS", 600)
        stem = written(folder, tmp_path, "packshow", "2024", warehouse="linked")
    assert "2025" not in soup_of(stem).article.get_text()
    [note] = sheets_of(stem)["Prospects"]
    assert f"{len(rows_of(tmp_path / 'audience-packshow-2024-prospects.csv')):,} rows" in note["note"]
    sheets = sheets_of(written(folder, tmp_path, "packshow", "2024", warehouse="linked"))
    assert {row["edition"] for name in ("Lapsed", "No-shows", "Companies") for row in sheets[name]} == {"2024"}
    assert not list(tmp_path.glob("*.csv"))


def test_an_export_has_the_same_tables(linked, folder, tmp_path):
    assert main(["export", "--to", str(tmp_path), "--warehouse", str(folder / "linked")]) == 0
    for name, rows in sheets_of(linked).items():
        exported = rows_of(tmp_path / f"audience_{name.lower().replace('-', '_')}.csv")
        assert len(exported) == len(rows) > 0 or name == "Profiles"


def test_an_export_has_every_scan_and_a_person_for_the_matched(warehouse_copy, tmp_path):
    assert main(["export", "--to", str(tmp_path / "out"), "--warehouse", str(warehouse_copy.folder)]) == 0
    with warehouse_copy.read() as db:
        matches = db.sql("select scan_id, if(status = 'matched', person_id, '') from scan_matches").fetchall()
    assert sorted((row["scan_id"], row["person_id"]) for row in rows_of(tmp_path / "out/scans.csv")) == sorted(matches)


def test_a_wrong_name_or_folder_is_an_error(folder, tmp_path, capsys):
    (tmp_path / "file").touch()
    for words, fault in (
        (["fodfair", "--to", tmp_path], "Did you mean"),
        (["--to", folder / "data"], "data folder"),
        (["--to", tmp_path / "file"], "is a file already"),
    ):
        assert main(["audience", *map(str, words), "--warehouse", str(folder / "linked")]) == 1
        assert fault in capsys.readouterr().err


def test_the_page_names_nobody(linked, folder):
    text = linked.with_suffix(".html").read_text(encoding="utf-8")
    with Warehouse(folder / "linked").read() as db:
        people = db.sql("select person_id, first_name || ' ' || last_name, email from people").fetchall()
    assert not [each for person in people for each in person if each and each in text]


def test_it_loads_nothing_and_fits_a_phone(exact, page):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(exact.with_suffix(".html").as_uri())
    assert len(loaded) == 1 and page.locator("script").count() == 0
    assert page.evaluate("[...document.querySelectorAll('html, .scrolls')].every(e => e.scrollWidth <= e.clientWidth)")
    assert HOSTILE in page.inner_text("table.top")
