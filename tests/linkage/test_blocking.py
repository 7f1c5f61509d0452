"""Blocking at the largest portfolio that is allowed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.blocking.blocks import MOST_MEMBERS, Rule, block, block_across
from badgelink.assets.linking import refuse_too_many

LAST = MOST_MEMBERS - 1
MEMBERS = np.array([0, 2**25, 2**27, LAST - 1, LAST], dtype=np.int32)
RULES = [Rule("email", ("email",), ())]


@pytest.fixture
def keys():
    emails = np.zeros(MOST_MEMBERS, dtype=np.int32)  # only the pages that are written take memory
    emails[MEMBERS] = [LAST, 7, 8, 7, LAST]
    return {"email": Pool.single(emails)}


def test_the_highest_rows_keep_their_numbers_in_pairs(keys):
    with ThreadPoolExecutor(1) as workers:
        found = block(keys, MEMBERS, RULES, workers)
    assert list(zip(found.left, found.right, strict=True)) == [(0, LAST), (2**25, LAST - 1)]


def test_so_does_a_scan_in_the_last_place(keys):
    found = block_across(keys, MEMBERS[-1:], MEMBERS[:-1], RULES)
    assert list(zip(found.left, found.right, strict=True)) == [(0, LAST)]


def test_one_row_more_is_refused():
    assert MOST_MEMBERS >= 200_000_000
    refuse_too_many(MOST_MEMBERS)
    with pytest.raises(BadgelinkError, match="Split it by show"):
        refuse_too_many(MOST_MEMBERS + 1)
