"""Simulated people: their names, their own addresses and numbers, and their habits when they fill in a form."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.mixes import YEARS, Mix
from badgelink.app.simulator.text import digits, each_distinct, initial, join, slug, tie_breaker, where
from badgelink.app.simulator.vocabulary import Vocabulary

FEMININE_ENDINGS = {"ski$": "ska", "cki$": "cka", "ов$": "ова", "ев$": "ева"}


@dataclass(frozen=True)
class People:
    """One item for each person."""

    country: np.ndarray
    family: np.ndarray  # the relative whose surname, first employer and sometimes inbox they share; else themselves
    given: pa.Array
    nickname: pa.Array  # the given name, for those who use no other
    middle: pa.Array
    surname: pa.Array
    second_surname: pa.Array  # missing for most
    generation: pa.Array  # "Sr" and "Jr" for a father and son of one name; missing for most
    married_surname: pa.Array
    wedding_year: np.ndarray
    webmail: pa.Array
    webmail_rate: np.ndarray
    mobile: np.ndarray
    street: np.ndarray
    habit: np.ndarray  # the luck behind choices that they mostly make the same way

    def surname_in(self, person: np.ndarray, year: int) -> pa.Array:
        return where(year >= self.wedding_year[person], self.married_surname.take(person), self.surname.take(person))


def mailboxes(given: pa.Array, surname: pa.Array, style: np.ndarray) -> pa.Array:
    first, last = slug(given), slug(surname)
    styles = join(first, ".", last), join(initial(first), last), first, join(initial(first), ".", last), last
    return pc.choose(style, *styles)


def feminine(surname: pa.Array) -> pa.Array:
    for ending, replacement in FEMININE_ENDINGS.items():
        surname = pc.replace_substring_regex(surname, ending, replacement)
    return surname


def make_people(dice: Dice, mix: Mix, words: Vocabulary) -> People:
    themselves = np.arange(dice.size)
    # Odd-numbered people may be related to the person before, so that no family chains on.
    family = themselves - (dice.chance(2 * mix.relative) & (themselves % 2 == 1))
    is_relative = family != themselves
    shares = list(mix.countries.values())
    country = dice.weighted(shares)[family]
    origin = np.where(dice.chance(mix.foreign_name), dice.below(len(shares)), country)[family]
    has_relative = np.isin(family, family[is_relative])
    # Daniel's sister Daniela is the hardest relative to tell from a typo.
    is_lookalike = has_relative & dice.chance(0.12)[family]
    is_woman = np.where(is_lookalike, is_relative, dice.chance(0.42))
    his_and_hers = pc.split_pattern(dice.word(words.lookalikes, origin).take(family), ":")
    lookalike = where(is_woman, pc.list_element(his_and_hers, 1), pc.list_element(his_and_hers, 0))
    given = where(is_lookalike, lookalike, dice.word(words.given_names, 2 * origin + is_woman))
    is_son = is_relative & ~is_woman & ~is_woman[family] & dice.aside().chance(0.2)
    given = where(is_son, given.take(family), given)

    def inflected(surnames: pa.Array) -> pa.Array:
        return where(is_woman, feminine(surnames), surnames)

    surname = inflected(dice.word(words.surnames, origin).take(family))
    spouse = inflected(dice.word(words.surnames, origin))
    double_rate = np.array([culture["double_surname"] for culture in words.cultures])[origin]

    middle_rate = np.array([culture.get("middle_name", 0.25) for culture in words.cultures])[origin]

    mailbox = mailboxes(given, surname, dice.weighted([55, 25, 0, 20, 0]))
    mailbox = dice.vary(mailbox, (0.4, join(mailbox, digits(60 + dice.below(40)))))
    provider = dice.word(words.local("webmail"), country)
    suffix = tie_breaker(join(mailbox, "@", provider))
    webmail = join(
        dice.vary(join(mailbox, "_", suffix), (pc.equal(suffix, "").to_numpy(False), mailbox)), "@", provider
    )
    return People(
        country=country,
        family=family,
        given=given,
        nickname=dice.vary(given, (mix.nickname, each_distinct(given, lambda name: words.nicknames.get(name, name)))),
        middle=dice.vary(None, (middle_rate, dice.word(words.given_names, 2 * origin + is_woman))),
        surname=surname,
        second_surname=dice.vary(None, (double_rate, inflected(dice.word(words.surnames, origin)))),
        generation=where(is_son, "Jr", where(np.isin(themselves, family[is_son]), "Sr", None)),
        married_surname=dice.vary(spouse, (0.35, join(surname, "-", spouse))),
        wedding_year=np.where(is_woman & dice.chance(0.04), dice.rng.choice(YEARS[1:], dice.size), YEARS[-1] + 1),
        webmail=dice.vary(webmail, (0.4, webmail.take(family))),
        webmail_rate=np.where(dice.chance(mix.webmail)[family], 0.75, 0.05),
        mobile=dice.below(10**8),
        street=dice.below(10**6),
        habit=dice.luck(),
    )
