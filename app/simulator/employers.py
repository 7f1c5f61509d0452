"""Simulated employers: a few large and many small, some named after a family, some renamed along the way."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.app.simulator.chance import Dice, Lottery, long_tail
from badgelink.app.simulator.mixes import YEARS, Mix
from badgelink.app.simulator.text import join, slug, tie_breaker, where
from badgelink.app.simulator.vocabulary import Vocabulary, split

BRAND_PARTS = (
    "Al Ar Bel Bri Cal Cor Dan Del Ek El Fal Fer Gal Gren Hal Hex Im Is Jor Kel Kin Lum Lor Mar Mon Nov Nor Ol "
    "Op Pel Prim Quin Ral Rov Sal Sten Tal Tor Ul Uni Val Ver Wel Wis Xan Yar Zel Zir Ast Bov Crem Drav Ost Plen",
    "~ a e i o u ab ad ag am an ar av eb ec ed el em en er ib ic id il im in ir ob od ol om on or ub ul um un ur",
    "~ ba ce da fi ga ki la li ma me na no pa ra ri sa si ta te to va vi za zo",
    "tek vex lon ria dor nix mar sys via tis gen lux form plast pak tron line dex mond rix wen zia cor sol",
)


@dataclass(frozen=True)
class Employers:
    """One item for each employer. `brand` and `domain` hold all the old ones and then all the new ones."""

    country: np.ndarray
    brand: pa.Array
    domain: pa.Array
    rebrand_year: np.ndarray
    trade: pa.Array
    legal_form: pa.Array
    city: pa.Array
    street: np.ndarray
    switchboard: np.ndarray
    inbox: pa.Array
    mailbox_style: np.ndarray
    books_centrally: np.ndarray
    hiring: Lottery  # by country

    def era(self, employer: np.ndarray, year: int) -> np.ndarray:
        """Where to find these employers' brand and domain in that year."""
        return employer + len(self.country) * (year >= self.rebrand_year[employer])


def invented_brands(dice: Dice) -> pa.Array:
    return join(*(dice.one_of(split(parts)) for parts in BRAND_PARTS))


def make_employers(rng: np.random.Generator, people: int, mix: Mix, words: Vocabulary) -> Employers:
    shares = np.divide(list(mix.countries.values()), sum(mix.countries.values()))
    counts = np.ceil(shares * people / 2.2).astype(int)
    country = np.repeat(np.arange(len(counts)), counts)
    dice = Dice(rng, len(country))

    trade = dice.word(words.local("trades"), country)
    old, new = dice.vary(invented_brands(dice), (0.2, dice.word(words.surnames, country))), invented_brands(dice)
    old_label = dice.vary(slug(old), (0.45, join(slug(old), slug(trade), by=dice.one_of(["", "-"]))))
    labels = pa.concat_arrays([old_label, slug(new)])
    domains = join(labels, tie_breaker(labels), ".example")
    old_domain = domains[: dice.size]
    return Employers(
        country=country,
        brand=pa.concat_arrays([old, new]),
        domain=pa.concat_arrays([old_domain, where(dice.chance(0.4), old_domain, domains[dice.size :])]),
        rebrand_year=np.where(dice.chance(mix.rebrand), rng.choice(YEARS[1:], dice.size), YEARS[-1] + 1),
        trade=trade,
        legal_form=dice.word(words.local("legal_forms"), country),
        city=dice.word(words.cities, country),
        street=dice.below(10**6),
        switchboard=dice.below(10**8),
        inbox=pc.utf8_lower(dice.word(words.local("inboxes"), country)),
        mailbox_style=dice.weighted([50, 22, 10, 10, 8]),
        books_centrally=dice.chance(mix.books_centrally),
        hiring=Lottery([long_tail(count, 6, 0.85) for count in counts]),
    )
