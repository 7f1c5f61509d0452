"""Whole columns of text, built and spoilt without a loop over rows."""

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii

Text: TypeAlias = pa.Array | str | None
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


def join(*parts: Text, by: Text = "") -> pa.Array:
    """Missing wherever a part is missing."""
    return pc.binary_join_element_wise(*parts, by)


def where(chosen: np.ndarray, then: Text, otherwise: Text) -> pa.Array:
    return pc.if_else(chosen, then, otherwise)


def digits(numbers: np.ndarray, width: int = 1) -> pa.Array:
    return pc.utf8_lpad(pa.array(numbers).cast(pa.string()), width, "0")


def initial(text: pa.Array) -> pa.Array:
    return pc.utf8_slice_codeunits(text, 0, 1)


def each_distinct(text: pa.Array, change: Callable[[str], str | None]) -> pa.Array:
    coded = text.dictionary_encode()
    return pa.array([change(value) for value in coded.dictionary.to_pylist()], pa.string()).take(coded.indices)


def spelt_out(name: str) -> str:
    """Müller as Mueller."""
    return anyascii(name.translate(SPELT_OUT))


def slug(text: pa.Array) -> pa.Array:
    """As written in an email address."""
    return each_distinct(text, lambda value: re.sub("[^a-z0-9]", "", spelt_out(value).lower()))


def tie_breaker(text: pa.Array) -> pa.Array:
    """Nothing for a value's first occurrence, then 2, 3 and so on: no two people are issued one address."""
    codes = text.dictionary_encode().indices.to_numpy()
    order = np.argsort(codes, kind="stable")
    earlier = np.empty(len(codes), np.int64)
    earlier[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return where(earlier == 0, "", digits(earlier + 1))
