import duckdb
import pytest

from badgelink.app.review.search import index_people, search
from tests.review.helpers import regulars


@pytest.fixture
def someone(warehouse_copy):
    """A person of whose registrations only one has these details, with a search that gives person ids."""
    person, full_ids, keys = regulars(warehouse_copy, 3)[0]
    with duckdb.connect(warehouse_copy.database) as db:
        db.execute(
            """
            update registrations set first_name = 'Åsa-Zoë', last_name = 'Quénnell 王', company = '100% Zyx_Works',
                email = 'azq@zyx.example', phone_key = '7700900999'
            where registration_key = ?
            """,
            keys[:1],
        )
    with warehouse_copy.read() as db:
        index_people(db)
        yield person, full_ids[0], lambda text: search(db, text)


def test_any_detail_of_any_registration_finds_its_person(someone):
    person, full_id, found = someone
    texts = ["QUENNELL, zoe", "åsa-zoë quén", "王 zyx", "100% zyx_", "azq@zyx.example", "+44 (0)7700 900-999"]
    for text in (*texts, person, full_id, full_id.rpartition("/")[2]):
        assert found(text) == [person], text


def test_text_is_no_pattern_and_no_sql(someone):
    *_, found = someone
    for text in ("", "  ", ",", "q%ll", "quennel_", "' or 1=1 --", "\\", "\x00", "........", "\u0301"):
        assert found(text) == [], text
