"""How job titles and attendee types are read, on the project's own SQL and seeds."""

import csv
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.exports import words_in
from badgelink.assets.normalising import load_seeds, model_sql
from badgelink.assets.reports.attention import notices
from badgelink.assets.settings import Settings, load_settings

SENIOR = ("head", "director", "chief", "owner")


def read(model, column, values, settings=None):
    """By value, the rest of the model's row."""
    with duckdb.connect() as db:
        load_seeds(db)
        blank = dict.fromkeys(("job_title", "seniority", "attendee_type"), pa.nulls(len(values), pa.string()))
        db.register("registrations", pa.table(blank | {column: values}))
        db.register("pins", pa.table({"pinned_job_title": blank["job_title"]}))
        db.register("own_words", words_in(settings or Settings()))
        return {value: tuple(rest) for value, *rest in db.sql(model_sql(model)).fetchall()}


def check(expected, settings=None):
    """`expected` gives titles, with ` | ` between them, for each seniority and role."""
    wanted = {title.strip(): meaning for meaning, titles in expected.items() for title in titles.split("| ")}
    found = read("job_titles", "job_title", list(wanted), settings)
    wrong = {title: found[title] for title in wanted if found[title] != wanted[title]}
    assert not wrong, str(wrong)


def test_a_title_is_read_as_parts():
    check({
        ("owner", "buyer"): "Owner/Buyer | Inhaber und Einkäufer",
        ("owner", "other"): "Co-Founder & CEO | Partner | Chef d'entreprise",
        ("chief", "buyer"): "CPO | Chief of Procurement | Chief Procurement & Supply Officer",
        ("chief", "other"): """C.E.O. | CPO (Chief Product Officer) | GM | Gerente | Geschaeftsfuehrerin
            | Geschäftsleitung | CEO兼社長""",
        ("director", "buyer"): """V.P. Purchasing | Company Secretary & Purchasing Director | Director, Sourcing
            | Sales and Purchasing Director | Marketing Procurement Director | Directrice générale adjointe achats
            | Purchasing Director / Assistant to the CEO | 采购总监 Diretora | Purchsing Directer""",
        ("director", "other"): """Sales Director, Procurement | Procurement Software Sales Director
            | Director of Student Services | Direttore assistenza clienti | Director at Sourcing Ltd""",
        ("head", "buyer"): "AVP Procurement | Head of Category | Einkaufsleitung | Leiter/-in Einkauf | Chief Buyer",
        ("head", "other"): "Head of Talent & Sourcing | Subdirector | Adjunct-directeur",
        ("manager", "buyer"): "Procurement Category Owner | Purchasing Manager, MD | Teamleiter Einkauf",
        ("manager", "other"): "Senior Partner Manager | Product Owner | Art Director | Jefe de proyecto",
        ("staff", "buyer"): "GM Buyer | Mitarbeiter der Einkaufsleitung | Buyer at Head Office | Einkäufer Halbleiter",
        ("staff", "other"): "Resident Engineer | Media Buyer | Sales Executive",
        (None, "buyer"): "Purchasing",
        (None, None): "Executive | Wizard | n/a | ---",
    })  # fmt: skip


def test_helpers_deputies_and_those_who_have_left():
    check({
        ("staff", "other"): """PA to Chairman & CEO | CEO Office | CEO Assistant | Geschäftsführung (Assistenz)
            | Assistante du directeur général | Assistente dell'amministratore delegato | Vorstandsassistent
            | Directiesecretaresse | Asystentka Zarządu | 总裁助理""",
        ("staff", "buyer"): "Executive Assistant - Head of Purchasing | Assistant Buyer",
        ("director", "other"): "Deputy Managing Director | Genel Müdür Yardımcısı",
        ("head", "buyer"): "Directeur adjoint des achats | Deputy Sales & Purchasing Director | 采购副总监",
        ("manager", "buyer"): "Deputy Head of Purchasing | Einkaufsleiter (stv.) | Assistant Director of Purchasing",
        (None, "other"): "Former CEO | Purchasing Director (retired)",
    })  # fmt: skip


@pytest.mark.parametrize("name", ["model_labelled_titles.csv", "model_labelled_titles_later.csv"])
def test_model_labelled_titles(name):
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        labels = {row["job_title"]: (row["seniority"] or None, row["buys"] == "yes") for row in csv.DictReader(file)}
    found = read("job_titles", "job_title", list(labels))
    found = {title: (seniority, role == "buyer") for title, (seniority, role) in found.items()}
    assert sum(found[title] != labels[title] for title in labels) <= 0.05 * len(labels)
    counted, true = (
        {title for title, (rank, buys) in each.items() if buys and rank in SENIOR} for each in (found, labels)
    )
    assert counted <= true and len(counted) >= 0.95 * len(true)


def test_the_settings_override_a_title_however_it_is_typed(tmp_path):
    (tmp_path / "badgelink.toml").write_text("""[titles]
        "Category Captain" = {seniority = "head"}
        "Wizard's Mate" = {seniority = "staff"}
        "Geschäftsführer" = {role = "buyer"}""")
    expected = {
        ("head", "buyer"): "CATEGORY  captain",
        ("staff", "other"): "Wizard’s mate",
        ("chief", "buyer"): "Geschäftsführer",
        ("chief", "other"): "Geschäftsführer Vertrieb",
    }
    check(expected, load_settings(tmp_path))
    (tmp_path / "badgelink.toml").write_text("[titles.Wizard]")
    with pytest.raises(BadgelinkError, match="needs a seniority"):
        load_settings(tmp_path)


def test_common_unknown_titles_are_listed_and_rare_ones_are_not(warehouse_copy):
    with duckdb.connect(warehouse_copy.database) as db:
        for title, start, rows in (("Wizard", 0, 40), ("Ann Holm", 40, 2)):
            chosen = f"select registration_key from registrations order by 1 limit {rows} offset {start}"
            db.execute(
                f"update registrations set job_title = $1, title_key = $1 where registration_key in ({chosen})", [title]
            )
            db.execute("insert into job_titles (job_title) values (?)", [title])
        [listed] = [notice.details for notice in notices(db) if "job titles" in notice.text]
    assert listed[0].startswith("Wizard: ") and "Ann Holm" not in str(listed)


def test_attendee_types():
    roles = {
        "exhibitor": "Booth Staff|Stand Personnel|Gold Sponsor|Standpersonal|Mitaussteller|参展商|Wystawca",
        "buyer": "Hosted Buyer|Facheinkäuferin|VIP Acheteurs|特邀买家",
        "non-buyer": "Non-buyer|Visitor (not a buyer)",
        "visitor": "Trade Visitor|Fachbesucher|Ziyaretçi",
        "organiser": "Event Staff|Contractor|Dienstleister|Bénévole",
        "press": "Media",
        None: "Early bird|Standard|Guest of an exhibitor|Ausstellergutschein",
    }
    wanted = {name: (role,) for role, names in roles.items() for name in names.split("|")}
    assert read("attendee_types", "attendee_type", list(wanted)) == wanted
    settings = Settings(attendee_types={"general contractor": "visitor", "Team": "organiser"})
    found = read("attendee_types", "attendee_type", ["General Contractor", "TEAM", "Contractor"], settings)
    assert found == {"General Contractor": ("visitor",), "TEAM": ("organiser",), "Contractor": ("organiser",)}
