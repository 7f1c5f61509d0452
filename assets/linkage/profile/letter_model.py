"""How likely a spelling is to be somebody's name, judging by the other names in the portfolio.

Most names occur once, so counts cannot tell Haochao from Jordna. Their letters can: the first is made of pieces that
many other names have, and the second of pieces that none has.
"""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, spread
from badgelink.assets.linkage.arrays.vocabulary import Vocabulary

_CONTEXT = 3  # letters before the next one: about a syllable
_LETTER_BITS = 5  # tell a to z apart, and leave 0 for the start and end of a name
_BACKING_OFF = 5  # a context needs this many sightings before it outweighs the shorter one within it


def spelling_chances(texts: Vocabulary, is_name: Array) -> Array:
    """For each text, the chance that a new name is spelt just so. It is learnt from the `is_name` texts but itself."""
    letters, starts = texts.letters()
    text, place = spread(np.zeros(len(texts), dtype=np.int64), texts.lengths + 1)
    symbols = np.zeros(len(text), dtype=np.int32)
    inside = place < texts.lengths[text]
    symbols[inside] = np.maximum(letters[(starts[text] + place)[inside]] & (2**_LETTER_BITS - 1), 1)
    own = is_name[text].astype(np.float32)
    chances, context = np.full(len(text), 2.0**-_LETTER_BITS), np.zeros(len(text), dtype=np.int32)
    for back in range(1, _CONTEXT + 2):
        run = context << _LETTER_BITS | symbols
        seen, followed = (np.bincount(codes, own)[codes] - own for codes in (context, run))
        chances = (followed + _BACKING_OFF * chances) / (seen + _BACKING_OFF)
        context = context << _LETTER_BITS | np.where(place >= back, np.roll(symbols, back), 0)
    return np.exp(np.bincount(text, np.log(chances), len(texts))).astype(np.float32)
