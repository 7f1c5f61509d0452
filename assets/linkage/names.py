"""Given names and surnames: when two spellings may be one name, and when they are two names."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from nicknames import NickNamer

from badgelink.assets.linkage.arrays import (
    MISSING,
    Array,
    at,
    best_of,
    distinct,
    factorise,
    find,
    pack,
    unordered,
    unpack,
)
from badgelink.assets.linkage.frequencies import Frequencies
from badgelink.assets.linkage.pools import Pool
from badgelink.assets.linkage.vocabulary import Vocabulary, encode

SAME, VARIANT, INITIAL, DIFFERENT = 1, 2, 3, 4
VARIANT_RATE = 0.05

# In how many ways a name can vary, by kind: there are few nicknames for William, and many mistypings.
_FEW_WAYS, _SHORTENINGS, _ONE_SLIP, _TWO_SLIPS = 2, 6, 40, 400
_SOUNDS = {
    "ph": "f",
    "ck|c": "k",
    "y": "i",
    r"(.)h": r"\1",
    "dt|tt": "t",
    "ll": "l",
    "nn": "n",
    "ss": "s",
    "ff": "f",
    "ai": "ei",
}


def _spelling(texts: Vocabulary) -> tuple[Array, Vocabulary]:
    """Codes under which Müller is Mueller, and Xiao Ming is Xiaoming. Xue stays apart from Xu."""
    codes, plain = texts.rewritten(r"([aou])e([b-df-hj-np-tv-z])", r"\1\2")
    joined, spellings = plain.rewritten(" ")
    return joined[codes], spellings


@dataclass(frozen=True)
class Names:
    """The values of one part of the name."""

    texts: Vocabulary
    parts: Pool  # of a double name, as codes of the same vocabulary
    frequencies: Frequencies
    is_given: bool
    learnt_variants: Array

    def judge(self, a: Array, b: Array) -> tuple[Array, Array]:
        """The level of each pair of names, and the frequency that its agreement is weighed by."""
        level, frequency = np.full(len(a), SAME, dtype=np.int8), self.frequencies.share[a]
        unequal = np.flatnonzero(a != b)
        which, keys = factorise(unordered(a[unequal], b[unequal]))
        x, y = unpack(keys)
        ways = self._ways(x, y)
        level[unequal] = np.where(ways > 0, VARIANT, DIFFERENT)[which]
        frequency[unequal] = self.frequencies.of_variant(x, y, ways, VARIANT_RATE)[which]
        initial = (self.is_initial[a] | self.is_initial[b]) & (self.texts.initials[a] == self.texts.initials[b])
        level[initial] = INITIAL
        return level, frequency

    @cached_property
    def is_initial(self) -> Array:
        return self.texts.matching("^[a-z]$")

    def blocking_keys(self) -> Pool:
        """For each name, the names to file it under: itself, its parts, and what it may be a typo or nickname of."""
        a, b = self.texts.neighbours()
        people = self.frequencies.people
        likely = ((people[b] > people[a]) | ((people[b] == people[a]) & (b < a))) & (people[b] > 0)
        likely[likely] = self._ways(a[likely], b[likely]) > 0
        a, b = a[likely], b[likely]
        itself = np.arange(len(self.texts))
        short, full = self._nicknames
        double, part = self.parts.entries
        is_telling = self.texts.lengths[part] > 2
        learnt = unpack(self.learnt_variants)
        owners = [itself, itself, short, double[is_telling], learnt[1]]
        keys = [itself, at(b, best_of(a, people[b], len(itself))), full, part[is_telling], learnt[0]]
        return Pool.of(np.concatenate(owners), np.concatenate(keys), len(itself))

    def _ways(self, a: Array, b: Array) -> Array:
        """In how many like ways the name could have varied; zero where these are simply two names."""
        shorter = np.minimum(self.texts.lengths[a], self.texts.lengths[b])
        longer = np.maximum(self.texts.lengths[a], self.texts.lengths[b])
        slips = self.texts.distance(a, b, 2)
        ways = np.zeros(len(a), dtype=np.float32)
        ways[(slips == 2) & (longer >= 6)] = _TWO_SLIPS
        ways[(slips == 1) & (longer >= 3) & self._is_spelt[a] & self._is_spelt[b] & (shorter > 1)] = _ONE_SLIP
        ways[self._both_stand(a, b)] = 0
        if self.is_given:
            ways[(shorter >= 3) & (longer - shorter >= 3) & self.texts.is_start(a, b)] = _SHORTENINGS
        ways[self._is_part(a, b) | (self._sounds[a] == self._sounds[b])] = _FEW_WAYS
        if self.is_given:
            ways[self._differ_in_gender(a, b)] = 0
        ways[find(self._known_variants, unordered(a, b)) >= 0] = _FEW_WAYS
        return ways

    def _both_stand(self, a: Array, b: Array) -> Array:
        """Two common names one letter apart are two names; a rare one beside a common one is a typo."""
        people = self.frequencies.people
        rarer, commoner = np.minimum(people[a], people[b]), np.maximum(people[a], people[b])
        common = (rarer >= max(4, self.frequencies.total / 3000)) & (rarer * 20 > commoner)
        return common | (self._is_listed[a] & self._is_listed[b])

    def _differ_in_gender(self, a: Array, b: Array) -> Array:
        """Daniel and Daniela, Mario and Maria. A dropped last letter looks the same, so a one-off is still a typo."""
        stems, people = self._stems, self.frequencies.people
        is_slip = (np.minimum(people[a], people[b]) <= 1) & (np.maximum(people[a], people[b]) >= 20)
        return (stems[a] == stems[b]) & ~(is_slip & ~(self._is_listed[a] & self._is_listed[b]))

    def _is_part(self, a: Array, b: Array) -> Array:
        result = np.zeros(len(a), dtype=bool)
        for whole, part in ((a, b), (b, a)):
            which, values = self.parts.gather(whole)
            result[which[(values == part[which]) & (self.texts.lengths[values] > 1)]] = True
        return result

    @cached_property
    def _is_spelt(self) -> Array:
        """In Chinese, Japanese or Korean one character is a whole syllable, and no slip of the finger."""
        return ~self.texts.matching(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")

    @cached_property
    def _stems(self) -> Array:
        return self.texts.rewritten(r"(...)[aeo]$", r"\1")[0]

    @cached_property
    def _sounds(self) -> Array:
        codes, texts = np.arange(len(self.texts)), self.texts
        for written, spoken in _SOUNDS.items():
            step, texts = texts.rewritten(written, spoken)
            codes = step[codes]
        return codes

    @cached_property
    def _listed(self) -> tuple[Array, Array]:
        """The nickname table, as (nickname, full name) in this vocabulary's codes."""
        lookup = NickNamer.default_lookup() if self.is_given else {}
        rows = sorted((short, full) for full, shorts in lookup.items() for short in shorts)
        codes, listed = encode(pa.array([name for row in rows for name in row], pa.string()))
        respelt, spellings = _spelling(listed)
        found = self.texts.codes_of(spellings.texts)[respelt][codes]
        return found[0::2], found[1::2]

    @cached_property
    def _is_listed(self) -> Array:
        return np.isin(np.arange(len(self.texts)), np.concatenate(self._listed))

    @cached_property
    def _nicknames(self) -> tuple[Array, Array]:
        short, full = self._listed
        present = (short != MISSING) & (full != MISSING)
        return short[present], full[present]

    @cached_property
    def _known_variants(self) -> Array:
        """Nickname and name; and names such as Kathryn and Katherine, or Kate and Katie, that share one and look alike."""
        short, full = self._nicknames
        found = [unordered(short, full), self.learnt_variants]
        for owners, values in ((short, full), (full, short)):
            everyone = np.arange(len(self.texts))
            _, a, b = Pool.of(owners, values, len(everyone)).cross(everyone, everyone)
            alike = (self.texts.distance(a, b, 3) * 3 <= np.maximum(self.texts.lengths[a], self.texts.lengths[b])) & (
                self._stems[a] != self._stems[b]
            )
            found.append(pack(a, b)[alike & (a < b) & (self.texts.distance(a, b, 3) <= 3)])
        return distinct(np.concatenate(found))


