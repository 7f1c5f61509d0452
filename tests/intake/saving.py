"""Invented people, and the ways in which programs save a list of them."""

import csv
import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

PEOPLE = [
    [
        "12E345",
        "0010",
        "Zoë",
        "Müller",
        "zoe@acme.example",
        "+44 7700 900123",
        "Acme, Inc",
        "01234",
        "2025-01-14 10:30:00",
    ],
    ["R2", "0011", "Seán", "O’Neil", "", "07700900124", 'The "Bolt"; Ltd', "LS1 4AB", "2025-02-03 15:05:00"],
    ["R3", "", "Nan", "Null", "nan@cafe.example", "", "NA", "75001", ""],
]


def listing(kind):
    own_id, time = ("Scan ID", "Scanned At") if kind == "scans" else ("Registration ID", "Registered At")
    return [[own_id, "Badge ID", "First Name", "Last Name", "Email", "Mobile", "Company", "Postcode", time], *PEOPLE]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def as_parquet(rows):
    columns = [pa.array(column) for column in zip(*rows[1:], strict=True)]
    pq.write_table(pa.table(columns, names=rows[0]), saved := io.BytesIO())
    return saved.getvalue()
