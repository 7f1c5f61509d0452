"""Random histories of a portfolio, in which the truth about every row is known."""

import csv
import random
import shutil
from dataclasses import dataclass, field

import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.safeguards import safeguard
from tests.records.histories import Folder, changed, visitor

PEOPLE = [
    *map(visitor, range(8)),
    *(visitor(number, email="") for number in (8, 9)),
    *(visitor(number, email="info@firm3.example") for number in (10, 17)),
    *(visitor(number, email=f"other{number}@firm{number}.example") for number in (0, 1)),  # namesakes and colleagues
]


@dataclass(eq=False)
class Row:
    person: int
    cells: dict
    is_present: bool = True
    key: int | None = None  # this and the next are from the last run that had the row
    person_id: str | None = None


@dataclass
class Edition:
    name: str
    rows: list[Row]
    scans: list[Row]
    stand: str = "stand"
    is_present: bool = True


@dataclass
class History:
    folder: Folder
    chance: random.Random
    editions: list[Edition] = field(default_factory=list)
    published: dict[Row, str] = field(default_factory=dict)  # each registration's full id
    holders: dict[int, int] = field(default_factory=dict)  # whose each key has been
    apart: list[tuple[Row, Row]] = field(default_factory=list)
    erased: set[Row] = field(default_factory=set)
    refused: set[Row] = field(default_factory=set)
    crm: set[str] = field(default_factory=set)

    def begin(self):
        """One edition has ids, one has none, and one has times too."""
        for year in (2023, 2024, 2025):
            rows = []
            for n, person in enumerate(self.chance.sample(range(len(PEOPLE)), 11)):
                time = f"2025-03-01 09:{n + 1:02}" if year == 2025 else None
                cells = changed(PEOPLE[person], id=None if year == 2024 else f"R{n}", registered_at=time, consent="Yes")
                rows.append(Row(person, cells))
            scans = [
                Row(row.person, changed(PEOPLE[row.person], id=None, scan_id=f"S{n}")) for n, row in enumerate(rows[:4])
            ]
            self.editions.append(Edition(f"expo/{year}", rows, scans))

    @property
    def rows(self):
        return [row for edition in self.editions for row in edition.rows]

    def renumber(self):
        edition = self.chance.choice(self.editions)
        for rows, heading in ((edition.rows, "Registration ID"), (edition.scans, "Scan Id")):
            chosen = self.chance.sample(rows, self.chance.choice([2, len(rows)]))
            if heading in rows[0].cells:
                for row, new_id in zip(chosen, [row.cells[heading] for row in chosen[1:] + chosen[:1]], strict=True):
                    row.cells[heading] = new_id
            self.chance.shuffle(rows)

    def rename(self):
        edition, number = self.chance.choice(self.editions), self.chance.randrange(1000)
        show, name = edition.name.split("/")
        edition.name = self.chance.choice([f"show{number}/{name}", f"{show}/{name[:4]}-{number}", edition.name])
        edition.stand = f"stand{number}"

    def correct(self):
        for row in self.chance.sample(self.rows, 3):
            heading, change = self.chance.choice(
                [
                    ("Job Title", lambda title: f"Senior {title}"),
                    ("Company", lambda company: f"{company} Ltd"),
                    ("First Name", lambda name: f"Dr {name}"),
                    ("Last Name", str.upper),
                    ("Last Name", lambda name: name + name[-1]),
                ]
            )
            row.cells[heading] = change(row.cells[heading])

    def remove(self):
        if self.chance.random() < 0.3 and all(edition.is_present for edition in self.editions):
            self.chance.choice(self.editions).is_present = False
        else:
            self.chance.choice(self.rows).is_present = False

    def restore(self):
        for each in (*self.editions, *self.rows):
            each.is_present = True

    def refuse(self):
        self.chance.choice(list(self.published)).cells["Consent"] = "No"

    def erase(self):
        row = self.chance.choice(list(self.published))
        self.folder.command("erase", row.person_id)
        self.erased |= {each for each in self.rows if each.person_id == row.person_id}
        self.published = {each: name for each, name in self.published.items() if each not in self.erased}

    def decide(self):
        """Truthfully, and of rows with one name, which the model is likeliest to get wrong."""
        one = self.chance.choice(list(self.published))
        name = PEOPLE[one.person]["First Name"]
        if others := [row for row in self.published if row is not one and PEOPLE[row.person]["First Name"] == name]:
            other = self.chance.choice(others)
            verdict = "same" if one.person == other.person else "different"
            self.folder.command("decide", verdict, self.published[one], self.published[other])
            self.apart += [(one, other)] * (verdict == "different")

    def export(self):
        out = self.folder.data.parent / "crm"
        self.folder.command("export", "--to", out, "--unchecked")
        with (out / "changes.csv").open(encoding="utf-8-sig") as file:
            for change, person_id, old_person_id in list(csv.reader(file))[1:]:
                if change in ("absent", "erasure"):
                    self.crm.discard(person_id)
                else:
                    self.crm = self.crm - {old_person_id if change == "merge" else None} | {person_id}
        assert self.crm == {row.person_id for row in self.published}

    def run(self):
        shutil.rmtree(self.folder.data, ignore_errors=True)
        written = {}
        for edition in (each for each in self.editions if each.is_present):
            for file, rows in (("registrations.csv", edition.rows), (f"scans/{edition.stand}.csv", edition.scans)):
                rows = [row for row in rows if row.is_present]
                self.folder.save(edition.name, [row.cells for row in rows], file)
                written |= {(f"{edition.name}/{file}", line): row for line, row in enumerate(rows, start=2)}
        self.folder.run()
        with self.folder.warehouse.read() as db:
            self.check(db, written)

    def check(self, db, written):
        self.published = {}
        registrations = """select source_file, source_line, registration_key, person_id,
            concat_ws('/', r.show, r.edition, r.registration_id) from registrations r
            join registration_people using (registration_key) order by all"""
        for file, line, key, person_id, full_id in db.sql(registrations).fetchall():
            row = written[file, line]
            row.key, row.person_id, self.published[row] = key, person_id, full_id
            assert self.holders.setdefault(key, row.person) == row.person, "a key passed to another person"
        for file, line, key in db.sql("select source_file, source_line, scan_key from scans").fetchall():
            assert self.holders.setdefault(key, written[file, line].person) == written[file, line].person

        for left, right in db.sql("select left_key, right_key from merges where step = 'decision'").fetchall():
            assert self.holders[left] == self.holders[right], "a decision joined two strangers"
        for one, other in self.apart:
            assert not {one, other} <= self.published.keys() or one.person_id != other.person_id

        assert self.erased.isdisjoint(self.published), "an erased person is back"
        gone = {row.person for row in self.erased}
        assert {row.person for row in set(self.rows) & set(written.values()) - self.published.keys()} <= gone

        refusers = {row.person_id for row in self.published if row.cells["Consent"] == "No"}
        self.refused |= {row for row in self.published if row.person_id in refusers}
        shared = {key for (key,) in db.sql("select registration_key from standing_consents").fetchall()}
        refusing = {row.person for row in self.rows if row.cells["Consent"] == "No"}
        assert not [
            row for row in self.refused if row in self.published and row.key in shared and row.person in refusing
        ]
        assert shared


