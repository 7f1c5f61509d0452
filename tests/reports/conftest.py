"""One warehouse for these tests: a simulated portfolio with many exhibitors, and a small show written out by hand."""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from badgelink.app.cli import main
from badgelink.app.simulator import simulate
from badgelink.assets.warehouse import Warehouse

HEADINGS = ["Registration ID", "Badge ID", "First Name", "Last Name", "Email", "Mobile", "Company", "Job Title"]
HEADINGS += ["Attendee Type", "Seniority", "Consent"]
MARKUP = "<img src=x onerror=alert(1)> & Sons"
FORMULA = "=SUM(1+1) Trading"

# id and badge, name, email, mobile, company, title, type, seniority, consent
CRAFT_2025 = [
    row.split(",")
    for row in f"""\
1,Ottilie Brandvold,ottilie@brandvold.example,07700 900101,{MARKUP},Clerk,Buyer,Director,yes
2,Casimir Wetherby,casimir@loomco.example,07700 900102,Loomco,Head of Purchasing,Buyer,,no
3,Ysolde Marchetti,ysolde@tessuti.example,07700 900103,{FORMULA},Einkaufsleiterin,,,
4,Benedikt Okonkwo,benedikt@kilnworks.example,07700 900104,Kilnworks,Owner,Visitor,,yes
5,Philippa Strand,philippa@quillon.example,07700 900105,Quillon,Assistant to the Managing Director,Buyer,,yes
6,Leopold Vantongeren,info@weftly.example,,Weftly,,Buyer,,yes
7,Marisol Etxeberria,info@weftly.example,,Weftly,Designer,Visitor,,yes
8,Thaddeus Nakamura,info@weftly.example,,Weftly,Designer,Visitor,,yes
9,Mary Smith,mary@northpot.example,07700 900109,Northpot,Sales Director,Buyer,,yes
10,Mary Smith,m.s@southweave.example,07700 900110,Southweave,Finance Director,Buyer,,yes""".splitlines()
]
CRAFT_2026 = [(*CRAFT_2025[3][:-1], "no")]
SCAN_HEADINGS = ["Scan ID", "Badge ID", "Name", "Company"]
LOOMS = [
    ("a1", "C1", "Ottilie Brandvold", MARKUP),
    ("a2", "C2", "Wetherby, Casimir", "Loomco"),
    ("a3", "C3", "Ysolde Marchetti", FORMULA),
    ("a4", "C4", "Benedikt Okonkwo", "Kilnworks"),
    ("a5", "C6", "Leopold Vantongeren", "Weftly"),
    ("a6", "C1", "OTTILIE BRANDVOLD", MARKUP),
    ("a7", "", "Mary Smith", ""),
    ("a8", "", "Zebulon Quartermaine", "Elsewhere\x1b[2J"),
    ("a9", "", "", "Nobody"),
]
SETTINGS = """
[segments.owners]
seniority = ["owner"]

[segments.purchasing_staff]
title_words = ["PURCHASING", "einkauf"]
"""


@dataclass(frozen=True)
class Fair:
    truth: Path
    warehouse: Warehouse


