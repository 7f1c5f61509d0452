"""Given names and surnames: when two spellings may be one name, and when they are two names."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at, best_of, distinct, factorise, find, unordered, unpack
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.profile.frequencies import Frequencies
from badgelink.assets.linkage.profile.spellings import Spellings

SAME, VARIANT, INITIAL, DIFFERENT = 1, 2, 3, 4
VARIANT_RATE = 0.05
_WELL_KNOWN = 20  # people

# In how many ways a name can vary, by kind: there are few nicknames for William, and many mistypings.
_FEW_WAYS, _SHORTENINGS, _ONE_SLIP, _TWO_SLIPS = 2, 6, 40, 400


@dataclass(frozen=True)
class Names:
    """One part of the name."""

    spellings: Spellings
    frequencies: Frequencies
    is_given: bool
    learnt_variants: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int64))

    def judge(self, a: Array, b: Array) -> tuple[Array, Array]:
        """The level of each pair of names, and the frequency that its agreement is weighed by."""
        is_initial, initials = self.spellings.is_initial, self.spellings.texts.initials
        level = np.where(is_initial.take(a), np.int8(INITIAL), np.int8(SAME))
        frequency, unequal = self.frequencies.share.take(a), np.flatnonzero(a != b)
        if len(unequal):
            which, keys = factorise(unordered(a[unequal], b[unequal]))
            x, y = unpack(keys)
            ways = self._ways(x, y)
            by_initial = (is_initial[x] | is_initial[y]) & (initials[x] == initials[y])
            level[unequal] = np.where(by_initial, INITIAL, np.where(ways > 0, VARIANT, DIFFERENT))[which]
            frequency[unequal] = self.frequencies.of_variant(x, y, ways, VARIANT_RATE)[which]
        return level, frequency

    def blocking_keys(self) -> Pool:
        """For each name, the names to file it under: itself, its parts, and what it may be a typo or nickname of."""
        (a, b), people, itself = self.spellings.neighbours, self.frequencies.people, np.arange(len(self.spellings))
        likely = np.flatnonzero(((people[b] > people[a]) | ((people[b] == people[a]) & (b < a))) & (people[b] > 0))
        likely = likely[~self._both_stand(a[likely], b[likely]) & (self.spellings.texts.lengths[b[likely]] > 2)]
        meant = at(b[likely], best_of(a[likely], people[b[likely]], len(itself)))
        double, part = self.spellings.parts.entries
        is_telling = ~self.spellings.is_initial[part]
        filings = [(itself, itself), (itself, meant), (double[is_telling], part[is_telling])]
        if self.is_given:
            filings += [self.spellings.nicknames, unpack(self.learnt_variants)]
        names, keys = (np.concatenate(side) for side in zip(*filings, strict=True))
        return Pool.of(names, keys, len(itself))

    def _ways(self, a: Array, b: Array) -> Array:
        """In how many like ways the name could have varied; zero where these are simply two names."""
        spellings, texts = self.spellings, self.spellings.texts
        shorter, longer = np.minimum(texts.lengths[a], texts.lengths[b]), np.maximum(texts.lengths[a], texts.lengths[b])
        slips, both_stand = texts.distance(a, b, 2), self._both_stand(a, b)
        ways = np.zeros(len(a), dtype=np.float32)
        ways[(slips == 2) & (longer >= 6)] = _TWO_SLIPS
        ways[(slips == 1) & (longer >= 3) & spellings.is_spelt[a] & spellings.is_spelt[b]] = _ONE_SLIP
        ways[both_stand] = 0
        # Two slips in a short name make another name, unless they make one that nobody else has.
        is_slip = (self._rarer(a, b) <= 1) & (self._commoner(a, b) >= _WELL_KNOWN) & ~both_stand
        ways[(slips == 2) & (longer >= 5) & is_slip & (texts.initials[a] == texts.initials[b])] = _TWO_SLIPS
        # A one-off spelling is as telling however it came about, so only names that others use need listening to.
        used = np.flatnonzero((slips <= 2) & ((ways == 0) | (self._rarer(a, b) > 1)))
        ways[used[spellings.sound_alike(a[used], b[used])]] = _FEW_WAYS
        unlike = np.flatnonzero((ways == 0) & (self._rarer(a, b) <= 1) & (longer - shorter >= 3))
        ways[unlike[spellings.is_part(a[unlike], b[unlike], allow_slip=True)]] = _TWO_SLIPS
        ways[spellings.is_part(a, b)] = _FEW_WAYS
        if self.is_given:
            stretched = np.flatnonzero((shorter >= 3) & (longer - shorter >= 2) & (ways == 0))
            ways[stretched[spellings.is_short_form(a[stretched], b[stretched])]] = _SHORTENINGS
            # A dropped last letter looks like a change of gender, so a one-off beside a common name is still a typo.
            close = np.flatnonzero((slips == 1) & ~is_slip)
            ways[close[spellings.differ_in_ending(a[close], b[close])]] = 0
            ways[find(self._known_variants, unordered(a, b)) >= 0] = _FEW_WAYS
        return ways

    def _both_stand(self, a: Array, b: Array) -> Array:
        """Two common names one letter apart are two names; a rare one beside a common one is a typo."""
        rarer = self._rarer(a, b)
        are_common = (rarer >= max(4, self.frequencies.total / 3000)) & (rarer * 20 > self._commoner(a, b))
        return are_common | (self.spellings.is_listed[a] & self.spellings.is_listed[b] & self.is_given)

    def _rarer(self, a: Array, b: Array) -> Array:
        return np.minimum(self.frequencies.people[a], self.frequencies.people[b])

    def _commoner(self, a: Array, b: Array) -> Array:
        return np.maximum(self.frequencies.people[a], self.frequencies.people[b])

    @cached_property
    def _known_variants(self) -> Array:
        return distinct(np.append(self.spellings.listed_variants, self.learnt_variants))
