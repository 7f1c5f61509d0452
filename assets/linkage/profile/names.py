"""When two spellings of a first name or a surname are one name, and how much their likeness is worth.

Suppose that one row says Jordan and another Jordna. If they are one person's, the second is one of the many ways in
which Jordan could have been mistyped. If they are two people's, somebody is really called Jordna. The likeness is worth
the ratio of those two chances. Nobody is called Jordna, so it is worth as much as Jordan itself. Plenty of people are
called Haochao, so its likeness to Haotao is worth nothing.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at, best_of, distinct, factorise, find, unordered, unpack
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.profile.frequencies import Frequencies
from badgelink.assets.linkage.profile.letter_model import LetterModel
from badgelink.assets.linkage.profile.spellings import Spellings

SAME, VARIANT, INITIAL, DIFFERENT = 1, 2, 3, 4
VARIANT_RATE = 0.05  # about one row in twenty gives a variant of the name

# How one spelling may have come from another.
_UNRELATED, _USUAL_SHORT, _SAME_SOUND, _SHORTENED, _ONE_SLIP, _TWO_SLIPS = range(6)
# A variant is one of this many that are as likely. Names with a nickname, or a second word to leave off, vary far more
# than most, hence a number below one. A name has a spelling or two that sounds the same. It can be cut short at a few
# places, but few variants are such cuts. A slip puts any of 26 letters in or between some six others, and two slips
# are any two of those.
_WAYS = np.array([0, 0.4, 2, 10, 300, 300**2 / 2], dtype=np.float32)
_ONE_SLIP_FROM, _TWO_SLIPS_FROM = 3, 6  # letters. In a shorter name, such a change leaves too little of it
_WELL_KNOWN = 20  # people who have a name, before a one-off spelling beside it is surely a typo
_COMMON_PEOPLE, _COMMON_SHARE = 4, 1 / 3000  # more than a typo reaches by repeating, in a small and a large portfolio
_RAREST_ALONE = 32  # times rarer than its count says. A made-up word passes for unique, and two people may pick it
_LISTED_SHARE = 1e-4  # of people who have a name that a library lists, before the portfolio shows more
_PINYIN_SHARE = 5e-4  # of people with a Chinese surname who have one first name, of the few thousand in common use


class Likeness(NamedTuple):
    """Each array has an item for each pair of names."""

    levels: Array
    frequencies: Array  # the bits are log2(m / frequency), with VARIANT_RATE in the divisor for a variant
    is_slip: Array  # whether a variant is one only if a name was mistyped


@dataclass(frozen=True)
class Names:
    """The first names of a portfolio, or its surnames. A name is its code in `spellings`."""

    spellings: Spellings
    frequencies: Frequencies
    is_given: bool
    learnt_variants: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int64))

    def judge(self, a: Array, b: Array) -> Likeness:
        is_initial, initials = self.spellings.is_initial, self.spellings.texts.initials
        level = np.where(is_initial.take(a), np.int8(INITIAL), np.int8(SAME))
        frequency, is_slip = self.frequencies.share.take(a), np.zeros(len(a), dtype=bool)
        unequal = np.flatnonzero(a != b)
        if len(unequal):
            which, keys = factorise(unordered(a[unequal], b[unequal]))
            x, y = unpack(keys)
            kinds = self._kinds(*self.spellings.differing_parts(x, y))
            by_initial = (is_initial[x] | is_initial[y]) & (initials[x] == initials[y])
            level[unequal] = np.where(by_initial, INITIAL, np.where(kinds == _UNRELATED, DIFFERENT, VARIANT))[which]
            frequency[unequal] = self._variant_frequency(x, y, kinds)[which]
            is_slip[unequal] = (kinds >= _ONE_SLIP)[which]
        return Likeness(level, frequency, is_slip)

    def are_lookalikes(self, a: Array, b: Array) -> Array:
        """Whether two ordinary names differ by a letter that is heard, as in Jayden and Kayden, or Louis and Louise."""
        result = (a != b) & at(self.is_ordinary, a, False) & at(self.is_ordinary, b, False)
        a, b = a[result], b[result]
        is_near = (self._kinds(a, b) == _ONE_SLIP) | self.spellings.differ_in_ending(a, b)
        result[result] = is_near & ~self._is_sure_typo(a, b)
        return result

    @cached_property
    def is_ordinary(self) -> Array:
        """Whether a library lists each spelling as a name of this kind."""
        return self.spellings.are_ordinary(self.is_given)

    def alone(self, names: Array) -> Array:
        """The frequency of each word as two rows' whole name. Its letters can show it to be rarer than counts can."""
        share, strangers = self.frequencies.share[names], np.maximum(self.frequencies.people[names] - 2, 0)
        return np.clip(strangers / self.frequencies.total + self._unseen(names), share / _RAREST_ALONE, share)

    @cached_property
    def blocking_keys(self) -> Pool:
        """For each name, the names to file it under: itself, its parts, and what it may be a typo or nickname of."""
        (a, b), people, itself = self.spellings.neighbours, self.frequencies.people, np.arange(len(self.spellings))
        likely = np.flatnonzero(((people[b] > people[a]) | ((people[b] == people[a]) & (b < a))) & (people[b] > 0))
        is_long = self.spellings.texts.lengths[b[likely]] >= _ONE_SLIP_FROM
        likely = likely[is_long & ~self._are_two_names(a[likely], b[likely])]
        meant = at(b[likely], best_of(a[likely], people[b[likely]], len(itself)))
        double, part = self.spellings.parts.entries
        is_telling = ~self.spellings.is_initial[part]
        filings = [(itself, itself), (itself, meant), (double[is_telling], part[is_telling])]
        if self.is_given:
            filings += [self.spellings.nicknames, unpack(self.learnt_variants)]
        names, keys = (np.concatenate(side) for side in zip(*filings, strict=True))
        return Pool.of(names, keys, len(itself))

    def _kinds(self, a: Array, b: Array) -> Array:
        """How each name may have come from the other. A later rule overrules an earlier one."""
        spellings, texts = self.spellings, self.spellings.texts
        shorter, longer = np.minimum(texts.lengths[a], texts.lengths[b]), np.maximum(texts.lengths[a], texts.lengths[b])
        slips, are_two_names = texts.distance(a, b, 2), self._are_two_names(a, b)
        is_sure_typo = self._is_sure_typo(a, b) & ~are_two_names
        kinds = np.full(len(a), _UNRELATED, dtype=np.int8)
        kinds[(slips == 2) & (longer >= _TWO_SLIPS_FROM)] = _TWO_SLIPS
        kinds[(slips == 1) & (longer >= _ONE_SLIP_FROM) & spellings.is_spelt[a] & spellings.is_spelt[b]] = _ONE_SLIP
        kinds[are_two_names] = _UNRELATED
        is_nearly_long = (longer == _TWO_SLIPS_FROM - 1) & (texts.initials[a] == texts.initials[b])
        kinds[(slips == 2) & is_nearly_long & is_sure_typo] = _TWO_SLIPS
        near = np.flatnonzero(slips <= 2)
        kinds[near[spellings.sound_alike(a[near], b[near])]] = _SAME_SOUND
        # The second syllable of a Chinese name is no middle name, and is seldom left off.
        part = np.flatnonzero(spellings.is_part(a, b))
        kinds[part] = np.where(spellings.is_pinyin[a[part]] & spellings.is_pinyin[b[part]], _SHORTENED, _USUAL_SHORT)
        if self.is_given:
            stretched = np.flatnonzero(
                (shorter >= 3) & (longer - shorter >= 2) & np.isin(kinds, (_UNRELATED, _TWO_SLIPS))
            )
            kinds[stretched[spellings.is_short_form(a[stretched], b[stretched])]] = _SHORTENED
            # Daniel and Daniela are two people, unless one spelling is surely a dropped or added last letter.
            close = np.flatnonzero((slips == 1) & ~is_sure_typo)
            kinds[close[spellings.differ_in_ending(a[close], b[close])]] = _UNRELATED
            kinds[find(self._known_variants, unordered(a, b)) >= 0] = _USUAL_SHORT
        return kinds

    def _variant_frequency(self, a: Array, b: Array, kinds: Array) -> Array:
        """The commoner name's own frequency, so that a variant never outweighs exact agreement, and more for the
        chance that the changed spelling is somebody else's name."""
        frequency = np.maximum(self.frequencies.share[a], self.frequencies.share[b])
        related = np.flatnonzero(kinds != _UNRELATED)
        a, b, kinds, spellings = a[related], b[related], kinds[related], self.spellings
        of_a, of_b = self._in_own_right(a), self._in_own_right(b)
        is_a_shorter = spellings.texts.lengths[a] < spellings.texts.lengths[b]
        changed = np.where(np.where(np.isin(kinds, (_USUAL_SHORT, _SHORTENED)), is_a_shorter, of_a < of_b), of_a, of_b)
        # Any two syllables are a Chinese first name, however few Chinese the portfolio has to show it.
        are_pinyin = spellings.is_pinyin[a] & spellings.is_pinyin[b] & (kinds >= _ONE_SLIP)
        frequency[related] += np.maximum(changed, _PINYIN_SHARE * are_pinyin) * _WAYS[kinds] / VARIANT_RATE
        return frequency

    def _in_own_right(self, names: Array) -> Array:
        """The chance that a stranger is really called each of these, leaving out the one row that brought it up."""
        return self.frequencies.others[names] + self._unseen(names)

    def _unseen(self, names: Array) -> Array:
        """The same chance, if nobody else in the portfolio is."""
        listed = self.is_ordinary[names] / (1 / _LISTED_SHARE + self.frequencies.total)
        return np.maximum(self.frequencies.one_offs * self._letters.chances(names), listed)

    @cached_property
    def _letters(self) -> LetterModel:
        return LetterModel(self.spellings.texts, self.frequencies.people > 0)

    def _are_two_names(self, a: Array, b: Array) -> Array:
        """Two common names one letter apart are two names, whatever else agrees. So are two in the nickname table."""
        rarer = self._rarer(a, b)
        are_common = rarer >= max(_COMMON_PEOPLE, _COMMON_SHARE * self.frequencies.total)
        are_common &= rarer > VARIANT_RATE * self._commoner(a, b)  # or it may be just the other's usual typo
        return are_common | (self.spellings.is_listed[a] & self.spellings.is_listed[b] & self.is_given)

    def _is_sure_typo(self, a: Array, b: Array) -> Array:
        return (self._rarer(a, b) <= 1) & (self._commoner(a, b) >= _WELL_KNOWN)

    def _rarer(self, a: Array, b: Array) -> Array:
        return np.minimum(self.frequencies.people[a], self.frequencies.people[b])

    def _commoner(self, a: Array, b: Array) -> Array:
        return np.maximum(self.frequencies.people[a], self.frequencies.people[b])

    @cached_property
    def _known_variants(self) -> Array:
        return distinct(np.append(self.spellings.listed_variants, self.learnt_variants))
