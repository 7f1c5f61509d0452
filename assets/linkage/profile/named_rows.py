"""Rows by their names: whether two names are clearly two people's, and whether a mailbox is made from a name."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array, at
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary, contains
from badgelink.assets.linkage.profile.names import DIFFERENT, INITIAL, Names
from badgelink.assets.linkage.profile.spellings import as_spelt

_TRACE = 4  # letters of a name that show in a mailbox or a login, however it was cut short


@dataclass(frozen=True)
class NamedRows:
    """Each array has a code for each row."""

    given: Array
    surname: Array
    suffix: Array
    mailbox: Array
    givens: Names
    surnames: Names
    mailboxes: Vocabulary

    @property
    def is_whole(self) -> Array:
        return (self.given >= 0) & (self.surname >= 0)

    def are_two_people(self, a: Array, b: Array, together: Array) -> Array:
        """For pairs of rows that share a contact, whether their names are clearly not one person's.

        `together` is the share of the first name's editions at which the second uses the contact too.
        A new surname alone is a marriage, but not within an edition. A new first name is a relative or a colleague.
        """
        given, surname = (
            _levels(self.givens, self.given[a], self.given[b]),
            _levels(self.surnames, self.surname[a], self.surname[b]),
        )
        # A name that only ever comes along with the other is a companion's, such as a child's with an English name.
        is_adopted = (self.surname[a] == self.surname[b]) & self._is_adopted(a, b) & (together < 1)
        is_other, in_one_edition = (given == DIFFERENT) & ~is_adopted, together > 0
        is_other |= (surname == DIFFERENT) & (np.isin(given, (0, INITIAL)) | in_one_edition)
        is_other |= in_one_edition & self.givens.are_lookalikes(self.given[a], self.given[b])
        is_other |= (self.suffix[a] != self.suffix[b]) & (self.suffix[a] >= 0) & (self.suffix[b] >= 0)
        return is_other & ~self._is_login(a, b) & ~self._is_login(b, a)

    def spell(self, rows: Array) -> Array:
        """Whether each row's mailbox is made from its own name, as ann.lee, alee or ann are."""
        given, surname, letters = self.texts(self.given[rows]), self.texts(self.surname[rows]), self.letters(rows)
        initial = pc.utf8_slice_codeunits(given, 0, 1)
        forms = [(given, surname), (surname, given), (initial, surname), (surname, initial), (given, "")]
        forms.append((given, pc.utf8_slice_codeunits(surname, 0, 1)))
        spelt = [pc.equal(letters, pc.binary_join_element_wise(*form, "")) for form in forms]
        is_spelt = np.any([form.to_numpy(zero_copy_only=False) for form in spelt], axis=0)
        return is_spelt & self.is_whole[rows] & (self.mailbox[rows] >= 0)

    def leave_trace(self, rows: Array, texts: pa.Array) -> Array:
        """Whether the start of some part of each row's name is in its text."""
        found = np.zeros(len(rows), dtype=bool)
        for names in self.given[rows], self.surname[rows]:
            named = np.flatnonzero(names >= 0)
            double, part = self.givens.spellings.parts.gather(names[named])
            which, names = np.append(named, named[double]), np.append(names[named], part)
            is_in = contains(texts.take(which), pc.utf8_slice_codeunits(self.texts(names), 0, _TRACE))
            found[which[is_in & ~self.givens.spellings.is_initial[names]]] = True
        return found

    def texts(self, names: Array) -> pa.Array:
        return self.givens.spellings.texts.of(names)

    def letters(self, rows: Array) -> pa.Array:
        """Each row's mailbox, spelt as names are."""
        return as_spelt(self.mailboxes.of(self.mailbox[rows]))

    def _is_login(self, rows: Array, others: Array) -> Array:
        """Whether a row gives one word that is made from the other's whole name, or from their mailbox."""
        result = ~self.is_whole[rows] & self.is_whole[others]
        rows, others = rows[result], others[result]
        word = np.maximum(self.given[rows], self.surname[rows])
        is_made_up = self.leave_trace(others, self.texts(word)) | self.leave_trace(rows, self.letters(rows))
        # Daniela is not made from Daniel, so a real first name has to be there in full.
        result[result] = np.where(
            self.givens.is_ordinary[word], contains(self.letters(rows), self.texts(word)), is_made_up
        )
        return result

    def _is_adopted(self, a: Array, b: Array) -> Array:
        """Many Chinese also go by a Western first name, which has nothing in common with their own."""
        spellings, both = self.givens.spellings, np.array([self.given[a], self.given[b]])
        is_english = at((spellings.is_listed | self.givens.is_ordinary) & ~spellings.is_pinyin, both, False).any(axis=0)
        is_chinese = at(spellings.is_pinyin & ~spellings.is_listed, both, False).any(axis=0)
        return is_english & is_chinese & at(spellings.is_one_syllable, self.surname[a], False)


def _levels(names: Names, a: Array, b: Array) -> Array:
    both = (a >= 0) & (b >= 0)
    levels = np.zeros(len(a), dtype=np.int8)
    levels[both] = names.judge(a[both], b[both]).levels
    return levels
