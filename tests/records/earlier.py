"""A small portfolio of invented people, and the warehouse that release 0.1.0 made of it.

`version_1/` holds that warehouse as SQL: its whole store, and of its database the tables that an upgrade reads. With
0.1.0, R1 and R2 of 2025 were decided the same, T1 and T2 different, a sample was labelled and the changes exported.
Then the people of `ERASED` were erased, and it was run again.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from badgelink.assets.warehouse import connect
from tests.records.histories import Folder, changed, visitor

SQL = Path(__file__).with_name("version_1")
IVO = {"first": "Ivo", "last": "Marsh", "company": "Harbour"}
ERASED = [
    visitor(0, id="E1", first="Łukasz", last="Weißbrod", email="l.weissbrod@gmail.com"),
    visitor(0, id="E2", first="Jörg", last="Tannhofer", email="info@firm0.example"),
    visitor(0, id="E3", first="Una", last="Reidling", email=""),
]
EDITIONS = {
    "expo/2024": [changed(visitor(number), id=f"A{number}") for number in range(6)],
    "expo/2025": [
        *map(visitor, range(10)),
        visitor(0, id="T1", **IVO, email="ivo.marsh@harbour.example"),
        visitor(0, id="T2", **IVO, email="ivo.marsh2@harbour.example"),
        *ERASED,
    ],
}
SCANS = [{"Scan ID": f"S{number}", **changed(visitor(number), id=None)} for number in range(3)]


def write_data(root):
    folder = Folder(root)
    for name, rows in EDITIONS.items():
        folder.save(name, rows)
    folder.save("expo/2025", SCANS, "scans/stand.csv")
    return folder


def write_store(warehouse, name="store"):
    warehouse.create()
    warehouse.store.unlink(missing_ok=True)
    with closing(sqlite3.connect(warehouse.store)) as store:
        store.executescript((SQL / f"{name}.sql").read_text(encoding="utf-8"))


def as_released(root):
    folder = write_data(root)
    write_store(folder.warehouse)
    with connect(folder.warehouse.database) as db:
        db.execute((SQL / "database.sql").read_text(encoding="utf-8"))
    return folder
