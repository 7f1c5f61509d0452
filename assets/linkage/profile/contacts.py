"""Whose address or number it is. One that several people use is evidence of a workplace, not of a person."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array, at, best_of, combine, distinct, firsts, pack, unpack
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary
from badgelink.assets.linkage.profile.names import DIFFERENT, INITIAL, Names
from badgelink.assets.linkage.profile.spellings import UMLAUT

# Sharing is learnt from the data. This list only covers the inbox that one person happened to use so far.
ROLE_MAILBOXES = (
    "^(info|sales|office|admin|events?|contacts?|mail|hello|enquiries|reception|marketing|purchasing|accounts|export"
    "|kontakt|einkauf|vertrieb|buero|accueil|achats|commercial|contacto|compras|ventas|acquisti|ufficio|inkoop|verkoop)$"
)


@dataclass(frozen=True)
class NamedRows:
    given: Array
    surname: Array
    givens: Names
    surnames: Names

    def is_shared(self, values: Array, rows: Array) -> Array:
        """For each value, whether it is used in these rows by someone who is clearly not its usual user."""
        count = int(values.max(initial=0)) + 1
        rows = rows[(values[rows] >= 0) & ((self.given[rows] >= 0) | (self.surname[rows] >= 0))]
        rows = rows[np.bincount(values[rows], minlength=count)[values[rows]] > 1]
        uses = combine(values[rows], self.given[rows], self.surname[rows])
        users = rows[firsts(uses)]
        is_full = ~at(self.givens.spellings.is_initial, self.given[users], True)
        usual = users[best_of(values[users], np.bincount(uses) + (is_full << 24), count)[values[users]]]
        users, usual = users[users != usual], usual[users != usual]
        given = _levels(self.givens, self.given[users], self.given[usual])
        surname = _levels(self.surnames, self.surname[users], self.surname[usual])
        # A new surname alone is a marriage. A new first name is a relative or a colleague.
        is_other = (given == DIFFERENT) | ((surname == DIFFERENT) & np.isin(given, (0, INITIAL)))
        shared = np.zeros(count, dtype=bool)
        shared[values[users[is_other]]] = True
        return shared

    def spell(self, rows: Array, mailbox: Array, mailboxes: Vocabulary) -> Array:
        """Whether each row's mailbox is made from its own name, as ann.lee, alee or ann are."""
        result = np.zeros(len(rows), dtype=bool)
        whole = (self.given[rows] >= 0) & (self.surname[rows] >= 0) & (mailbox[rows] >= 0)
        rows = rows[whole]
        given, surname = (
            self._texts(self.given[rows]),
            self._texts(self.surname[rows]),
        )
        letters = pc.replace_substring_regex(mailboxes.texts.take(mailbox[rows]), f"[0-9._+-]|{UMLAUT}", r"\1\2")
        initial = pc.utf8_slice_codeunits(given, 0, 1)
        forms = [(given, surname), (surname, given), (initial, surname), (surname, initial), (given, "")]
        forms.append((given, pc.utf8_slice_codeunits(surname, 0, 1)))
        spelt = [pc.equal(letters, pc.binary_join_element_wise(*form, "")) for form in forms]
        result[whole] = np.any([form.to_numpy(zero_copy_only=False) for form in spelt], axis=0)
        return result

    def own_emails(self, email: Array, mailbox: Array, mailboxes: Vocabulary, registrations: int) -> Array:
        """An assistant who books for a team shares an address, and it is still the assistant's own."""
        shared = at(self.is_shared(email, np.arange(registrations)), email, False)
        rows = np.flatnonzero(shared)
        named = rows[self.spell(rows, mailbox, mailboxes)]
        own = (email >= 0) & ~shared
        own[named] = ~self.is_shared(email, named[named < registrations])[email[named]]
        return own & ~at(mailboxes.matching(ROLE_MAILBOXES), mailbox, False)

    def is_placeholder(self, stand_ins: Array, mailbox: Array, mailboxes: Vocabulary) -> Array:
        """Names that stand in for someone, in languages that the staging models' word list does not cover.

        Such a name turns up at several employers, its first part goes with hardly any other surname, and no mailbox
        is made from it. One word typed twice needs less to give it away.
        """
        name, people = combine(self.given, self.surname), firsts(stand_ins)
        holders = np.bincount(name[people], minlength=len(name))[name]
        is_frequent = (holders >= 2) & (holders >= 0.7 * at(self.givens.frequencies.people, self.given, 0))
        rows = np.flatnonzero(is_frequent & (self.given >= 0) & (self.surname >= 0))
        given = self._texts(self.given[rows])
        is_doubled = pc.equal(given, self._texts(self.surname[rows])).to_numpy(zero_copy_only=False)
        latin = rows[pc.string_is_ascii(given).to_numpy(zero_copy_only=False) & (mailbox[rows] >= 0)]
        addresses, spelt = (
            np.bincount(unpack(distinct(pack(name[some], mailbox[some])))[0], minlength=len(name))[name[rows]]
            for some in (latin, latin[self.spell(latin, mailbox, mailboxes)])
        )
        result = np.zeros(len(name), dtype=bool)
        is_unspelt = spelt * 10 < np.maximum(addresses, 1)
        result[rows] = is_unspelt & np.where(is_doubled, (addresses >= 2) | (holders[rows] >= 4), addresses >= 6)
        return result

    def learn_nicknames(self, email: Array, registrations: int) -> Array:
        """Pairs of first names that keep turning up under one address and surname, as Pepe and José do.

        Relatives who share an inbox do that too, but pair their names by chance.
        """
        rows = np.flatnonzero(
            (email >= 0) & (self.surname >= 0) & ~at(self.givens.spellings.is_initial, self.given, True)
        )
        rows = rows[rows < registrations]
        holders = combine(email[rows], self.surname[rows])
        holder, given = unpack(distinct(pack(holders, self.given[rows])))
        second = np.flatnonzero((np.diff(holder, prepend=-1) == 0) & (np.bincount(holder)[holder] == 2))
        a, b = given[second - 1], given[second]
        unlike = self.givens.judge(a, b)[0] == DIFFERENT
        keys, times = np.unique(pack(a[unlike], b[unlike]), return_counts=True)
        people = self.givens.frequencies.people
        x, y = unpack(keys)
        by_chance = 2 * unlike.sum() * self.givens.frequencies.share[x] * self.givens.frequencies.share[y]
        return keys[(times >= 3) & (times >= 30 * by_chance) & (times * 50 >= np.minimum(people[x], people[y]))]

    def _texts(self, codes: Array) -> pa.Array:
        return self.givens.spellings.texts.texts.take(codes)


def _levels(names: Names, a: Array, b: Array) -> Array:
    both = (a >= 0) & (b >= 0)
    levels = np.zeros(len(a), dtype=np.int8)
    levels[both] = names.judge(a[both], b[both])[0]
    return levels
