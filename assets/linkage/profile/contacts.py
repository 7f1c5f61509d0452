"""Whose address or number it is. One that several people use is evidence of a workplace, not of a person."""

import numpy as np
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array, at, best_of, combine, firsts
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary
from badgelink.assets.linkage.profile.name_lists import ordinary_names
from badgelink.assets.linkage.profile.named_rows import NamedRows

# Sharing is learnt from the data. This list only covers the inbox that one person happened to use so far.
ROLE_MAILBOXES = (
    "^(info|sales|office|admin|events?|contacts?|mail|hello|enquiries|reception|marketing|purchasing|accounts|export"
    "|kontakt|einkauf|vertrieb|buero|accueil|achats|commercial|contacto|compras|ventas|acquisti|ufficio|inkoop|verkoop)$"
)
_TWO_WORDS = r"^([a-z]{3,})[._]([a-z]{3,})[0-9]*$"
_SURE_ODDS = 6  # as for a merge at the default cut-off
_MOST_INITIALS = 3  # letters of a mailbox such as jps2, or a staff number, which may well be a namesake's
_FULLER = 1 << 24  # a fuller name outranks any number of uses


def is_shared(named: NamedRows, contacts: Array, editions: Array, rows: Array) -> Array:
    """For each contact, whether somebody uses it in these rows who is clearly not its usual user."""
    count = int(contacts.max(initial=0)) + 1
    rows = rows[(contacts[rows] >= 0) & ((named.given[rows] >= 0) | (named.surname[rows] >= 0))]
    words_per_whole = (~named.is_whole[rows]).sum() / max(named.is_whole[rows].sum(), 1)
    rows = rows[np.bincount(contacts[rows], minlength=count)[contacts[rows]] > 1]
    uses = combine(contacts[rows], named.given[rows], named.surname[rows], named.suffix[rows])
    users = rows[firsts(uses)]
    is_spelt_out = ~at(named.givens.spellings.is_initial, named.given[users], True)
    fullness = 4 * named.is_whole[users] + 2 * is_spelt_out + (named.suffix[users] >= 0)
    usual = best_of(contacts[users], np.bincount(uses) + fullness * _FULLER, count)[contacts[users]]
    others = np.flatnonzero(usual != np.arange(len(users)))
    attended = Pool.of(uses, editions[rows], len(users))
    together = np.bincount(attended.shared(others, usual[others])[0], minlength=len(others)) / attended.sizes[others]
    a, b = users[others], users[usual[others]]
    is_other, are_whole = named.are_two_people(a, b, together), named.is_whole[a] & named.is_whole[b]
    # Whoever books for others mostly types their whole names. So if the strangers on this portfolio's contacts are
    # nearly all single words, they are no strangers but the owners' own logins and pet names.
    if (is_other & ~are_whole).sum() >= _SURE_ODDS * (((is_other & are_whole).sum() + 1) * words_per_whole + 1):
        is_other &= are_whole
    shared = np.zeros(count, dtype=bool)
    shared[contacts[a[is_other]]] = True
    return shared


def own_emails(named: NamedRows, email: Array, work_domain: Array, editions: Array) -> Array:
    """Whether each row's address is its own. An assistant who books for a team still owns the one that spells them."""
    shared = at(is_shared(named, email, editions, np.arange(len(email))), email, False)
    rows = np.flatnonzero(shared)
    is_spelt = named.spell(rows)
    # "ann" or "annlee" beside them is the owner too, or else `is_shared` finds that nobody is.
    is_short = ~named.is_whole[rows] & named.leave_trace(rows, named.letters(rows))
    owners = rows[is_spelt | is_short]
    own = (email >= 0) & ~shared & ~_is_borrowed(named, email, work_domain)
    own[owners] = ~is_shared(named, email, editions, owners)[email[owners]]
    # A row with no name is not the owner's if the address is also used by a name that does not own it.
    is_nameless = (named.given < 0) & (named.surname < 0)
    own[is_nameless] &= ~np.isin(email[is_nameless], email[~own & ~is_nameless])
    return own & ~at(named.mailboxes.matching(ROLE_MAILBOXES), named.mailbox, False)


def _is_borrowed(named: NamedRows, email: Array, work_domain: Array) -> Array:
    """Rows whose address is somebody else's, though that somebody never registered with it.

    The mailbox shows no trace of the row's name. It spells another name, or the row's name has a mailbox of its own
    at the same employer's domain.
    """
    rows = np.flatnonzero(named.is_whole & (email >= 0))
    use = combine(email[rows], named.given[rows], named.surname[rows])
    users = rows[firsts(use)]
    post = combine(named.given[users], named.surname[users], named.suffix[users], work_domain[users])
    several = np.flatnonzero((np.bincount(post)[post] > 1) & (work_domain[users] >= 0))
    has_another = np.isin(post, post[several[named.spell(users[several])]])
    doubtful = np.flatnonzero(has_another | _spell_a_name(named)[named.mailbox[users]])
    some = users[doubtful]
    is_latin = pc.string_is_ascii(named.texts(named.surname[some])).to_numpy(zero_copy_only=False)
    may_be_initials = Vocabulary(named.letters(some)).lengths <= _MOST_INITIALS
    is_borrowed = np.zeros(len(users), dtype=bool)
    is_borrowed[doubtful] = is_latin & ~named.leave_trace(some, named.letters(some)) & ~may_be_initials
    # One person's nickname, typo or maiden name leaves no trace either, but then another of their rows does.
    is_borrowed &= ~np.isin(email[users], email[users[~is_borrowed]])
    result = np.zeros(len(email), dtype=bool)
    result[rows] = is_borrowed[use]
    return result


def _spell_a_name(named: NamedRows) -> Array:
    """For each mailbox, whether it is an ordinary first name and an ordinary surname, as lorna.pike is."""
    result = named.mailboxes.matching(_TWO_WORDS)
    two = Vocabulary(named.mailboxes.texts.filter(result))
    first, last = (pc.replace_substring_regex(two.texts, _TWO_WORDS, word) for word in (r"\1", r"\2"))
    is_name = pc.and_(pc.is_in(first, value_set=ordinary_names(True)), pc.is_in(last, value_set=ordinary_names(False)))
    result[result] = is_name.to_numpy(zero_copy_only=False)
    return result
