"""What is said when a step fails: the remedy where there is one, and in a log never a value from the data."""

import re
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from badgelink.assets.errors import BadgelinkError, is_interruption

KEPT = "Nothing was published, and the warehouse is as it was."
SHORTAGES = {  # how DuckDB, SQLite and dbt report each, and its remedy
    "IO Error|I/O error|Could not write|disk is full|No space left|File too large|Failed to commit": (
        "A file could not be written. Check that the disk has room, then run again."
    ),
    "Out of Memory": "DuckDB ran out of memory. Allow it more, such as with BADGELINK_MEMORY_LIMIT=12GB.",
}


class DbtError(Exception):
    """dbt failed. The message may quote a value from the data, so it belongs in no log."""


@contextmanager
def explaining_shortages() -> Iterator[None]:
    """A full disk or too little memory is the user's to put right, whichever library meets it."""
    try:
        yield
    except OSError as error:
        raise BadgelinkError(f"{error}. Check the disk's room and the folder's permissions. {KEPT}") from error
    except RuntimeError as error:
        if is_interruption(error):
            raise KeyboardInterrupt from None
        raise
    except MemoryError as error:
        raise BadgelinkError(f"The machine ran out of memory. {KEPT}") from error
    except (duckdb.Error, sqlite3.Error, DbtError) as error:
        for signs, remedy in SHORTAGES.items():
            if re.search(signs, str(error)):
                raise BadgelinkError(f"{remedy} {KEPT}") from error
        raise


def for_the_log(error: Exception) -> str:
    """An error without any value from the data, which only our own messages are sure to leave out."""
    if isinstance(error, BadgelinkError):
        return str(error)
    place = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}, whose message may quote personal data. `badgelink run` shows it.\n{place}"
