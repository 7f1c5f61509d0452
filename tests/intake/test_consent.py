"""Only a plain yes to sharing allows it, any refusal wins, and whatever is not understood withholds."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.intake.saving import as_csv


def lines(text):
    return [entry.strip() for line in text.strip().splitlines() for entry in line.split(" | ")]


SHARING = lines("""
    Consent | CONSENT * | Has consent (Y/N) | Einwilligung | Consentement | Consentimiento | Consenso | Toestemming
    Share my details with exhibitors | Exhibitor Consent | Sponsor opt-in | Third-party consent | Data sharing consent
    ShareWithPartners | exhibitor_sharing_consent__c | 3rd Party Opt In | Share details? | Allow badge scanning
    Exhibitors may contact me | Can we pass your details to our sponsors? | OK to share with sponsors (yes/no)
    I agree that my contact details are shared with the exhibitors who scan my badge. I can opt out at any time.
    I accept the terms, and agree to my data being shared with event partners | Third party marketing consent
    Datenweitergabe an Aussteller | Ausstellereinwilligung | Aussteller dürfen mich kontaktieren
    Ich bin einverstanden, dass meine Daten an Aussteller weitergegeben werden (jederzeit widerrufbar)
    J'accepte que mes coordonnées soient transmises aux exposants | Partage des données avec les partenaires
    Acepto que mis datos se compartan con los expositores | Cesión de datos a terceros
    Acconsento alla comunicazione dei miei dati agli espositori | Consenso cessione a terzi
    Mijn gegevens mogen worden gedeeld met exposanten | Toestemming delen met derden
""")
REFUSING = lines("""
    Opt-out | Opted Out | HasOptedOutOfEmail | hasoptedoutofemail | DoNotCall | DONOTSHARE | hs_email_optout
    Do not contact
    Do Not Share | Don't share my details with sponsors | No third parties | Marketing opt-out | Unsubscribed
    Opt-out date
    Tick here if you do not want us to pass your details to exhibitors | Hide my details from exhibitors
    I do not consent to my data being shared with partners | Consent withdrawn | Exhibitor opt-out | Do not sell my data
    Keep my details private | No, I do not want exhibitors to contact me | Exclude from sponsor sharing
    NoExhibitorContact
    Werbewiderspruch | Keine Weitergabe an Dritte | Ich widerspreche der Weitergabe meiner Daten | Nicht kontaktieren
    Ich stimme der Weitergabe meiner Daten an die Aussteller nicht zu | Einwilligung widerrufen
    Je ne souhaite pas que mes données soient transmises aux exposants | Ne pas contacter | Je m'oppose au partage
    No deseo que mis datos se cedan a terceros | No contactar | Non acconsento alla cessione dei dati a terzi
    Ik wil niet dat mijn gegevens worden gedeeld met exposanten | Geen toestemming | Niet benaderen
""")
MARKETING = lines("""
    Marketing Opt-in | Newsletter | Marketing consent | Email opt-in | Keep me informed about future events
    MarketingOptIn
    Send me the exhibitor newsletter | Werbeeinwilligung | Je souhaite recevoir la newsletter | Consenso marketing
    Acepto recibir comunicaciones comerciales | Nieuwsbrief
""")
NO_BEARING = lines("""
    I agree to the terms and conditions | Privacy policy accepted | Photo consent | AGB akzeptiert | J'accepte les CGV
    Acepto la política de privacidad | Algemene voorwaarden akkoord | Exhibitor | Sponsor | Are you an exhibitor?
    Interested in becoming a sponsor | Bringing a partner? | Room share | Email verified | Invited by exhibitor
    Accepted
    Would you like to attend the sponsor dinner? | Are you authorised to make purchasing decisions?
    Consent source | Vegetarian | First visit | Did you hear about us from a partner?
""")
NOT_TO_EXHIBITORS = lines("""
    Opt-in | GDPR consent | Consent to contact | Datenschutz | Consenso privacy | Share my profile with other attendees
    Send me offers from our partners
