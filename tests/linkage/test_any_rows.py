"""Whatever a few rows hold, linking gives a whole and consistent answer."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.linkage.harness import link, write

CELLS = {
    "First Name": ["Ann", "A.", "Anna", "Lee", "伟", "Иван", "TBC", "🙂", "Mary Ann", ""],
    "Last Name": ["Lee", "Ann", "Lee-Fox", "王", "ь", "2", ""],
    "Email": ["ann@acme.example", "ann@acme.exampel", "a@gmail.com", "é@ü.example", "x", ""],
    "Mobile": ["07700 900123", "07700 900124", ""],
    "Company": ["Acme", "Acme Tools", "AT", "(UK)", "Ltd", "Акме", ""],
    "Job Title": ["Head", "Sales Mgr", "-", ""],
    "Postcode": ["LS1 4AB", "0", ""],
    "Country": ["UK", "?", ""],
    "Badge ID": ["1", "0", ""],
    "Born": ["1970-01-01", "never", ""],
}
row = st.fixed_dictionaries({heading: st.sampled_from(values) for heading, values in CELLS.items()})


@settings(max_examples=10)
@given(st.lists(row, max_size=6), st.lists(row, max_size=6), st.lists(row, max_size=3))
def test_every_row_gets_one_person_and_every_person_a_tree_of_merges(tmp_path_factory, earlier, later, scans):
    data = tmp_path_factory.mktemp("rows")
    (data / "badgelink.toml").write_text('[extra]\nBorn = "date"\n')
    known = dict.fromkeys(CELLS, "") | {"Last Name": "Lee"}
    write(data / "show/2025/registrations.csv", [known, *earlier])
    write(data / "show/2026/registrations.csv", [known, *later])
    write(data / "show/2026/scans/stand.csv", [known, *scans])
    linked = link(data)
    [(rows, placed, people, merges)] = linked.rows("""
        select (select count(*) from registrations), count(*), count(distinct cluster_key),
            (select count(*) from merges)
        from clusters""")
    assert rows == placed == people + merges
    assert (
        linked.rows("from match_weights where not (m between 0 and 1 and u between 0 and 1 and abs(bits) < 50)") == []
    )
    assert linked.rows("select 1 from scan_candidates group by scan_key having sum(match_probability) > 1.000001") == []
