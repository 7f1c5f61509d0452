"""How each field is compared. A judge gives every pair a level, and the frequency of the value that it agrees on."""

import numpy as np
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import MISSING, Array, factorise, unordered, unpack
from badgelink.assets.linkage.comparisons.pairs import Judge, Pairs, Verdict
from badgelink.assets.linkage.profile import employers, names
from badgelink.assets.linkage.profile.records import Records

SAME, TYPO, DIFFERENT = 1, 2, 3
_RECENT_DAYS = 550  # long enough to span two yearly editions
_SWITCHBOARDS = 0.02  # how many colleagues a person is taken to have who share their seemingly personal number


def employer(pairs: Pairs) -> Verdict:
    known, pool = pairs.records.employers, pairs.groups.pools["employer"]
    pair, a, b = pairs.values("employer")
    level = np.where(a == b, employers.SAME, employers.DIFFERENT)
    verdict = pairs.strongest(pair, level, known.frequencies.share[a])
    pairs.workplace = np.full(len(pairs), MISSING, dtype=np.int32)
    pairs.workplace[pair[a == b]] = a[a == b]

    apart = np.flatnonzero(verdict.levels == employers.DIFFERENT)
    pair, a, b = pairs.groups.pools["company"].cross(pairs.left[apart], pairs.right[apart])
    by_name = pairs.strongest(apart[pair], *known.judge(a, b))
    verdict = _either(by_name.levels > 0, by_name, verdict)
    alike = np.flatnonzero(verdict.levels == employers.VARIANT)
    a, b = pool.first[pairs.left[alike]], pool.first[pairs.right[alike]]
    larger = np.where(known.frequencies.people[a] >= known.frequencies.people[b], a, b)
    pairs.workplace[alike] = larger
    verdict.frequencies[alike] = np.maximum(verdict.frequencies[alike], known.frequencies.share[larger])
    return verdict


def email(name: str) -> Judge:
    def judge(pairs: Pairs) -> Verdict:
        records, mailboxes = pairs.records, pairs.records.texts["mailbox"]
        pair, a, b = pairs.values(name)
        level = np.where(a == b, SAME, DIFFERENT)
        unequal = np.flatnonzero(a != b)
        x, y = records.mailbox_of_email[a[unequal]], records.mailbox_of_email[b[unequal]]
        at_one_domain = records.domain_of_email[a[unequal]] == records.domain_of_email[b[unequal]]
        # A mailbox is spelt from the name, so jon@ and jan@ are a typo only where the names themselves are the same.
        likeness = np.maximum(pairs.levels["given"], pairs.levels["surname"])[pair[unequal]]
        near = np.flatnonzero(at_one_domain & (likeness <= names.INITIAL))
        near = near[mailboxes.distance(x[near], y[near], 1) == 1]
        near = near[mailboxes.letters_differ(x[near], y[near])]
        level[unequal[near[likeness[near] == names.SAME]]] = TYPO
        verdict = pairs.strongest(pair, level, np.full(len(pair), _one_in_all(records)))
        # Nor does the same mailbox at another of an employer's domains say anything: a rebrand, or a namesake.
        silent = pair[
            np.append(unequal[near], unequal[(x == y) & (pairs.workplace[pair[unequal]] >= 0) & (name == "work_email")])
        ]
        verdict.levels[silent[verdict.levels[silent] == DIFFERENT]] = 0
        # paul@ passes from one Paul to the next, so it cannot show that a new surname is a marriage.
        renamed = np.flatnonzero((a == b) & (pairs.levels["surname"][pair] == names.DIFFERENT))
        first_names = pairs.groups.pools["given"].first[pairs.left[pair[renamed]]]
        verdict.levels[pair[renamed[_are_first_names(records, a[renamed], first_names)]]] = 0
        return verdict

    return judge


def phone(pairs: Pairs) -> Verdict:
    pair, a, b = pairs.values("phone")
    level = np.where(a == b, SAME, DIFFERENT)
    unequal = np.flatnonzero(a != b)
    level[unequal[pairs.records.texts["phone"].distance(a[unequal], b[unequal], 1) == 1]] = TYPO
    # Among colleagues, a number that only these two have used may still be the switchboard.
    frequency = np.maximum(_one_in_all(pairs.records), _SWITCHBOARDS / pairs.staff(pair))
    return pairs.strongest(pair, level, frequency, DIFFERENT)


