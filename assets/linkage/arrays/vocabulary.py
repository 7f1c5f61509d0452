"""The distinct texts of one field. Rows hold numbers into it, so that text is handled once per value."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cpdist

from badgelink.assets.linkage.arrays.codes import (
    MISSING,
    Array,
    at,
    distinct,
    pairs_in_runs,
    runs,
    spread,
    unordered,
    unpack,
)
from badgelink.assets.linkage.arrays.pools import Pool

_BASE = 0x9E3779B97F4A7C15
_HASHED_LETTERS = 64
_FEW = 10  # times fewer than a vocabulary has


def encode_in_order(column: pa.ChunkedArray, order: Array) -> tuple[Array, "Vocabulary"]:
    """As `encode` on the rows taken in this order, without the cost of moving their text."""
    codes, vocabulary = encode(column)
    respelt, vocabulary = vocabulary.transliterated()
    codes = at(respelt, codes).take(order)
    first_rows = np.full(len(vocabulary) + 1, len(codes), dtype=np.int32)  # the last is for MISSING
    np.minimum.at(first_rows, codes, np.arange(len(codes), dtype=np.int32))
    is_new = np.zeros(len(codes), dtype=bool)
    is_new[first_rows[:-1]] = True
    in_order, renumbered = codes.compress(is_new), np.empty(len(vocabulary), dtype=np.int32)
    renumbered[in_order] = np.arange(len(vocabulary))
    return at(renumbered, codes), Vocabulary(vocabulary.texts.take(in_order))


def encode(column: pa.Array | pa.ChunkedArray) -> tuple[Array, "Vocabulary"]:
    """Each row's code, numbered in order of first appearance, and the texts that the codes stand for."""
    encoded = column.cast(pa.string()).dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    return encoded.indices.fill_null(MISSING).to_numpy(), Vocabulary(encoded.dictionary)


def contains(texts: pa.Array, parts: pa.Array) -> Array:
    """Whether each text holds its part."""
    whole, part = (each.to_numpy(zero_copy_only=False).astype(np.dtypes.StringDType()) for each in (texts, parts))
    return np.strings.find(whole, part) >= 0


