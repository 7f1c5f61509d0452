"""What makes one company. All the cases are in one portfolio, and each number is one visitor."""

import pytest

from tests.companies.staff import ask, people, staff
from tests.records.histories import Folder

EARLIER = [
    *staff("Torvel Foods Ltd", "torvel.example", 0, 1, 2),
    *staff("TORVEL FOODS", "torvel.example", 3),
    *staff("TVF", "torvel.example", 4),
    *staff("Torvel", "torvel.example", 5),
    *staff("Torvel Österreich GmbH", "torvel-at.example", 6),
    *staff("Torvel Fodos", None, 7),
    *staff("Torvel Foods Group UK", None, 8),
    *staff(None, "torvel.example", 9),
    *staff("Brackel Mills", "brackel.example", 10, 11, 12),
    *staff("Hunan Pumps", None, 13),
    *staff("Henan Pumps", "henanpumps.example", 14, 15),
    *staff("Air France", None, 16),
    *staff("Air India", None, 17),
    *staff("Studio 41", None, 18),
    *staff("Studio 47", "studio47.example", 19, 20),
    *staff("Eventful", "eventful.example", 21),
    *staff("Mardle Glass", "eventful.example", 22),
    *staff("Quorn Valves", "eventful.example", 23),
    *staff("Sable Print", "sableprint.example", 24),
    *staff("Sable Marine", "sablemarine.example", 25),
    *staff("Sable Group", None, 26),
    *staff("Pellow Cartons", "pellow.example", 27, 28, 29),
    *staff("Dunmere Dairies", "dunmere.example", 30, 31, 32),
    *staff("Ostwick Bakeries", None, 33, 34, 35),
    *staff("Kestle Engineering", "kestle.example", 36, 37),
    *staff("Marlow", "marlow.example", 41, 42, 45, 46),
    *staff("Ferrin", "ferrin.example", 47),
    *staff("Ferrin", "ferrin.test", 48),
    *staff("Marlow", "marlow-nl.example", 43),
    *staff("Marlow", "marlowtaps.example", 44),
    *staff("University of Cyprus", None, 38),
    *staff("Ferrin", "ferrin.go.jp", 49),
    *staff("Kestle Engineering Großbritannien", None, 50),
    *staff("Ferrin Japan", "ferrinjapan.gr.jp", 51),
    *staff("Nettle Trading", "nettle.example", 52),
]
LATER = [
    *staff("Yarnix Packaging", "yarnix.example", 10, 11, 12),  # a new name
    *staff("Torvel Foods", "torvel.example", 0, 27, 28, 29),  # a takeover, by a company that had come before
    *staff("asdf", "dunmere.example", 30, title="qwerty"),
    *staff("Retired", None, 31),
    *staff("Torvel Foods", "dunmere.example", 32),  # has moved, and still writes from the old address
    *staff("sdfsdf", None, 33),
    *staff("Test", None, 34),
    *staff("abc", None, 35, 39),
    *staff("Kestle", None, 36),
    *staff("University of Essex", None, 38),
    *staff(None, "unknown.example", 40),
    *staff("Nettle Trading", "homepage.example", 52),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("companies"))
    folder.save("expo/2024", EARLIER)
    folder.save("expo/2026", LATER)
    folder.run()
    return folder


@pytest.fixture(scope="module")
def name(folder):
    return people(folder, "name")


def test_spellings_initials_slips_and_branches_are_one_company(folder, name):
    assert {name[number] for number in range(10)} == {"Torvel Foods"}
    [(spellings, domains)] = ask(folder, "select spellings, domains from companies where name = 'Torvel Foods'")
    assert spellings[:2] == ["Torvel Foods", "Torvel Foods Ltd"] and len(spellings) == 8
    assert domains == ["torvel.example", "torvel-at.example"]
    assert name[36] == name[37]
    assert ask(folder, "select count(*) from companies where name = 'Nettle Trading'") == [(1,)]


def test_one_word_in_common_joins_only_domains_of_that_word(folder):
    company = people(folder, "company_id")
    assert company[41] == company[43] != company[44]
    assert company[47] == company[48]


def test_a_branch_is_known_under_any_domain_ending_and_any_spelling_of_its_country(folder):
    company = people(folder, "company_id")
    assert company[47] == company[49] == company[51]
    assert company[37] == company[50]


def test_a_renamed_company_stays_one_and_takes_its_new_name(folder):
    found = ask(folder, "select name, domains from companies where 'Brackel Mills' in spellings")
    assert found == [("Yarnix Packaging", ["brackel.example", "yarnix.example"])]


@pytest.mark.parametrize("numbers", [(13, 14), (16, 17), (18, 19), (21, 22, 23), (24, 25, 26)])
def test_like_names_and_an_agencys_clients_stay_apart(name, numbers):
    assert len({name[number] for number in numbers} - {None}) == len(numbers)


def test_a_change_of_job_or_a_takeover_joins_no_companies(folder, name):
    assert name[27] == name[32] == "Torvel Foods"
    history = """select name, e.first_year, e.last_year from employments e join companies using (company_id)
        where person_id in (select person_id from registration_people where registration_id = ?) order by 2"""
    assert ask(folder, history, "R27") == [("Pellow Cartons", 2024, 2024), ("Torvel Foods", 2026, 2026)]
    assert ask(folder, history, "R0") == [("Torvel Foods", 2024, 2026)]
    assert len(ask(folder, "from companies where name like 'University%'")) == 2


def test_junk_replaces_no_employer_and_is_no_company(folder):
    found = people(folder, "company, name, job_title")
    assert found[30] == ("Dunmere Dairies", "Dunmere Dairies", "Buyer")
    assert found[33][:2] == found[34][:2] == found[35][:2] == ("Ostwick Bakeries", "Ostwick Bakeries")
    assert found[31][:2] == ("Retired", None)
    assert found[39][:2] == found[40][:2] == (None, None)


def test_companies_are_the_simulators_employers(portfolio, built):
    """Pairs of registrations that give a company name."""
    with built.read() as db:
        db.register("truth", db.read_csv(str(portfolio.truth / "registrations.csv"), all_varchar=True))

        def pairs(*columns):
            query = f"""
                select sum(n * (n - 1)) from (
                    select count(*) as n from registrations join truth using (registration_id)
                    left join registration_companies using (registration_key)
                    where company is not null and {" || ".join(columns)} is not null group by {", ".join(columns)})"""
            return db.sql(query).fetchall()[0][0]

        right, found, true = pairs("company_id", "true_employer"), pairs("company_id"), pairs("true_employer")
    assert 2 * right / (found + true) >= 0.97 and right / found >= 0.99