def title(pairs: Pairs) -> Verdict:
    by_title = exact("title")(pairs)
    pair, a, b = pairs.values("function")
    texts = pairs.records.texts["function"]
    level = np.full(len(pair), 2, dtype=np.int8)
    which, keys = factorise(unordered(a[a != b], b[a != b]))
    x, y = unpack(keys)
    related = texts.distance(x, y, 2) * 4 <= np.minimum(np.minimum(texts.lengths[x], texts.lengths[y]), 8)
    related[texts.words[0].shared(x, y)[0]] = True
    level[a != b] = np.where(related, 3, 4)[which]
    by_function = pairs.strongest(pair, level, pairs.frequency("function", pair, a, a == b), different=4)
    return _either(by_title.levels == SAME, by_title._replace(tries=by_function.tries), by_function)


def exact(name: str) -> Judge:
    def judge(pairs: Pairs) -> Verdict:
        pair, a, b = pairs.values(name)
        return pairs.strongest(pair, 1 + (a != b), pairs.frequency(name, pair, a, a == b), different=2)

    return judge


def spelt(name: str, by_district: bool = False) -> Judge:
    def judge(pairs: Pairs) -> Verdict:
        texts = pairs.records.texts[name]
        pair, a, b = pairs.values(name)
        level = np.full(len(pair), SAME, dtype=np.int8)
        which, keys = factorise(unordered(a[a != b], b[a != b]))
        x, y = unpack(keys)
        shorter = np.minimum(texts.lengths[x], texts.lengths[y])
        close = texts.distance(x, y, 2) <= (shorter >= 4).astype(np.int8) + (shorter >= 11)
        if by_district:
            close |= texts.districts[x] == texts.districts[y]
        level[a != b] = np.where(close, TYPO, DIFFERENT)[which]
        return pairs.strongest(pair, level, pairs.frequency(name, pair, a, a == b), DIFFERENT)

    return judge


def timing(pairs: Pairs) -> Verdict:
    """One employer after another suggests a job change; two at once suggests namesakes. Colleagues overlap anyway."""
    starts, ends = pairs.groups.span_starts, pairs.groups.span_ends
    strangers = np.flatnonzero(pairs.workplace < 0)
    left, right = pairs.left[strangers], pairs.right[strangers]
    pair, a, b = pairs.groups.pools["span"].cross(left, right)
    gap = np.maximum(starts[a], starts[b]) - np.minimum(ends[a], ends[b])
    overlap = (starts[a] < ends[b]) & (starts[b] < ends[a])
    verdict = pairs.strongest(strangers[pair], np.where(overlap, 2, np.where(gap <= _RECENT_DAYS, 3, 4)))
    verdict.levels[strangers[pairs.groups.pools["edition"].shared(left, right)[0]]] = 1
    return verdict


def shows(pairs: Pairs) -> Verdict:
    """One edition in common is one show in common, and timing has counted it."""
    open_pairs = np.flatnonzero(pairs.levels["timing"] > 1)
    pair, a, b = pairs.groups.pools["show"].cross(pairs.left[open_pairs], pairs.right[open_pairs])
    return pairs.strongest(open_pairs[pair], 1 + (a != b))


def badge(pairs: Pairs) -> Verdict:
    """A badge number means something only within its edition, so a person's other badges are left out."""
    pair, a, b = pairs.values("badge")
    badges = pairs.records.badges
    # Under another first name the badge was lent or its number reused, and it says nothing of who wore it.
    here = (badges.editions[a] == badges.editions[b]) & (pairs.levels["given"][pair] != names.DIFFERENT)
    pair, a, b = pair[here], a[here], b[here]
    may_be_lent = pairs.levels["surname"][pair] == names.DIFFERENT
    frequency = np.maximum(badges.shares[a], may_be_lent / pairs.staff(pair))
    return pairs.strongest(pair, 1 + (a != b), frequency)


def _either(first_holds: Array, first: Verdict, second: Verdict) -> Verdict:
    return Verdict(*(np.where(first_holds, a, b) for a, b in zip(first, second, strict=True)))


def _are_first_names(records: Records, emails: Array, first_names: Array) -> Array:
    mailboxes = records.texts["mailbox"].texts.take(records.mailbox_of_email[emails])
    spelt = records.names["given"].spellings.texts.texts.take(np.maximum(first_names, 0))
    return pc.equal(mailboxes, spelt).to_numpy(zero_copy_only=False) & (first_names >= 0)


def _one_in_all(records: Records) -> np.float32:
    """The frequency of something that only one person has. Addresses and numbers are rare even in a small file."""
    return np.float32(0.5 / max(records.names["surname"].frequencies.total, 20_000))