@dataclass(frozen=True)
class Vocabulary:
    texts: pa.Array

    def __len__(self) -> int:
        return len(self.texts)

    def of(self, codes: Array) -> pa.Array:
        """The text of each code; an empty one for MISSING."""
        return self.texts.take(pa.array(codes, mask=codes == MISSING)).fill_null("")

    def rewritten(self, pattern: str, replacement: str = "") -> tuple[Array, "Vocabulary"]:
        """Each text's code among the texts that a regular expression makes of them."""
        return encode(pc.replace_substring_regex(self.texts, pattern, replacement))

    def in_latin(self, scripts: str) -> tuple[Array, pa.Array]:
        """The codes of the texts that use these scripts, and those texts in Latin letters."""
        foreign = np.flatnonzero(~pc.string_is_ascii(self.texts).to_numpy(zero_copy_only=False))
        foreign = foreign[Vocabulary(self.texts.take(foreign)).matching(f"[{scripts}]")] if len(foreign) else foreign
        spelt = [anyascii(text).lower().replace("'", "") or text for text in self.texts.take(foreign).to_pylist()]
        return foreign, pa.array(spelt, pa.string())

    def transliterated(self) -> tuple[Array, "Vocabulary"]:
        """Codes under which Иванов is Ivanov. These alphabets map onto Latin letter by letter, and lose nothing."""
        foreign, latin = self.in_latin(r"\p{Cyrillic}\p{Greek}")
        codes = np.arange(len(self), dtype=np.int32)
        if not len(foreign):
            return codes, self
        codes[foreign] = len(self) + np.arange(len(foreign))
        return encode(pa.concat_arrays([self.texts, latin]).take(codes))

    def codes_of(self, texts: pa.Array) -> Array:
        if _FEW * len(texts) > len(self):
            return pc.index_in(texts, value_set=self.texts).fill_null(MISSING).to_numpy()
        # Only the few are put in a hash table.
        near = pc.indices_nonzero(pc.is_in(self.texts, texts)).to_numpy() if len(texts) else np.zeros(0)
        found = pc.index_in(texts, value_set=self.texts.take(near.astype(np.int32))).fill_null(MISSING).to_numpy()
        return at(near.astype(np.int32), found)

    def extended(self, other: "Vocabulary") -> tuple[Array, "Vocabulary"]:
        """The codes of a few other texts, and this vocabulary with the new ones among them added at its end."""
        codes = self.codes_of(other.texts).copy()
        new = np.flatnonzero(codes == MISSING)
        if not len(new):
            return codes, self  # with all that it has worked out
        codes[new] = len(self) + np.arange(len(new))
        return codes, Vocabulary(pa.concat_arrays([self.texts, other.texts.take(new)]))

    def totals(self, counted: pa.Table) -> Array:
        """A table of (text, people) as the people for each code."""
        codes, listed = encode(counted.column(0))
        respelt, listed = listed.transliterated()
        found = self.codes_of(listed.texts)[respelt[codes]]
        return np.bincount(found[found >= 0], counted.column(1).to_numpy()[found >= 0], len(self))

    def matching(self, pattern: str) -> Array:
        return pc.match_substring_regex(self.texts, pattern).to_numpy(zero_copy_only=False)

    @cached_property
    def lengths(self) -> Array:
        return pc.utf8_length(self.texts).to_numpy()

    @cached_property
    def initials(self) -> Array:
        return encode(pc.utf8_slice_codeunits(self.texts, 0, 1))[0]

    @cached_property
    def words(self) -> tuple[Pool, "Vocabulary"]:
        """The words of each text."""
        split = pc.split_pattern(self.texts, " ")
        codes, words = encode(split.flatten())
        return Pool.of(pc.list_parent_indices(split).to_numpy(), codes, len(self)), words

    @cached_property
    def districts(self) -> Array:
        """A code for each postcode without its last two characters."""
        return self.rewritten("(...)..$", r"\1")[0]

    def letters_differ(self, a: Array, b: Array) -> Array:
        """Whether two texts differ in more than digits and punctuation."""
        left, right = (pc.replace_substring_regex(self.texts.take(codes), "[0-9._+-]", "") for codes in (a, b))
        return pc.not_equal(left, right).to_numpy(zero_copy_only=False)

    def distance(self, a: Array, b: Array, limit: int) -> Array:
        """Keystrokes between two texts, a swap counting as one. Anything above `limit` is given as limit + 1."""
        result = np.full(len(a), limit + 1, dtype=np.int8)
        if not len(a):
            return result
        if _FEW**2 * len(a) < len(self):  # too few to pay for every text's letters
            return self._measure(a, b, OSA.distance, score_cutoff=limit).astype(np.int8)
        near = np.flatnonzero(
            (np.abs(self.lengths[a] - self.lengths[b]) <= limit)
            & (np.bitwise_count(self._letter_sets[a] ^ self._letter_sets[b]) <= 2 * limit)
        )
        result[near] = self._measure(a[near], b[near], OSA.distance, score_cutoff=limit)
        return result

    def is_start(self, a: Array, b: Array) -> Array:
        """Whether the shorter text is how the longer one begins."""
        common = self._letter_sets[a] & self._letter_sets[b]
        result = (self.initials[a] == self.initials[b]) & (
            (common == self._letter_sets[a]) | (common == self._letter_sets[b])
        )
        a, b = a[result], b[result]
        result[result] = self.common_start(a, b) == np.minimum(self.lengths[a], self.lengths[b])
        return result

    def common_start(self, a: Array, b: Array) -> Array:
        return self._measure(a, b, Prefix.similarity)

    def neighbours(self) -> tuple[Array, Array]:
        """Texts one keystroke apart, each pair both ways round. They are equal once either or both drop a letter."""
        letters, starts = self.letters()
        lengths = np.minimum(self.lengths, _HASHED_LETTERS)
        text, place = spread(np.zeros(len(self), dtype=np.int64), lengths)
        powers = np.cumprod(np.full(_HASHED_LETTERS, _BASE, dtype=np.uint64))
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(letters[starts[text] + place] * powers[place])])
        ends = np.cumsum(lengths)
        before, after = sums[:-1] - sums[ends - lengths][text], sums[ends][text] - sums[1:]
        dropped = before + after * np.uint64(pow(_BASE, -1, 2**64))
        hashes = np.concatenate([dropped, sums[ends] - sums[ends - lengths]]) * np.uint64(_BASE)
        code_bits = np.uint64(len(self).bit_length())
        keys = distinct((hashes >> code_bits << code_bits) | np.append(text, np.arange(len(self))).astype(np.uint64))
        codes = (keys & ((np.uint64(1) << code_bits) - np.uint64(1))).astype(np.int32)
        left, right = pairs_in_runs(*runs(keys >> code_bits), reach=12)
        a, b = unpack(distinct(unordered(codes[left], codes[right])))
        close = self.distance(a, b, 1) == 1
        return np.append(a[close], b[close]), np.append(b[close], a[close])

    def _measure(self, a: Array, b: Array, scorer: Any, **options: Any) -> Array:
        if not len(a):
            return np.zeros(0, dtype=np.int32)
        left, right = (self.texts.take(codes).to_numpy(zero_copy_only=False) for codes in (a, b))
        return cpdist(left, right, scorer=scorer, dtype=np.int32, **options)

    def letters(self) -> tuple[Array, Array]:
        """The last byte of every letter, end to end, and where each text starts. Equal letters give equal bytes."""
        whole = pc.binary_join(pa.ListArray.from_arrays([0, len(self)], self.texts), "")[0].as_buffer()
        letters = np.frombuffer(whole or b"", dtype=np.uint8)
        if len(letters) != self.lengths.sum():
            letters = letters[np.append(letters[1:] & 0xC0 != 0x80, True)]
        return letters, np.cumsum(self.lengths) - self.lengths

    @cached_property
    def _letter_sets(self) -> Array:
        """A bit for each letter of a text, which rules out most pairs before any text is read."""
        letters, starts = self.letters()
        flags = np.left_shift(np.uint32(1), np.append(letters, np.uint8(0)) & np.uint8(31), dtype=np.uint32)
        flags[-1] = 0
        return np.where(self.lengths > 0, np.bitwise_or.reduceat(flags, starts), 0) if len(self) else flags[:0]
