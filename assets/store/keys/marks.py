"""A row's marks: a short hash of each of its details. They recognise the row again, and keep names out of the store.

Marks are stored, so the rules here must never change, and they share no code with the matching keys. Text is reduced
to what survives a spreadsheet: no leading zeros, no phone prefixes, and times to the minute.
"""

import zlib
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Marks = NDArray[np.int32]

# A vendor may renumber `id`, `exhibitor` and `badge`. These say whose row it is.
DETAILS = ("given", "surname", "email", "phone", "company", "title", "place", "time")
# The last three are of the given name's first letter, and of the surname's first two and last two.
MARKS = ("id", "exhibitor", "badge", *DETAILS, "initial", "head", "tail")

_HONORIFICS = r"(?i)^(?:(?:dr|prof|mr|mrs|ms|mx|miss|sir|herr|frau|mme)[.\s]+)+"
_ADDRESS = r'^.*?([^\s<>,;:"()@]+@[^\s<>,;:"()@]+).*$'


def marks_of(registrations: pa.Table, scans: pa.Table) -> pa.Table:
    """The marks of raw or staged rows, in their order, with the registrations first. 0 stands for a missing value.

    Beside them, and never stored, are `given_text`, `surname_text` and `email_text`.
    """

    def column(name: str, of_scans: str | None = None) -> pa.Array:
        parts = [(registrations, name), (scans, of_scans or name)]
        kind = next(table[each].type for table, each in parts if each in table.column_names)
        filled = (
            table[each].chunks if each in table.column_names else [pa.nulls(len(table), kind)] for table, each in parts
        )
        return pa.chunked_array([chunk for chunks in filled for chunk in chunks], kind).combine_chunks()

    given, surname = _names(column("first_name"), column("last_name"), column("full_name"))
    email = _address(column("email"))
    minutes = pc.fill_null(column("registered_at", "scanned_at").cast(pa.int64()), 0).to_numpy() // 60_000_000
    badge = _hashed(pc.utf8_ltrim(column("badge_id"), "0"))
    if "registration_id" in scans.column_names:  # which may be all that a scan has
        badge[len(registrations) :] ^= _hashed(scans["registration_id"].combine_chunks())
    return pa.table(
        {
            "id": _hashed(column("registration_id", "scan_id")),
            "exhibitor": _by_value(column("exhibitor")),
            "badge": badge ^ _hashed(pc.binary_join(column("extras"), " ")),
            "given": _by_value(given),
            "surname": _by_value(surname),
            "email": _hashed(email),
            "phone": _hashed(_phone(column("phone"))) & 0xFFFF,  # with more, trying every number would find it
            "company": _by_value(column("company"), pc.utf8_lower),
            "title": _by_value(column("job_title"), pc.utf8_lower),
            "place": _by_value(column("city"), pc.utf8_lower) ^ _hashed(pc.utf8_ltrim(column("postcode"), "0")),
            "time": minutes.astype(np.int32),
            "initial": _by_value(given, lambda text: pc.utf8_slice_codeunits(text, 0, 1)),
            "head": _by_value(surname, lambda text: pc.utf8_slice_codeunits(text, 0, 2)),
            "tail": _by_value(surname, lambda text: pc.utf8_slice_codeunits(text, -2)),
            "given_text": given.dictionary_decode(),
            "surname_text": surname.dictionary_decode(),
            "email_text": email,
        }
    )


def _names(first: pa.Array, last: pa.Array, whole: pa.Array) -> tuple[pa.DictionaryArray, pa.DictionaryArray]:
    """The letters of the given name and of the surname. A whole name is cut at its comma or its first space."""
    if whole.null_count < len(whole):
        bare = pc.replace_substring_regex(whole, _HONORIFICS, "")
        turned = pc.replace_substring_regex(bare, r"^([^,]*),\s*(.*)$", r"\2,\1")
        cut = pc.if_else(
            pc.match_substring(turned, ","), turned, pc.replace_substring(turned, " ", ",", max_replacements=1)
        )
        first = pc.coalesce(pc.replace_substring_regex(cut, ",.*|^[^,]*$", ""), first)
        last = pc.coalesce(pc.replace_substring_regex(cut, "^[^,]*,", "", max_replacements=1), last)
    return _letters(first, _HONORIFICS + "|"), _letters(last)


def _letters(text: pa.Array, also_dropped: str = "") -> pa.DictionaryArray:
    coded = pc.dictionary_encode(pc.fill_null(text, ""))
    bare = pc.utf8_normalize(pc.utf8_lower(coded.dictionary), "NFKD")
    return pa.DictionaryArray.from_arrays(
        coded.indices, pc.replace_substring_regex(bare, rf"{also_dropped}[^\pL\pN]+", "")
    )


def _address(email: pa.Array) -> pa.Array:
    """The first address in each cell."""
    email = pc.if_else(pc.match_substring(email, "@"), pc.utf8_lower(email), None)
    is_untidy = pc.fill_null(pc.match_substring_regex(email, r'[\s<>,;:"()]'), False)
    return pc.replace_with_mask(email, is_untidy, pc.replace_substring_regex(email.filter(is_untidy), _ADDRESS, r"\1"))


def _phone(phone: pa.Array) -> pa.Array:
    for separator in " -.()/":
        phone = pc.replace_substring(phone, separator, "")
    return pc.utf8_slice_codeunits(phone, -8)


def _by_value(text: pa.Array, tidy: Callable[[pa.Array], pa.Array] = lambda text: text) -> Marks:
    """`_hashed` for a column with many repeats, which tidies and hashes each value once."""
    coded = text if pa.types.is_dictionary(text.type) else pc.dictionary_encode(pc.fill_null(text, ""))
    return _hashed(tidy(coded.dictionary))[coded.indices.to_numpy()]


def _hashed(text: pa.Array) -> Marks:
    marks = np.zeros(len(text), np.uint32)
    values = text.drop_null().cast(pa.binary()).to_numpy(zero_copy_only=False)
    marks[text.is_valid().to_numpy(zero_copy_only=False)] = np.fromiter(map(zlib.crc32, values), np.uint32, len(values))
    return marks.view(np.int32)