""")
UNCLEAR = lines("""
    Consent B2 | Permission XYZ | I do not object to sharing with exhibitors | Untick to stop sharing with sponsors
    Keep my details from exhibitors | Sponsors may abstain from contacting me
    Opt in/out | Exhibitor consent lapsed | Sponsors | Partner contact | Kein Widerspruch | Wyrażam zgodę
    I agree to the processing of my data, which will not be shared with third parties
""")


@pytest.fixture(scope="module")
def answers(read):
    def answers(headings, *rows, toml=""):
        return read(as_csv([["ID", "Name", *headings], *([n, "Ann Lee", *row] for n, row in enumerate(rows))]), toml)

    return answers


@pytest.mark.parametrize("heading", SHARING)
def test_a_question_about_sharing_allows_and_refuses(answers, heading):
    result = answers([heading], ["Yes"], ["No"], [""])
    assert (result["has_consent"], result["has_marketing_consent"]) == ([True, False, None], [None] * 3)
    assert result.notes == ""


@pytest.mark.parametrize("heading", REFUSING)
def test_a_refusal_column_beats_a_yes_and_its_no_allows_nothing(answers, heading):
    result = answers(["Consent", heading], ["Yes", "Yes"], ["Yes", "No"], ["Yes", ""], ["", "No"], ["", "true"])
    assert result["has_consent"] == [False, True, True, None, False]
    assert not any(result["is_consent_unclear"])


@pytest.mark.parametrize("heading", MARKETING)
def test_marketing_is_a_fact_of_its_own(answers, heading):
    result = answers(["Share with exhibitors", heading], ["", "Yes"], ["No", "Yes"], ["Yes", "No"], ["Yes", ""])
    assert result["has_consent"] == [None, False, True, True]
    assert result["has_marketing_consent"] == [True, True, False, None]


@pytest.mark.parametrize("heading", NO_BEARING)
def test_other_questions_neither_allow_nor_refuse(answers, heading):
    result = answers(["Consent", heading], ["", "Yes"], ["Yes", "Yes"], ["Yes", "No"])
    assert (result["has_consent"], result.notes) == ([None, True, True], "")


@pytest.mark.parametrize("heading", NOT_TO_EXHIBITORS)
def test_a_consent_that_names_no_exhibitors_can_only_refuse(answers, heading):
    alone = answers([heading], ["Yes"], ["No"])
    assert alone["has_consent"] == [None, False]
    assert repr(heading) in alone.notes
    assert answers([heading, "Exhibitor consent"], ["Yes", "Yes"])["has_consent"] == [True]


@pytest.mark.parametrize("heading", UNCLEAR)
def test_a_question_that_is_not_understood_withholds_and_is_named(answers, heading):
    result = answers(["Consent", heading], ["Yes", "Yes"], ["Yes", "No"], ["Yes", ""])
    assert result["has_consent"] == [False, False, None]
    assert f"{heading!r} looks like consent" in result.notes


YES = lines("""
    yes | Y | TRUE | 1 | 1.0 | x | Ja | WAHR | Oui | Sí | Sì | Akkoord | ✓ | Opted in | I agree | Yes, please | I accept
    Yes, share my details with exhibitors | Ja, ich stimme zu | Oui, j'accepte | Sí, acepto | Acconsento | Ja, graag
    I agree to be contacted | Einverstanden
""")
NO = lines("""
    No | false | 0 | Nein | Non | Nee | Opted out | I do not agree | No acepto | Niet akkoord | Declined | Withdrawn
    No, do not share my details | I agree to the terms, but do not share my details | Yes, but not with sponsors
    Ja, aber keine Weitergabe | Je refuse | Non acconsento | No thanks | I don't consent
""")
NEITHER = lines("""
    maybe | January | not asked | -1 | yes/no | 2025-03-01 | Yes, newsletter only | I agree to the terms | Pending | ?
    Yes, if they ask first | Yes, send me the newsletter | Share with other attendees
