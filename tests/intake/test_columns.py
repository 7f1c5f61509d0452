"""Headings in six languages, vendors' exports, and the organiser's own say."""

from collections import Counter
from datetime import datetime

import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.intake.vocabulary import HEADINGS, fold
from tests.intake.saving import as_csv

ROW = "R1,Ann,Lee,ann@x.example,0123456789,Acme,Buyer,York,01234,UK,yes,2025-01-14"
ENGLISH = (
    "Registration ID,First Name,Last Name,Email,Mobile,Company,Job Title,City,Postcode,Country,Consent,Registered At"
)
LANGUAGES = [
    "Anmeldenummer,Vorname,Name,E-Mail-Adresse,Handy,Firma,Position,Ort,PLZ,Land,Einwilligung,Anmeldedatum",
    "N° d’inscription,Prénom,Nom,Courriel,Portable,Société,Fonction,Ville,Code postal,Pays,Consentement,Inscrit le",
    "ID de registro,Nombre,Apellidos,Correo,Móvil,Empresa,Cargo,Ciudad,C.P.,País,Consentimiento,Fecha de registro",
    "ID registrazione,Nome,Cognome,E-mail,Cellulare,Azienda,Qualifica,Citta',CAP,Nazione,Consenso,Data iscrizione",
    "Registratienummer,Voornaam,Naam,E-mailadres,Mobiel,Bedrijf,Functie,Plaats,Postcode,Land,Toestemming,Aanmelddatum",
    "id,NAME,surname *,eMail,Phone (optional),ORGANISATION,Title,Town,ZIP,country,CONSENT,created_at",
]


def one(read, cells, toml=""):
    """The filled fields of a file of one row."""
    pairs = cells.items() if isinstance(cells, dict) else cells
    (row,) = read(as_csv(zip(*pairs, strict=True)), toml).content
    return {k: v for k, v in row.items() if v is not None and k not in ("show", "edition")}


@pytest.mark.parametrize("headings", LANGUAGES)
def test_headings_in_any_language_give_the_english_rows(read, headings):
    result = read(f"{headings}\n{ROW}\n")
    assert result.content == read(f"{ENGLISH}\n{ROW}\n").content
    assert result.files[0]["columns_ignored"] is None


@pytest.mark.parametrize("kind", ["registrations", "scans"])
def test_no_heading_means_two_fields(kind):
    claims = Counter(
        key
        for lists in (HEADINGS["both"] | HEADINGS[kind]).values()
        for key in {fold(heading) for tier in ("preferred", "usual", "vague") for heading in lists.get(tier, [])}
    )
    assert [key for key, fields in claims.items() if fields > 1] == []


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ({"Nom": "Ann Lee"}, {"full_name": "Ann Lee"}),
        ({"Name": "Ann Lee", "First Name": "Ann"}, {"full_name": "Ann Lee"}),
        ({"Surname": "Lee"}, {"last_name": "Lee"}),
        ({"Tussenvoegsel": "van der", "Achternaam": "Berg"}, {"last_name": "van der Berg"}),
        ({"Tussenvoegsel": "", "Achternaam": "Berg"}, {"last_name": "Berg"}),
        ({"Primer apellido": "Ruiz", "Segundo apellido": "Gil"}, {"last_name": "Ruiz Gil"}),
        ({"Prénom du participant": "Ann", "Nom du participant": "Lee"}, {"first_name": "Ann", "last_name": "Lee"}),
    ],
)
def test_name_columns(read, cells, names):
    assert {field: value for field, value in one(read, cells).items() if field.endswith("_name")} == names


def test_a_title_column_of_mr_and_ms_is_no_job_title(read):
    assert read("Title,Name\nMs,Ann\nDr.,Bo\n")["job_title"] == [None, None]


def test_the_run_says_how_columns_were_understood(read):
    (file,) = read("Vorname,Diet,Born\nAnn,vegan,\n", '[extra]\nBorn = "date"').files
    assert (file["columns_read"], file["columns_ignored"]) == ("Vorname -> first_name, Born -> extra", "Diet")


def test_two_equal_claims_to_a_field_are_a_question_whose_remedy_works(read):
    text = "Name,Email,E-Mail Address\nAnn,a@x.example,b@x.example\n"
    with pytest.raises(BadgelinkError, match=r"'Email' and 'E-Mail Address' each fit email") as refusal:
        read(text)
    table = '[columns."expo"."2025"]'
    assert table in str(refusal.value)
    assert read(text, f'{table}\nemail = "E-Mail Address"')["email"] == ["b@x.example"]


@pytest.mark.parametrize("row", ["Ann,,a@x.example", "Ann,a@x.example,a@x.example"])
def test_an_empty_or_identical_rival_is_only_noted(read, row):
    result = read(f"Name,Email,Mail\n{row}\n")
    assert result["email"] == ["a@x.example"]
    assert "'Email' and 'Mail' fit email" in result.notes


def test_a_mobile_comes_first_and_another_phone_fills_its_gaps(read):
    assert read("Name,Phone,Mobile\nAnn,111,222\nBo,333,\nCy,444,4.47E+11\n")["phone"] == ["222", "333", "444"]


