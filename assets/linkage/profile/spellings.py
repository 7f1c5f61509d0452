"""Every spelling of a name in the portfolio, and what can be told from the letters alone."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import MISSING, Array, distinct, pack, unordered
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary, encode
from badgelink.assets.linkage.profile.name_lists import english_nicknames, ordinary_names

# ae, oe and ue before a consonant, which stand for an umlaut. Xue stays apart from Xu, and Yuelin from Yulin.
_UMLAUT = r"([ao]|(?:\b|[a-pr-wz])u)e([b-df-hj-np-tv-z])"
# Rewritings, in order, under which spellings that sound alike are equal: Stephan and Stefan, Yuliya and Yulia.
_SOUNDS = {"ph": "f", "ck|c": "k", "a[iyj]|e[yj]": "ei", "[iy]+j?": "i", "dt": "t", "(.)h": r"\1"}
_SOUNDS |= {"|".join(f"({letter}){letter}" for letter in "tlnsfgmpr"): r"\1\2\3\4\5\6\7\8\9"}
# A syllable of pinyin, near enough. Young, Bain and King are none.
_SYLLABLE = "(([zcs]h|[bpmdtnljqxzcsy])[iu]?(a[io]|ei|ou|[aeiou](ng?)?)|[fghkrw]u?(a[io]|ei|ou|ui|[aeou](ng?)?))"
_PARTS = (" .*", ".* ", "^[^ ]* ", " [^ ]*$")  # what to remove to leave the first word, the last, or all but either


@dataclass(frozen=True)
class Spellings:
    texts: Vocabulary
    parts: Pool  # of a double name, as codes of the same vocabulary

    @classmethod
    def of(cls, typed: Vocabulary) -> tuple[Array, "Spellings"]:
        """Each typed name's code, under which Müller is Mueller and Xiao Ming is Xiaoming."""
        double = np.flatnonzero(typed.matching(" "))
        pieces = [pc.replace_substring_regex(typed.texts.take(double), pattern, "") for pattern in _PARTS]
        # 伟 and 薇 are two names, and either may be the Wei on another form: the Latin spelling is filed as a part.
        foreign, latin = typed.in_latin(r"^\p{Latin}\x00-\x7f")
        codes, texts = _respelt(pa.concat_arrays([typed.texts, *pieces, latin]))
        owners = np.append(np.tile(codes[double], len(pieces)), codes[foreign])
        return codes[: len(typed)], cls(texts, Pool.of(owners, codes[len(typed) :], len(texts)))

    def __len__(self) -> int:
        return len(self.texts)

    def is_part(self, a: Array, b: Array) -> Array:
        """Whether one name is a part of the other, as Morton is of Morton-Harris."""
        result = np.zeros(len(a), dtype=bool)
        for whole, part in ((a, b), (b, a)):
            which, values = self.parts.gather(whole)
            fits = values == part[which]
            result[which[fits & ~self.is_initial[values]]] = True
        return result

    def differing_parts(self, a: Array, b: Array) -> tuple[Array, Array]:
        """The names as they are; but of Muhammad Umar and Muhammad Usman, who share one word of two, the others."""
        both = np.flatnonzero((self.parts.sizes[a] == 2) & (self.parts.sizes[b] == 2))
        x, y = (self.parts.gather(side[both])[1].reshape(-1, 2) for side in (a, b))
        x_differs, y_differs = (x != y) & (x != y[:, ::-1]), (y != x) & (y != x[:, ::-1])
        is_one = (x_differs.sum(axis=1) == 1) & (y_differs.sum(axis=1) == 1)
        a, b = a.copy(), b.copy()
        a[both[is_one]], b[both[is_one]] = x[is_one][x_differs[is_one]], y[is_one][y_differs[is_one]]
        return a, b

    @cached_property
    def neighbours(self) -> tuple[Array, Array]:
        return self.texts.neighbours()

    @cached_property
    def is_initial(self) -> Array:
        return (self.texts.lengths == 1) & pc.string_is_ascii(self.texts.texts).to_numpy(zero_copy_only=False)

    @cached_property
    def is_spelt(self) -> Array:
        """In Chinese, Japanese or Korean one character is a whole syllable, and no slip of the finger."""
        return ~self.texts.matching(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")

    @cached_property
    def is_pinyin(self) -> Array:
        """Whether a text reads as one or two syllables of Mandarin."""
        return self.texts.matching(f"^({_SYLLABLE}){{1,2}}$")

    @cached_property
    def is_one_syllable(self) -> Array:
        """Whether a text reads as one syllable of Mandarin, as nearly all Chinese surnames do."""
        return self.texts.matching(f"^{_SYLLABLE}$")

    def is_short_form(self, a: Array, b: Array) -> Array:
        """Alex of Alexander and Susi of Susanne, but not Paul of Pauline, nor Jing of Jingxin."""
        result = (self.texts.initials[a] == self.texts.initials[b]) & ~(self.is_pinyin[a] & self.is_pinyin[b])
        a, b = a[result], b[result]
        short, full = np.where(self.texts.lengths[a] < self.texts.lengths[b], (a, b), (b, a))
        ending = self._is_diminutive[short] & (self.texts.lengths[short] > 3)
        is_feminine_of = self._is_feminine[full] & (self.texts.lengths[full] - self.texts.lengths[short] <= 4) & ~ending
        result[result] = (self.texts.common_start(a, b) >= self.texts.lengths[short] - ending) & ~is_feminine_of
        return result

    @cached_property
    def _is_diminutive(self) -> Array:
        return self.texts.matching("[iy]$")

    @cached_property
    def _is_feminine(self) -> Array:
        return self.texts.matching("([in]n|ett|ell|i)[ae]$")

    def sound_alike(self, a: Array, b: Array) -> Array:
        """Zihao and Zhihao do not: in pinyin every letter is heard."""
        return self._alike_once_rewritten(a, b, _SOUNDS) & ~(self.is_pinyin[a] & self.is_pinyin[b])

    def differ_in_ending(self, a: Array, b: Array) -> Array:
        """Daniel and Daniela, Mario and Maria."""
        return self._alike_once_rewritten(a, b, {"(...)[aeo]$": r"\1"})

    @cached_property
    def is_listed(self) -> Array:
        """Whether the nickname table knows a text as a first name."""
        return np.isin(np.arange(len(self)), np.concatenate(self._table))

    @cached_property
    def nicknames(self) -> tuple[Array, Array]:
        """As (nickname, full name)."""
        short, full = self._table
        present = (short != MISSING) & (full != MISSING)
        return short[present], full[present]

    @cached_property
    def listed_variants(self) -> Array:
        """Nickname and name; and look-alikes that share one of the two, as Kathryn and Katherine do."""
        short, full = self.nicknames
        found = [unordered(short, full)]
        for owners, values in ((short, full), (full, short)):
            _, a, b = Pool.of(owners, values, len(self)).cross(distinct(owners), distinct(owners))
            a, b = a[a < b], b[a < b]
            longer = np.maximum(self.texts.lengths[a], self.texts.lengths[b])
            alike = self.texts.distance(a, b, 3) <= np.minimum(longer // 3, 3)
            found.append(pack(a, b)[alike][~self.differ_in_ending(a[alike], b[alike])])
        return distinct(np.concatenate(found))

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        shorts, fulls = english_nicknames()
        return self._codes_of(shorts), self._codes_of(fulls)

    def are_ordinary(self, is_given: bool) -> Array:
        """Whether a library lists each text as a first name, or as a surname."""
        is_listed = pc.is_in(self.texts.texts, value_set=_ordinary_respelt(is_given))
        return is_listed.to_numpy(zero_copy_only=False) & ~self.is_initial

    def _codes_of(self, names: pa.Array) -> Array:
        codes, listed = _respelt(names)
        return self.texts.codes_of(listed.texts)[codes]

    def _alike_once_rewritten(self, a: Array, b: Array, rules: dict[str, str]) -> Array:
        if not len(a):
            return np.zeros(0, dtype=bool)
        texts = self.texts.texts.take(np.append(a, b))
        for pattern, replacement in rules.items():
            texts = pc.replace_substring_regex(texts, pattern, replacement)
        return pc.equal(texts[: len(a)], texts[len(a) :]).to_numpy(zero_copy_only=False)


def as_spelt(mailboxes: pa.Array) -> pa.Array:
    """The letters of each mailbox, spelt as names are."""
    return pc.replace_substring_regex(mailboxes, f"[0-9._+-]|{_UMLAUT}", r"\1\2")


@cache
def _ordinary_respelt(is_given: bool) -> pa.Array:
    return _respelt(ordinary_names(is_given))[1].texts


def _respelt(texts: pa.Array) -> tuple[Array, Vocabulary]:
    return encode(pc.replace_substring(pc.replace_substring_regex(texts, _UMLAUT, r"\1\2"), " ", ""))
