"""The forms in which an erased person's name is hashed, and those in which a row's name is looked up.

Hashes cannot be made again, so these rules must never change, and they use no list that another part may extend.
They are at least as coarse as the linker's: a row is looked up under every choice of its words, so that an honorific,
a credential or a bracket makes no difference, whether or not it is known for one.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

Words = tuple[str, ...]

_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"} | dict.fromkeys("'’‘ʼ`´")
)
_UMLAUT = re.compile("(?<=[aou])e+")
_TITLES = re.compile("dr|prof|mr|mrs|ms|mx|miss|sir|herr|frau|mme|dipl|ing|phd|mba|msc|bsc|md|jr|sr")
_MOST_WORDS = 8  # each doubles the look-ups
_LAST_ALPHABET = "\u052f"  # in the scripts that follow Latin, Greek and Cyrillic, one character can be a whole name


def kept_forms(name: str) -> set[str]:
    """What to hash of an erased person's name."""
    words = _words(name)
    bare = tuple(word for word in words if not _TITLES.fullmatch(word)) or words
    spelt = tuple(word for word in bare if not _is_initial(word))
    core = spelt if len(spelt) > 1 else bare  # middle initials come and go
    forms = {f"whole {_letters(words)}"}
    if core:
        forms |= {f"part {_letters(core)}", *(f"short {_letters(each)}" for each in _shortened(core))}
    return forms


@lru_cache(maxsize=4096)
def sought_forms(name: str, allows_slips: bool) -> frozenset[str]:
    """What to look up for a row's name. With `allows_slips`, one word need only start with the right letter."""
    words = _words(name)
    forms = {f"whole {_letters(words)}"}
    has_only_initial = sum(not (_is_initial(word) or _TITLES.fullmatch(word)) for word in words) < 2
    words = tuple(sorted(words, key=lambda word: bool(_TITLES.fullmatch(word))))[:_MOST_WORDS]
    for chosen in (each for size in range(len(words)) for each in combinations(words, size + 1)):
        forms.add(f"part {_letters(chosen)}")
        if any(map(_is_initial, chosen)) and (has_only_initial or len(chosen) == len(words)):
            forms.add(f"short {_letters(chosen)}")  # J. Weiss, for Jörg Weiß
        for short in _shortened(chosen):
            forms.add(f"part {_letters(short)}")  # Jörg Weiß, for J. Weiss
            if allows_slips:
                forms.add(f"short {_letters(short)}")
    return frozenset(forms)


def _words(name: str) -> Words:
    split = unicodedata.normalize("NFKD", name.translate(_LETTERS).casefold())
    bare = "".join(letter for letter in split if not unicodedata.category(letter).startswith("M"))
    return tuple(re.findall(r"[^\W_]+", bare.casefold().translate(_LETTERS)))


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word <= _LAST_ALPHABET


def _shortened(words: Words) -> Iterator[Words]:
    """The name with one word cut to its initial, in each way that leaves another word whole."""
    spelt = [place for place, word in enumerate(words) if not _is_initial(word)]
    for place in spelt if len(spelt) > 1 else ():
        if _is_initial(words[place][0]):
            yield (*words[:place], words[place][0], *words[place + 1 :])


def _letters(words: Words) -> str:
    """In alphabetical order, so that neither the order of the words nor where they are divided matters."""
    return "".join(sorted("".join(_UMLAUT.sub("", word) for word in words)))
