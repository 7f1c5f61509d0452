import shutil

import pytest

from benchmarks.scoring import score
from tests.linkage.harness import link, read, write


@pytest.fixture(scope="module")
def with_copies(crowd, tmp_path_factory):
    data = shutil.copytree(crowd / "data", tmp_path_factory.mktemp("copies") / "data")
    for path in data.glob("*/*/registrations.csv"):
        write(
            path,
            [
                each
                | {
                    "Domain": each["Email"].partition("@")[2],
                    "Firm": each["Company"],
                    "Area": each["Postcode"][:3],
                    "Family": each["Last Name"],
                }
                for each in read(path)
            ],
        )
    (data / "badgelink.toml").write_text(
        '[extra]\nDomain = "category"\nFirm = "text"\nArea = "category"\nFamily = "text"\n'
    )
    return link(data)


def remedies(linked, field):
    sql = "select first_field, remedy from dependence_audit where second_field = ? and remedy <> 'none'"
    return dict(linked.rows(sql, field))


def test_copies_of_other_fields_bring_no_false_merges(crowd, linked_crowd, with_copies):
    before, after = (score(crowd / "truth", linked.db) for linked in (linked_crowd, with_copies))
    assert after["false_pairs"] <= 1.1 * before["false_pairs"] + 5
    assert after["missed_pairs"] <= 1.2 * before["missed_pairs"]


def test_the_audit_names_each_copy_and_its_remedy(with_copies):
    assert remedies(with_copies, "Domain")["employer"] == "mixture"
    assert remedies(with_copies, "Firm")["employer"] == "drop"
    assert remedies(with_copies, "Area")["postcode"] in ("combine", "drop")
    assert remedies(with_copies, "Family")["surname"] == "drop"
    assert with_copies.rows("select count(*) from match_weights where field = 'Family'") == [(0,)]


def test_built_in_fields_are_combined_or_left_to_the_mixture_and_names_are_no_copies(linked_crowd):
    assert remedies(linked_crowd, "surname")["first name"] == "combine"
    assert remedies(linked_crowd, "city") == {"employer": "mixture", "postcode": "combine"}
    assert linked_crowd.rows("select count(*) from dependence_audit where remedy = 'drop'") == [(0,)]


def test_no_built_in_field_is_weighed_by_another_unless_it_declares_so(linked_crowd):
    sql = "select first_field, second_field from dependence_audit where reason like '%is weighed apart%'"
    assert set(linked_crowd.rows(sql)) == {
        ("postcode", "city"),
        ("postcode", "country"),
        ("city", "country"),
        ("job title", "attendee type"),
    }


def test_company_and_domain_are_one_fact_unless_the_address_is_webmail(linked_crowd):
    sql = """select overstated_bits, both_bits, first_only_bits, second_only_bits, neither_bits
             from dependence_audit where first_field = 'company name' order by second_field"""
    corporate, webmail = linked_crowd.rows(sql)
    assert corporate[0] > 5 > 2 > abs(webmail[0])
    assert corporate[1] > 5
    assert corporate[4] < 0
    assert None not in corporate


def test_a_city_adds_next_to_nothing_once_the_postcode_agrees(linked_crowd):
    sql = "select bits from match_weights where model = 'same employer' and level_name = 'same, where postcode agrees'"
    assert abs(linked_crowd.rows(sql)[0][0]) < 0.5


def test_more_than_ten_fields_get_a_notice(with_copies):
    assert "fields are compared" in with_copies.rows("select max(note) from model_fits")[0][0]
