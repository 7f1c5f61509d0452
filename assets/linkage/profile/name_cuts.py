"""Where the first name ends and the surname begins, when the row itself does not show it.

"annelee" has no cut, and "Gong Yong Sheng" was cut before its last word. The portfolio's other names say better.
And "Anne" alone is Anne Lee, if her address is anne.lee@ or alee@.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import (
    MISSING,
    Array,
    at,
    best_of,
    combine,
    distinct,
    find,
    firsts,
    pack,
    unpack,
)
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary
from badgelink.assets.linkage.profile.spellings import Spellings, as_spelt

_SHORTEST_PART, _LONGEST_PART = 2, 14  # letters before a cut. Few names are longer, and each length costs a pass
_REGISTERED, _PLAINLY_TYPED = 1 << 28, 1 << 29  # ranks above any count of names


def whole_names(given: Array, surname: Array) -> Array:
    """Each (first name, surname) that some row has, packed and sorted."""
    is_whole = (given >= 0) & (surname >= 0)
    return distinct(pack(given[is_whole], surname[is_whole]))


def recut(
    given: Array,
    surname: Array,
    mailbox: Array,
    spellings: Spellings,
    mailboxes: Vocabulary,
    names: Array,
) -> tuple[Array, Array]:
    """The two columns, with each one-word or many-word name read as the registered `whole_names` suggest.

    Many words take the reading of a registered name with the same letters, either way round. One word that is no
    name in itself may also be cut into any first name and any surname that are in use.
    """
    as_given, as_surname = (np.bincount(part, minlength=len(spellings)) for part in unpack(names))
    is_name = (as_given + as_surname > 0) | spellings.are_ordinary(True) | spellings.are_ordinary(False)
    is_double = spellings.parts.sizes > 0
    is_one_word = (given < 0) != (surname < 0)
    is_open = at(is_double, given, False) | at(is_double, surname, False)
    rows = np.flatnonzero(np.where(is_one_word, ~at(is_name, np.maximum(given, surname), True), is_open))
    name = combine(given[rows], surname[rows])
    examples = rows[firsts(name)]

    which, new_given, new_surname = _readings(given[examples], surname[examples], spellings)
    is_registered = find(names, pack(new_given, new_surname)) >= 0
    in_use = np.minimum(as_given[new_given] * as_surname[new_surname], _REGISTERED - 1)
    is_plain = is_registered & ~is_double[new_given] & ~is_double[new_surname]
    merit = in_use + _REGISTERED * is_registered + _PLAINLY_TYPED * is_plain
    possible = np.flatnonzero(is_registered | (is_one_word[examples][which] & (in_use > 0)))
    possible = possible[np.argsort(new_given[possible], kind="stable")]  # so that names with one spelling tie alike
    best = at(possible, best_of(which[possible], merit[possible], len(examples)))[name]
    given, surname, rows = given.copy(), surname.copy(), rows[best >= 0]
    given[rows], surname[rows] = new_given[best[best >= 0]], new_surname[best[best >= 0]]
    rows = np.flatnonzero(((given < 0) != (surname < 0)) & (mailbox >= 0))
    word = np.maximum(given[rows], surname[rows])
    for reading in _completions(word, as_spelt(mailboxes.of(mailbox[rows])), spellings):
        fits = (find(names, pack(*reading)) >= 0) & (np.minimum(*reading) >= 0)
        given[rows[fits]], surname[rows[fits]] = (part[fits] for part in reading)
    return given, surname


def _completions(word: Array, mailboxes: pa.Array, spellings: Spellings) -> list[tuple[Array, Array]]:
    """The (first name, surname) that each mailbox would give beside a row's one word, the likeliest reading last."""
    pairs = list(zip(spellings.texts.of(word).to_pylist(), mailboxes.to_pylist(), strict=True))

    def rest(without: Callable[[str, str], str]) -> Array:
        texts = [left if (left := without(name, mailbox)) != mailbox else None for name, mailbox in pairs]
        codes = spellings.texts.codes_of(pa.array(texts, pa.string()))
        return np.where(at(spellings.texts.lengths, codes, 0) >= _SHORTEST_PART, codes, MISSING)

    after_initial = rest(lambda name, mailbox: mailbox.removeprefix(name[0]))
    before = rest(lambda name, mailbox: mailbox.removesuffix(name))
    after = rest(lambda name, mailbox: mailbox.removeprefix(name))
    return [(word, after_initial), (word, before), (after, word), (before, word), (word, after)]


def _readings(given: Array, surname: Array, spellings: Spellings) -> tuple[Array, Array, Array]:
    """Every way to cut these names' letters into two known spellings, as (which name, first name, surname)."""
    texts = spellings.texts
    first, last = texts.of(given), texts.of(surname)
    letters = pa.concat_arrays([pc.binary_join_element_wise(*parts, "") for parts in ((first, last), (last, first))])
    letters = pc.replace_substring_regex(letters, "[0-9]", "")
    cuts = range(_SHORTEST_PART, _LONGEST_PART + 1)
    heads = texts.codes_of(pa.concat_arrays([pc.utf8_slice_codeunits(letters, 0, cut) for cut in cuts]))
    known = [np.flatnonzero(some >= 0) for some in np.split(heads, len(cuts))]
    rests = [pc.utf8_slice_codeunits(letters.take(some), cut) for some, cut in zip(known, cuts, strict=True)]
    which, heads, tails = np.concatenate(known), heads[heads >= 0], texts.codes_of(pa.concat_arrays(rests))
    fits = at(texts.lengths, tails, 0) >= _SHORTEST_PART
    which, heads, tails = which[fits] % max(len(given), 1), heads[fits], tails[fits]
    return np.tile(which, 2), np.append(heads, tails), np.append(tails, heads)