def read_names(
    typed: Array, vocabulary: Vocabulary, stand_ins: Array, is_given: bool, counted: pa.Table | None = None
) -> tuple[Array, Names]:
    """One part of the name, from its normalised text. `counted` is a frequency table of (text, people)."""
    used = np.flatnonzero(np.bincount(typed + 1)[1:])
    whole = Vocabulary(vocabulary.texts.take(used))
    double = np.flatnonzero(whole.matching(" "))
    doubles = whole.texts.take(double)
    pieces = [pc.replace_substring_regex(doubles, pattern, "") for pattern in (" .*", ".* ", "^[^ ]* ", " [^ ]*$")]
    codes, texts = _spelling(Vocabulary(pa.concat_arrays([whole.texts, *pieces])))
    code_of = np.full(len(vocabulary), MISSING, dtype=np.int32)
    code_of[used] = codes[: len(used)]
    rows = at(code_of, typed)
    people = Frequencies.count(stand_ins, rows, len(texts)).people
    if counted is not None:
        # The table knows nothing of swapped names, whose surnames keep their own count.
        listed = at(code_of, vocabulary.codes_of(counted.column(0).combine_chunks()))
        in_table = np.bincount(listed[listed >= 0], counted.column(1).to_numpy()[listed >= 0], len(texts))
        people = np.where(in_table > 0, in_table, people).astype(np.int64)
    parts = Pool.of(np.tile(codes[double], len(pieces)), codes[len(used) :], len(texts))
    return rows, Names(texts, parts, Frequencies(people), is_given, np.zeros(0, dtype=np.int64))