def test_the_narrowest_setting_wins(read):
    text, everywhere = "A,B,姓,Email\na,b,c,d@x.example\n", '[columns]\nlast_name = "A"\nemail = ""\n'
    show = everywhere + '[columns.expo]\nlast_name = "b"\n'
    edition = show + '[columns.expo.2025]\nlast_name = "姓"\n'
    assert [read(text, toml)["last_name"] for toml in (everywhere, show, edition)] == [["a"], ["b"], ["c"]]
    assert read(text, edition)["email"] == [None]


def test_a_setting_for_another_vendor_leaves_the_vocabulary_in_force(read):
    result = read("Surname\nLee\n", '[columns]\nlast_name = "Family"\ncity = "Based in"')
    assert result["last_name"] == ["Lee"]
    assert result.notes == "It has no column 'Based in', which badgelink.toml names."


def test_extras_come_in_sorted_order_and_can_stand_in_for_a_name(read):
    toml = '[extra]\nSex = "category"\nBorn = "date"\nMember = "identifier"'
    result = read("Name,Sex,Born\nAnn,f,19061202\nBo,m,1738-01-01\nCy,,19061332\n,f,1950-01-02\n,f,\n", toml)
    assert result["extras"] == [
        ["1906-12-02", None, "f"],
        ["1738-01-01", None, "m"],
        [None, None, None],
        ["1950-01-02", None, "f"],
    ]
    assert list(result.reasons) == [6]
    assert "no column 'Member'" in result.notes


ANN = {"registration_id": "7", "first_name": "Ann", "last_name": "Lee", "email": "ann@x.example", "is_cancelled": False}
DAY = datetime(2025, 1, 14)
# fmt: off
VENDORS = {
    "Eventbrite": (
        {"Order #": "1", "Order Date": "2025-01-14", "Attendee #": "7", "Barcode #": "55", "First Name": "Ann",
         "Last Name": "Lee", "Email": "ann@x.example", "Buyer First Name": "Bo", "Buyer Email": "bo@x.example",
         "Attendee Status": "Checked In", "Cell Phone": "Info Requested", "Billing City": "Hull"},
        {"badge_id": "55", "status": "Checked In", "is_checked_in": True, "registered_at": DAY},
    ),
    "Tito": (
        {"Number": "1", "Ticket Created Date": "2025-01-14 00:00:00 UTC", "Ticket": "Visitor",
         "Ticket First Name": "Ann", "Ticket Last Name": "Lee", "Ticket Email": "ann@x.example",
         "Ticket Company Name": "Acme", "Void Status": "voided",
         "Ticket Reference": "7", "Order Reference": "1", "Order Name": "Bo Ek", "Order Email": "bo@x.example"},
        {"company": "Acme", "attendee_type": "Visitor", "is_cancelled": True, "registered_at": DAY},
    ),
    "Luma": (
        {"api_id": "7", "name": "Ann Lee", "first_name": "Ann", "last_name": "Lee", "email": "ann@x.example",
         "approval_status": "approved", "checked_in_at": "2025-01-14T00:00:00.000Z", "ticket_name": "Free"},
        {"full_name": "Ann Lee", "status": "approved", "is_checked_in": True, "checked_in_at": DAY,
         "attendee_type": "Free"},
    ),
    "pretix": (
        [("Order code", "A1"), ("Position ID", "1"), ("Status", "canceled"), ("Email", "bo@x.example"),
         ("Phone number", "0123456789"), ("Attendee name: Given name", "Ann"), ("Attendee name: Family name", "Lee"),
         ("Attendee email", "ann@x.example"), ("City", "York"), ("Pseudonymization ID", "7"), ("City", "Hull"),
         ("Invoice address name", "Bo Ek")],
        {"status": "canceled", "is_cancelled": True, "city": "York"},
    ),
    "pretix in German": (
        {"Bestellnummer": "A1", "Position": "1", "E-Mail": "bo@x.example", "Name Teilnehmer*in": "Ann Lee",
         "Name Teilnehmer*in: Vorname": "Ann", "Name Teilnehmer*in: Nachname": "Lee", "Pseudonyme ID": "7",
         "E-Mail Teilnehmer*in": "ann@x.example", "Teilnehmer*innen-Firma": "Acme"},
        {"full_name": "Ann Lee", "company": "Acme"},
    ),
    "HubSpot": (
        {"Record ID": "7", "First Name": "Ann", "Last Name": "Lee", "Email": "ann@x.example", "Company Name": "Acme",
         "Phone Number": "0123456789", "Lead Status": "New", "Contact owner": "Bo Ek", "Country/Region": "UK"},
        {"company": "Acme", "phone": "0123456789", "country": "UK"},
    ),
    "Cvent": (
        {"Confirmation Number": "7", "First Name": "Ann", "Last Name": "Lee", "Email Address": "ann@x.example",
         "CC Email Address": "bo@x.example", "Invitee Status": "Declined", "Registration Type": "Press"},
        {"status": "Declined", "is_cancelled": True, "attendee_type": "Press"},
    ),
}
# fmt: on


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_vendors_headings_give_the_attendee_and_not_the_buyer(read, vendor):
    cells, more = VENDORS[vendor]
    assert one(read, cells) == ANN | more


def test_the_buyers_email_does_not_fill_an_empty_attendee_column(read):
    assert "email" not in one(read, {"Attendee name": "Ann Lee", "Email": "bo@x.example", "Attendee email": ""})


def test_an_order_number_is_no_registration_id(read):
    result = read("Order #,Name\n1,Ann Lee\n1,Bo Ek\n")
    assert len(set(result["registration_id"]) - {"1"}) == 2
    assert result.notes == ""
