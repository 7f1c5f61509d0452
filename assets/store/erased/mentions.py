"""An erased person's own address in the free text of rows that stay, such as a carried column "Booked by"."""

from duckdb import DuckDBPyConnection

from badgelink.assets.store.erased.hashes import address_clues, hashes_to_seek
from badgelink.assets.store.erasures import Erased
from badgelink.assets.text import sql_literal

_FREE_TEXT = ("carried", "own_columns")  # each is JSON, so an escape is a piece of its own
_PIECE = sql_literal(r"\\u....|\\.|[\pL\pN_][\pL\pN_.+'-]*@[\pL\pN.-]*[\pL\pN]|.")


def erased_among(db: DuckDBPyConnection, erased: Erased, addresses: list[str]) -> list[str]:
    """Those that were an erased person's own, each in its one spelling. `db` needs `define_clues` first."""
    clues = address_clues(db, addresses)
    return [clue.value for clue in clues if hashes_to_seek(clue, erased.salt, []) & erased.hashes.keys()]


def without_mentions(db: DuckDBPyConnection, erased: Erased, rows: str) -> str | None:
    """The query `rows` with erased addresses cut out of its free text, or None if there are none to cut."""
    replaced = []
    for column in (name for name in db.sql(rows).columns if name in _FREE_TEXT):
        pieces = f"regexp_extract_all({column}, {_PIECE})"
        query = f"""select distinct unnest(list_filter({pieces}, lambda piece: contains(piece, '@')))
                    from ({rows}) where contains({column}, '@')"""
        if gone := erased_among(db, erased, [address for (address,) in db.execute(query).fetchall()]):
            is_gone = f"one_spelling(first_address(piece)) in [{', '.join(map(sql_literal, gone))}]"
            cut = f"array_to_string(list_filter({pieces}, lambda piece: ({is_gone}) is not true), '')"
            replaced.append(f"if(contains({column}, '@'), {cut}, {column}) as {column}")
    return f"select * replace ({', '.join(replaced)}) from ({rows})" if replaced else None
