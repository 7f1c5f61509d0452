"""A small portfolio in which one invented visitor, Zdenka Quillfeather, is easy to find in any file."""

import csv
from dataclasses import dataclass
from pathlib import Path

from badgelink.assets.warehouse import Warehouse

HEADINGS = ["Registration ID", "First Name", "Last Name", "Email", "Mobile", "Company", "Job Title", "City", "Consent"]
OWN, SHARED, PHONE = "zdenka.quillfeather@brightwater.example", "info@brightwater.example", "+44 7700 900417"
HER, FIRM = ["Zdenka", "Quillfeather"], "Brightwater"

ROWS = {
    "2023": [
        ["Z1", *HER, "zq@xylofonix.example", PHONE, "Xylofonix Ltd", "Chief Flavourist", "Ystradgynlais", "yes"],
        ["C1", "Osric", "Pemberton", SHARED, "", FIRM, "Buyer", "Leeds", "yes"],
        ["N1", "Mirela", "Vantongeren", "mirela@northgate.example", "", "Northgate", "Buyer", "York", "yes"],
    ],
    "2024": [
        ["Z2", *HER, OWN, PHONE, FIRM, "Chief Flavourist", "Ystradgynlais", "yes"],
        ["C2", "Osric", "Pemberton", SHARED, "", FIRM, "Buyer", "Leeds", "no"],
        ["D1", "Tamsin", "Okoro", OWN, "", FIRM, "Engineer", "Leeds", ""],
        # Namesakes whom only their emails tell apart.
        ["T1", "Ivo", "Marsh", "ivo.marsh@harbour.example", "", "Harbour", "", "", ""],
        ["T2", "Ivo", "Marsh", "ivo.marsh2@harbour.example", "", "Harbour", "", "", ""],
    ],
    "2025": [
        ["Z3", *HER, SHARED, PHONE, FIRM, "Chief Flavourist", "Ystradgynlais", ""],
        ["Z4", *HER, "", "", FIRM, "", "", ""],
        ["C3", "Osric", "Pemberton", SHARED, "", FIRM, "Buyer", "Leeds", "yes"],
        ["F1", "=Fay", "Ulm", "", "", "=HYPERLINK(1)", "@risk", "", ""],
    ],
}
SCANS = [
    ["Scan ID", "Name", "Company", "Email"],
    ["S1", "Dr. Zdenka Quillfeather", FIRM, OWN],
    ["S2", "Quillfeather, Zdenka", FIRM, "noemail@noemail.example"],
    ["S3", "Osric Pemberton", FIRM, SHARED],
    ["S4", "Wendeline Strangeways", "Elsewhere", "wendeline@elsewhere.example"],
]


@dataclass(frozen=True)
class Site:
    data: Path
    warehouse: Warehouse

    def rows(self, query, *parameters):
        with self.warehouse.read() as db:
            return db.execute(query, parameters).fetchall()

    def ids(self):
        """The person id of each registration of the show `expo`."""
        return dict(self.rows("select registration_id, person_id from registration_people p where p.show = 'expo'"))


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def add_expo(data):
    for edition, rows in ROWS.items():
        write_rows(data / "expo" / edition / "registrations.csv", [HEADINGS, *rows])
    write_rows(data / "expo" / "2025" / "scans" / "stand.csv", SCANS)
