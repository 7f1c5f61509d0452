"""Finding a person by any name, employer, address or number that one of their registrations gave."""

import re
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from badgelink.assets.text import plain_sql

MOST_FOUND = 30
_MOST_WORDS = 8
_WORDS_RANKED = 2  # the longest; ranking costs far more than finding
_ROWS_RANKED = 3000

_PHONE = re.compile(r"[+(]?[\d ()./-]{7,}")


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
    """Fold every registration's text once, in memory, so that a search only has to scan it."""
    db.execute(f"""
        create temp table search_index as
        select person_id, {plain_sql("name")} as name, {plain_sql("words")} as words
        from (
            select person_id, ' ' || concat_ws(' ', first_name, last_name) || ' ' as name,
                concat_ws(' ', first_name, last_name, given_key, surname_key, company, email, city, phone_key) as words
            from registrations join registration_people using (registration_key));
        create temp table search_hits as
        select person_id, concat_ws(' ', first_name, last_name), company, job_title, email,
            concat_ws(', ', city, country), registration_count
        from people
    """)


def search(db: DuckDBPyConnection, text: str) -> list[Hit]:
    """People with every word in one registration, whole names first. One more than MOST_FOUND says there are more."""
    people = list(dict.fromkeys([*_by_id(db, text.strip()), *_by_words(db, text)]))[: MOST_FOUND + 1]
    if not people:
        return []
    rows = db.execute("from search_hits where person_id in (select unnest(?))", [people]).fetchall()
    return sorted((Hit(*row) for row in rows), key=lambda hit: people.index(hit.person_id))


def _by_id(db: DuckDBPyConnection, text: str) -> list[str]:
    own_id = text.split("/", 2)[-1]
    query = """
        select person_id from registration_people
        where registration_id in ($text, $own_id)
            and $text in (registration_id, concat_ws('/', "show", edition, $own_id))
        union select person_id from search_hits where person_id = $text
        union select person_id from person_redirects where old_person_id = $text
        order by person_id limit $most
    """
    return [row[0] for row in db.execute(query, {"text": text, "own_id": own_id, "most": MOST_FOUND + 1}).fetchall()]


def _by_words(db: DuckDBPyConnection, text: str) -> list[str]:
    # A number is typed with or without its country code, so only its end is looked for.
    words = [re.sub(r"\D", "", text)[-7:]] if _PHONE.fullmatch(text.strip()) else text.replace(",", " ").split()
    words = sorted(filter(None, words), key=len, reverse=True)[:_MOST_WORDS]
    if not words:
        return []
    plain = [plain_sql(f"${number}::varchar") for number in range(1, len(words) + 1)]
    found = " and ".join(f"contains(words, nullif({word}, ''))" for word in plain)
    closeness = " + ".join(
        f"contains(name, ' ' || {word})::int + contains(name, ' ' || {word} || ' ')::int"
        for word in plain[:_WORDS_RANKED]
    )
    query = f"select person_id from search_index where {found} order by {closeness} desc, name, person_id limit"
    return [row[0] for row in db.execute(f"{query} {_ROWS_RANKED}", words).fetchall()]