def write(path, headings, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([headings, *rows])


def write_craft_show(show):
    for edition, people in {"2025": CRAFT_2025, "2026": CRAFT_2026}.items():
        rows = [(number, f"C{number}", *name.split(), *rest) for number, name, *rest in people]
        write(show / edition / "registrations.csv", HEADINGS, rows)
    write(show / "2025/scans/looms.csv", SCAN_HEADINGS, LOOMS)
    write(show / "2025/scans/dyes & <inks>.csv", ["Name", "Company"], [("Philippa Strand", "Quillon")])
    write(show / "2025/scans/idle.csv", SCAN_HEADINGS, [])
    write(show / "2027/scans/early.csv", SCAN_HEADINGS, LOOMS[:1])
    (show / "2025/<b>notes.docx").write_text("not an export")


STAND_SCANS = ["Exhibitor Name", "Badge ID", "Name", "Job Title", "Rating", "Notes", "Outcome", "Apex's question"]
LONG_COMPANIES = [
    "Internationale Verpackungsmaschinenhandelsgesellschaft Niederrhein",
    "上海东方明珠国际包装机械进出口贸易有限公司",
]


def write_trade_show(show):
    """Sixty visitors with general tickets, of whom every other one heads purchasing, and an edition with no titles."""
    given = ["Anouk", "Bastian", "Corin", "Delphine", "Emeric", "Fenna"]
    surnames = ["Aldermoor", "Birkhollow", "Cranmire", "Dunwater", "Elvedon", "Foxleigh", "Garrowby", "Hathersay"]
    names = [(first, last) for last in [*surnames, "Ickworthy", "Jessamy"] for first in given]
    rows = [
        [
            *(f"T{n}", 7000 + n, first, last, f"{first}@{last}{n}.example", "", f"{LONG_COMPANIES[n // 2 % 2]} {n}"),
            *("Engineer" if n % 2 else "Head of Purchasing", "Visitor", "", "Yes" if n < 8 else "No"),
        ]
        for n, (first, last) in enumerate(names)
    ]
    rows[59][8], rows[18][8], rows[16][7] = "Hosted Buyer", "Booth Staff", ""
    write(show / "2026/registrations.csv", HEADINGS, rows)
    who = [(7000 + n, " ".join(name)) for n, name in enumerate(names)]
    scans = [
        ("Apex", *who[n], "Purchasing Director" * (n == 16), "Hot", f"apex note {n}", "won", "y") for n in range(20)
    ]
    scans += [("Apex", *who[0], "", "Hot", "came back", "", ""), ("APEX", *who[1], "", "Cold", "rival note", "", "")]
    write(show / "2026/scans/all.csv", STAND_SCANS, scans)
    asked = [(*who[2], "No", ""), (*who[3], "", "do not contact"), (*who[4], "Yes", "no budget"), (*who[9], "Yes", "")]
    write(show / "2026/scans/asks.csv", ["Badge ID", "Name", "Consent", "Notes"], asked)
    write(show / "2026/scans/by-id.csv", ["Registration ID"], [["T0"], ["T1"], ["T40"]])
    strangers = [(n + 1, last, f"{first}sdottir") for n, (first, last) in enumerate(names[:12])]
    write(show / "2024/registrations.csv", ["Badge ID", "First Name", "Last Name"], strangers)
    write(show / "2024/scans/untitled.csv", ["Badge ID", "First Name", "Last Name"], strangers)


def add_another_mix(folder):
    """Shows whose visitors are from other countries and leave more blanks."""
    simulate(folder / "abroad", rows=6_000, seed=4, mix="international", exhibitors=12)
    for show in (folder / "abroad/data").iterdir():
        shutil.move(show, folder / "data" / f"{show.name}-abroad")


def blur(show, keep):
    """Cut a show's scans down to a name and perhaps a company, so that some owners are in doubt."""
    for path in show.glob("*/scans/*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            rows = [[row[heading] for heading in keep] for row in csv.DictReader(file)]
        write(path, keep, rows)


@pytest.fixture(scope="session")
def fair(made_once, badgelink):
    def make(folder):
        simulate(folder, rows=20_000, seed=3, exhibitors=30)
        blur(folder / "data/packshow", ["Scan ID", "Name", "Company"])
        blur(folder / "data/robotics", ["Scan ID", "Name"])
        add_another_mix(folder)
        write_craft_show(folder / "data/craft")
        write_trade_show(folder / "data/trade")
        (folder / "data/badgelink.toml").write_text(SETTINGS)
        done = badgelink("run", folder / "data", "--warehouse", folder / "warehouse")
        (folder / "printed.txt").write_text(done.stdout)

    folder = made_once("fair", make)
    return Fair(folder / "truth", Warehouse(folder / "warehouse"))


@pytest.fixture
def db(fair):
    with fair.warehouse.read() as connection:
        yield connection


@pytest.fixture
def ask(fair, capsys):
    """Run a command on the fair's warehouse, in this process, and return what it printed."""

    def run(*words, fails=False):
        status = main([*map(str, words), "--warehouse", str(fair.warehouse.folder)])
        printed = capsys.readouterr()
        assert bool(status) == fails, printed
        return printed.err if fails else printed.out

    return run


@pytest.fixture
def opened(page):
    """Open a page from disk. It may request nothing but itself, and may log no error."""
    events = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))

    def open_page(path):
        events.clear()
        page.goto(path.as_uri())
        assert len(events) == 1, events
        return page

    return open_page
