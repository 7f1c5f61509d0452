"""Statuses and check-ins under a heading that is not known. Left unread, they would change attendance in silence.

A column is read when its values leave no doubt and nothing else in the file says the same. Any other is noted.
"""

from collections import Counter
from collections.abc import Collection, Iterable

import pyarrow.compute as pc

from badgelink.assets.fields import SETTINGS_FILE
from badgelink.assets.intake.cells import Column
from badgelink.assets.intake.grid import Sheet
from badgelink.assets.intake.standing import CHECK_IN_FIELDS, arrivals_in
from badgelink.assets.intake.vocabulary import sense_of

_SAMPLE = 1000
_MOST_SHOW_DAYS = 6
_MOST_STATUSES = 30  # a column with more distinct values is no status
_SETTINGS = {"status": "status", "checked_in": "checked_in_at"}
_IN_WORDS = {"status": "statuses", "checked_in": "check-ins"}


def by_their_values(
    sheet: Sheet, free: Iterable[int], known: Collection[str], settled: Collection[str], table: str
) -> tuple[dict[str, list[int]], list[str]]:
    """The fields `status` and `checked_in` among the `free` columns, and notes on what was and was not read.

    `known` are the fields that headings gave, and `settled` those that the settings name under `table`.
    """
    known = {"checked_in" if field in CHECK_IN_FIELDS else field for field in known}
    suspects: dict[str, dict[int, bool]] = {"status": {}, "checked_in": {}}  # by index, whether it is beyond doubt
    for index in free:
        heading, column = sheet.headings[index], sheet.columns[index]
        hint = sense_of(heading, "heading_hints")
        if hint == "something_else" or column.null_count == len(column):
            continue
        if field := _field_of_words(column):
            suspects[field][index] = not sense_of(heading, "heading_doubts")
        elif hint == "checked_in" and "checked_in" in known:
            continue  # such as when the badge was printed
        elif hint and arrivals_in(column[:_SAMPLE])[1].all():
            suspects[hint][index] = False
        elif "checked_in" not in known and _holds_show_days(column[:_SAMPLE]):
            suspects["checked_in"][index] = False

    fields, notes = {}, []
    for field, found in suspects.items():
        if _SETTINGS[field] in settled:
            continue
        is_alone = len(found) == 1 and field not in known
        for index, is_sure in found.items():
            heading, remedy = sheet.headings[index], f"in {SETTINGS_FILE} under {table}, set {_SETTINGS[field]}"
            if is_alone and is_sure:
                fields[field] = [index]
                notes.append(f'{heading!r} was read as {_IN_WORDS[field]}, by its values. If it is not, {remedy} = "".')
            else:
                notes.append(
                    f"{heading!r} may hold {_IN_WORDS[field]}, and was not read, so attendance may be wrong. To settle "
                    f'that, {remedy} to the right heading, or to "" if there is none.'
                )
    return fields, notes


def _field_of_words(column: Column) -> str | None:
    """Nine in ten values must be statuses, and some must be such as change the count."""
    if pc.count_distinct(column[:_SAMPLE]).as_py() > _MOST_STATUSES:
        return None
    senses: Counter[str | None] = Counter()
    for each in pc.value_counts(column.drop_null())[: 2 * _MOST_STATUSES].to_pylist():
        senses[sense_of(each["values"], "answers") or sense_of(each["values"], "statuses")] += each["counts"]
    if 10 * senses[None] > senses.total():
        return None
    return "status" if senses["cancelled"] else "checked_in" if senses["checked_in"] or senses["absent"] else None


def _holds_show_days(column: Column) -> bool:
    """Many times on a few days, and some blanks: the look of arrivals, and of little else."""
    times = pc.unique(column).drop_null()
    if not column.null_count or len(times) <= _MOST_SHOW_DAYS:
        return False
    days = pc.struct_field(pc.extract_regex(times, r"^(?P<day>.*\d\d.*?)[ T,]+\d\d?:\d\d"), "day")
    return not days.null_count and pc.count_distinct(days).as_py() <= _MOST_SHOW_DAYS