""")


@pytest.mark.parametrize("heading", ["Consent", "Share with exhibitors"])
def test_only_a_plain_yes_is_one(answers, heading):
    words = [*YES, *NO, *NEITHER, "", "Info Requested"]
    result = answers([heading], *zip(words))
    expected = [(True, None)] * len(YES) + [(False, False)] * len(NO) + [(False, True)] * len(NEITHER)
    found = zip(result["has_consent"], result["is_consent_unclear"], strict=True)
    assert dict(zip(words, found, strict=True)) == dict(zip(words, [*expected, *[(None, None)] * 2], strict=True))
    assert f"withholds their details: {len(NEITHER)}" in result.notes


def test_anything_but_a_blank_or_a_clear_no_refuses_under_a_refusal(answers):
    refusals = ["Opted out", "14/03/2025", "x", "by phone", "-1", "Declined", "No, do not share my details", "45000"]
    result = answers(
        ["Consent", "Opt-out"], *(["Yes", cell] for cell in [*refusals, "", "No", "0", "FALSE", "Opted in"])
    )
    assert result["has_consent"] == [False] * len(refusals) + [True] * 5
    assert result["answered_at"][1] == datetime(2025, 3, 14)


def test_a_consents_date_dates_it_and_the_newsletters_does_not(answers):
    result = answers(
        ["Consent", "Consent date", "Newsletter opt-in date"],
        ["Yes", "2025-03-01", "2025-04-01"],
        ["", "2025-03-01", ""],
    )
    assert (result["has_consent"], result["answered_at"][0]) == ([True, None], datetime(2025, 3, 1))


def test_a_refusal_counts_under_any_heading(answers):
    said = [
        "Please do not share my details",
        "Do not contact",
        "Bitte keine Weitergabe meiner Daten",
        "No nuts",
        "No email",
    ]
    for heading in ("Comments", "Status"):
        assert (
            answers(["Consent", heading], *(["Yes", cell] for cell in said))["has_consent"] == [False] * 3 + [True] * 2
        )
    assert answers(["Consent", "Terms accepted"], ["Yes", "Yes, but do not share my data"])["has_consent"] == [False]


def test_columns_of_names_and_numbers_are_no_questions(answers):
    result = answers(["Consent", "Exhibitor No", "Partner contact", "Fax no"], ["Yes", "17", "Bo Ek", "0113 496 0000"])
    assert (result["has_consent"], result.notes) == ([True], "")


def test_a_general_opt_out_ends_marketing_and_leaving_a_newsletter_ends_no_sharing(answers):
    headings = ["Consent", "Marketing consent", "Opt-out", "Unsubscribed from newsletter"]
    result = answers(headings, ["Yes", "Yes", "Yes", ""], ["Yes", "Yes", "", "Yes"])
    assert (result["has_consent"], result["has_marketing_consent"]) == ([False, True], [False, False])


def test_a_bare_consent_does_not_answer_for_a_question_about_sharing(answers):
    assert answers(["Consent", "Share with exhibitors"], ["Yes", ""], ["No", "Yes"])["has_consent"] == [None, False]


def test_the_settings_say_what_a_column_asks(answers):
    rows = [["Yes", "", "No", "No"], ["Yes", "x", "Yes", ""]]
    toml = '[consent]\nQ1 = "sharing"\nQ2 = "refusal"\nQ3 = "marketing"\n"Consent B2" = "ignore"'
    result = answers(["Q1", "Q2", "Q3", "Consent B2"], *rows, toml=toml)
    assert (result["has_consent"], result["has_marketing_consent"], result.notes) == ([True, False], [False] * 2, "")
    named = answers(["Opt-in", "Opt-out"], ["Yes", ""], ["Yes", "Yes"], toml='[columns]\nconsent = "Opt-in"')
    assert named["has_consent"] == [True, False]
    assert answers(["Consent"], ["Yes"], ["No"], toml='[columns]\nconsent = ""')["has_consent"] == [None, False]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sampled_from(SHARING + REFUSING + MARKETING + NO_BEARING), st.sampled_from(["", "Yes", "No"])),
        max_size=6,
    )
)
def test_whatever_the_columns_no_refusal_is_overruled(answers, cells):
    [allowed] = answers([heading for heading, _ in cells], [answer for _, answer in cells])["has_consent"]
    if any((heading in SHARING and said == "No") or (heading in REFUSING and said == "Yes") for heading, said in cells):
        assert allowed is False
    elif allowed is not None:
        assert allowed and any(heading in SHARING and said == "Yes" for heading, said in cells)
