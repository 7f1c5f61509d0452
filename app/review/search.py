"""Finding a person by any name, employer, address, number or id that one of their registrations gave."""

from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.normalising import macro_sql
from badgelink.assets.reports.addresses import is_address, users_of
from badgelink.assets.text import plain_sql

MOST_FOUND = 30
_MOST_WORDS = 8
_WORDS_RANKED = 2  # the longest; ranking costs far more than finding
_ROWS_RANKED = 3000
_LAST_DIGITS = 7  # a number is typed with or without its country code, so only its end is looked for


@dataclass(frozen=True)
class Hit:
    person_id: str
    name: str
    company: str | None
    job_title: str | None
    email: str | None
    place: str
    registrations: int


def index_people(db: DuckDBPyConnection) -> None:
    """Keep every registration's text in memory, as typed and as the linker's keys, so that a search only scans it."""
    db.execute(f"""
        create temp table search_index as
        select person_id, {_either_umlaut("name")} as name, {_either_umlaut("keys")} as keys,
            {plain_sql("typed")} as typed, phone_key, lower(registration_id) as own_id,
            lower("show" || '/' || edition || '/') as place, ltrim(lower(badge_id), '0') as badge
        from (
            select *, concat(' ', given_key, ' ', surname_key, ' ') as name,
                concat_ws(' ', given_key, surname_key, company_key, city_key) as keys,
                concat_ws(' ', first_name, last_name, company, email, city) as typed
            from registrations
            join (select registration_key, person_id from registration_people) using (registration_key));
        create temp table search_hits as
        select person_id, concat_ws(' ', first_name, last_name), company, job_title, email,
            concat_ws(', ', city, country), registration_count
        from people
    """)


def search(db: DuckDBPyConnection, text: str) -> list[str]:
    """The ids of the people found, the closest first. One more than MOST_FOUND says that there are more."""
    text = text.strip()
    by_address = users_of(db, [text]).get(text, []) if is_address(text) else []
    found = [*_by_id(db, text), *by_address, *_by_phone(db, text), *_by_words(db, text)]
    return list(dict.fromkeys(each for each in found if isinstance(each, str)))[: MOST_FOUND + 1]


def hits_for(db: DuckDBPyConnection, people: list[str]) -> list[Hit]:
    rows = db.execute("from search_hits where person_id in (select unnest(?::varchar[]))", [people]).fetchall()
    return sorted((Hit(*row) for row in rows), key=lambda hit: people.index(hit.person_id))


def _by_id(db: DuckDBPyConnection, text: str) -> list[str]:
    """A person's, a registration's or a badge's, in any case. Spreadsheets drop a badge number's leading zeros."""
    query = """
        select person_id from search_index
        where own_id in (lower($text), lower($own_id)) and lower($text) in (own_id, place || own_id)
            or badge = nullif(ltrim(lower($text), '0'), '')
        union select person_id from search_hits where person_id = upper($text)
        union select person_id from person_redirects where old_person_id = upper($text)
        order by person_id limit $most
    """
    asked = {"text": text, "own_id": text.split("/", 2)[-1], "most": MOST_FOUND + 1}
    return [row[0] for row in db.execute(query, asked).fetchall()]


def _by_phone(db: DuckDBPyConnection, text: str) -> list[str]:
    if sum(map(str.isdecimal, text)) < _LAST_DIGITS or is_address(text):
        return []
    ending = f"right({macro_sql('phone_digits', '$1::varchar')}, {_LAST_DIGITS})"
    query = f"""
        select distinct person_id from search_index
        where length({ending}) = {_LAST_DIGITS} and contains(phone_key, {ending}) order by 1 limit {MOST_FOUND + 1}
    """
    return [row[0] for row in db.execute(query, [text]).fetchall()]


def _by_words(db: DuckDBPyConnection, text: str) -> list[str]:
    """People with every word in one registration, whole names first."""
    words = sorted(text.replace(",", " ").split(), key=len, reverse=True)[:_MOST_WORDS]
    if not words:
        return []
    spellings = f"select nullif({plain_sql('word')}, ''), {_either_umlaut(macro_sql('fold', 'word'))}"
    spelt = db.execute(f"{spellings} from unnest(?::varchar[]) as words (word)", [words]).fetchall()
    places = [(f"${2 * at + 1}::varchar", f"${2 * at + 2}::varchar") for at in range(len(spelt))]
    found = " and ".join(f"(contains(typed, {typed}) or contains(keys, {key}))" for typed, key in places)
    closeness = " + ".join(
        f"contains(name, concat(' ', {key}))::int + contains(name, concat(' ', {key}, ' '))::int"
        for _, key in places[:_WORDS_RANKED]
    )
    query = f"select person_id from search_index where {found} order by {closeness} desc, name, person_id limit"
    return [
        row[0] for row in db.execute(f"{query} {_ROWS_RANKED}", [each for both in spelt for each in both]).fetchall()
    ]


def _either_umlaut(folded: str) -> str:
    """SQL for one spelling of Schroeder and Schroder, which is what folding makes of Schröder."""
    return f"replace(replace(replace({folded}, 'ae', 'a'), 'oe', 'o'), 'ue', 'u')"