@pytest.mark.parametrize("seed", [0, 3])
def test_no_history_shares_against_a_refusal_misplaces_a_decision_or_undoes_an_erasure(tmp_path, seed):
    history = History(Folder(tmp_path), random.Random(seed))
    history.begin()
    history.run()
    steps = ["renumber", "rename", "correct", "remove", "restore", "refuse", "erase", "decide", "decide", "export"] * 2
    history.chance.shuffle(steps)
    for done, step in enumerate(steps, start=1):
        getattr(history, step)()
        if done % 5 == 0:
            history.run()


def test_somebody_who_was_scanned_at_an_edition_that_is_away_stays_out_of_it(tmp_path):
    folder, sharing = Folder(tmp_path), PEOPLE[10]  # an address that is not theirs alone does not keep them out
    folder.save("expo/2024", PEOPLE[:12])

    def bring_back():
        folder.save("expo/2025", [*PEOPLE[:10], changed(sharing, email="info@elsewhere.example")])
        folder.save("expo/2025", [changed(sharing, id=None, email="info@elsewhere.example")], "scans/stand.csv")

    bring_back()
    folder.run()
    folder.command("decide", "same", "expo/2024/R10", "expo/2025/R10")
    folder.run()
    folder.remove("expo/2025")
    folder.run()
    folder.command("erase", "expo/2024/R10")
    bring_back()
    folder.run()
    with folder.warehouse.read() as db:
        assert not db.sql("from registrations where registration_id = 'R10'").fetchall()
        assert not db.sql("from scans").fetchall()


def test_a_backup_from_before_a_refusal_is_older(tmp_path):
    folder = Folder(tmp_path)
    folder.save("expo/2025", rows := [changed(person, consent="Yes") for person in PEOPLE[:8]])
    folder.run()
    backup = folder.warehouse.store.read_bytes()
    folder.save("expo/2025", [changed(rows[0], consent="No"), *rows[1:]])
    folder.run()
    folder.warehouse.store.write_bytes(backup)
    with pytest.raises(BadgelinkError, match="is older than"):
        safeguard(folder.warehouse)
