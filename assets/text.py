"""Names and job titles come from strangers, and must stay text in a terminal. Numbers must not overstate."""

import unicodedata
from collections.abc import Sequence
from decimal import Decimal

# These reorder the text that follows them. Other format characters, such as joiners, belong in Persian names.
_DIRECTION_MARKS = frozenset(map(chr, [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]))


def printable(value: object) -> str:
    """The value on one line, with nothing that a terminal would obey."""
    text = "" if value is None else str(value)
    return "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") or c in _DIRECTION_MARKS else c for c in text)


def plain(text: str) -> str:
    """The text without case or accents, for comparing it with a word of ours."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(c))


def plain_sql(text: str) -> str:
    """SQL for an expression without case or accents. Unlike the keys that dbt folds, it keeps its punctuation."""
    # Most text is ASCII, which is much quicker to handle.
    return f"if(strlen({text}) = length({text}), lower({text}), strip_accents(lower({text})))"


def sql_name(name: str) -> str:
    """Any text as the name of a table or a column."""
    return '"' + name.replace('"', '""') + '"'


def sql_literal(text: object) -> str:
    """The text in quotes, for the statements that take no parameters, such as `attach` and `comment on`."""
    return "'{}'".format(str(text).replace("'", "''"))


def capital(text: str) -> str:
    """The first letter in upper case, and the rest as it was."""
    return text[:1].upper() + text[1:]


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Sequence[str], joiner: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def percent(share: float) -> str:
    """A share to one decimal place. Rounding never turns a doubt into a certainty."""
    if 0.999 < share < 1:
        return "over 99.9%"
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"


def signed(bits: float | Decimal) -> str:
    return f"{bits:+.2f}" if round(bits, 2) else "0.00"


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def aligned(rows: Sequence[Sequence[object]], sides: str = "", indent: str = "  ") -> str:
    """Rows as terminal columns. `sides` has a `<` or a `>` for each column; the default is left."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - _width(cell))
        return gap + cell if sides[column : column + 1] == ">" else cell + gap

    return "\n".join((indent + "  ".join(padded(cell, i) for i, cell in enumerate(row))).rstrip() for row in cells)
