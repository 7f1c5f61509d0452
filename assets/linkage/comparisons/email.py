"""A person's own email addresses. Work addresses and webmail are weighed apart, as only webmail outlasts a job."""

from functools import partial

import numpy as np
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.comparisons.comparison import Comparison, Level, differs, same
from badgelink.assets.linkage.comparisons.employer import WORKPLACES, Workplaces
from badgelink.assets.linkage.comparisons.name import GIVEN, SURNAME
from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict
from badgelink.assets.linkage.comparisons.plain import DIFFERENT, SAME, TYPO
from badgelink.assets.linkage.profile import names
from badgelink.assets.linkage.profile.records import Records

_SMALLEST_CROWD = 20_000  # addresses and numbers are rare even in a small file
_LENT_UNSEEN = 0.02  # the share of private addresses that a second person uses without the profile noticing


def one_in_all(records: Records) -> np.float32:
    """The frequency of an address or number that only one person has."""
    return np.float32(0.5 / max(records.names["surname"].frequencies.total, _SMALLEST_CROWD))


def _judge(column: str, pairs: Pairs, workplaces: Workplaces, given: Verdict, surname: Verdict) -> Verdict:
    records, mailboxes = pairs.records, pairs.records.texts["mailbox"]
    pair, a, b = pairs.values(column)
    level = np.where(a == b, SAME, DIFFERENT)
    unequal = np.flatnonzero(a != b)
    x, y = records.mailbox_of_email[a[unequal]], records.mailbox_of_email[b[unequal]]
    at_one_domain = records.domain_of_email[a[unequal]] == records.domain_of_email[b[unequal]]
    # A mailbox is spelt from the name, so jon@ and jan@ are a typo only where the names themselves are the same.
    are_named_alike = np.maximum(given.levels, surname.levels)[pair[unequal]] == names.SAME
    near = np.flatnonzero(at_one_domain & are_named_alike)
    near = near[mailboxes.distance(x[near], y[near], 1) == 1]
    level[unequal[near[mailboxes.letters_differ(x[near], y[near])]]] = TYPO
    # The profile vets an address by the names that use it. An outside row with no name adds none that it has not seen.
    has_no_new_name = pairs.are_registrations | ((given.levels == 0) & (surname.levels == 0))
    is_vetted = (a == b) & has_no_new_name[pair] & (column == "webmail")
    verdict = pairs.strongest(pair, level, one_in_all(records) * np.where(is_vetted, _LENT_UNSEEN, 1))
    # The same mailbox at another of an employer's domains says nothing: a rebrand, or a namesake.
    is_rebranded = (x == y) & workplaces.are_colleagues[pair[unequal]] & (column == "work_email")
    silent = pair[unequal[is_rebranded]]
    verdict.levels[silent[verdict.levels[silent] == DIFFERENT]] = 0
    # paul@ passes from one Paul to the next, so it cannot show that a new surname is a marriage.
    renamed = np.flatnonzero((a == b) & (surname.levels[pair] == names.DIFFERENT))
    first_names = pairs.groups.pools["given"].first[pairs.left[pair[renamed]]]
    verdict.levels[pair[renamed[_are_first_names(records, a[renamed], first_names)]]] = 0
    return verdict


def _are_first_names(records: Records, emails: Array, first_names: Array) -> Array:
    mailboxes = records.texts["mailbox"].texts.take(records.mailbox_of_email[emails])
    spelt = records.names["given"].spellings.texts.texts.take(np.maximum(first_names, 0))
    return pc.equal(mailboxes, spelt).to_numpy(zero_copy_only=False) & (first_names >= 0)


def _email(column: str, field: str, m: float) -> Comparison:
    return Comparison(
        name=column,
        field=field,
        column=column,
        levels=(same(m, 1e-5), Level("a typo apart", 0.02, 1e-6, rate=0.1), differs(0.98 - m)),
        judge=partial(_judge, column),
        needs=(WORKPLACES, GIVEN, SURNAME),
    )


WORK_EMAIL = _email("work_email", "work email", m=0.9)
WEBMAIL = _email("webmail", "webmail", m=0.8)
