"""The vectorised building blocks, against plain Python."""

from itertools import combinations, product

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from badgelink.assets.linkage.arrays.codes import combine
from badgelink.assets.linkage.arrays.keys import KeyIndex
from badgelink.assets.linkage.arrays.pools import Pool
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary
from badgelink.assets.linkage.model.sampling import pairs_sharing

codes = st.integers(-1, 5)
words = st.lists(st.text("abcé伟", min_size=1, max_size=6), unique=True, max_size=10)


def columns(rows, width):
    return np.array(rows, dtype=np.int32).reshape(-1, width).T


@given(st.lists(st.tuples(codes, codes, st.sampled_from([-1, 0, 70_000]))))
def test_combinations_are_numbered_as_they_first_appear(rows):
    numbers = {}
    assert combine(*columns(rows, 3)).tolist() == [numbers.setdefault(row, len(numbers)) for row in rows]


@given(st.lists(st.tuples(st.integers(0, 3), codes)))
def test_pools_cross_as_sets_do_and_keep_each_pair_together(entries):
    sets = [{value for owner, value in entries if owner == each and value >= 0} for each in range(4)]
    left, right = columns(list(product(range(4), repeat=2)), 2)
    pair, a, b = Pool.of(*columns(entries, 2), 4).cross(left, right)
    expected = [(n, *values) for n in range(16) for values in product(sets[left[n]], sets[right[n]])]
    assert sorted(zip(pair, a, b, strict=True)) == sorted(expected)
    assert np.count_nonzero(np.diff(pair)) == max(len(set(pair)) - 1, 0)


@given(words)
def test_neighbours_are_the_texts_one_keystroke_apart(texts):
    found = {(texts[a], texts[b]) for a, b in zip(*Vocabulary(pa.array(texts, pa.string())).neighbours(), strict=True)}
    assert found == {(a, b) for a, b in product(texts, repeat=2) if OSA.distance(a, b) == 1}


@given(words)
def test_the_quick_filters_change_no_answer(texts):
    vocabulary, pairs = Vocabulary(pa.array(texts, pa.string())), list(product(texts, repeat=2))
    a, b = columns(list(product(range(len(texts)), repeat=2)), 2)
    assert vocabulary.distance(a, b, 2).tolist() == [min(OSA.distance(*pair), 3) for pair in pairs]
    assert vocabulary.is_start(a, b).tolist() == [x.startswith(y) or y.startswith(x) for x, y in pairs]


@given(st.lists(codes, max_size=25))
def test_a_full_draw_gives_every_pair_that_shares_a_key_once(keys):
    drawn = zip(*pairs_sharing(np.array(keys, dtype=np.int32), np.arange(len(keys)), 1000), strict=True)
    assert sorted(drawn) == [(a, b) for a, b in combinations(range(len(keys)), 2) if keys[a] == keys[b] >= 0]


# Multiples of a power of two all want the same slot.
KEYS = st.integers(-20, 20) | st.integers(0, 20).map(lambda n: n << 40)


@given(st.lists(KEYS, unique=True), st.lists(KEYS))
def test_the_index_finds_the_row_of_every_key_and_no_other(keys, wanted):
    found = KeyIndex(np.array(keys, dtype=np.int64)).find(np.array(wanted, dtype=np.int64))
    assert found.tolist() == [keys.index(key) if key in keys else -1 for key in wanted]
