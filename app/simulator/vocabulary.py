"""The words of the simulated world: common ones are listed in the TOML files, and rare ones are made from parts."""

import tomllib
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa

from badgelink.app.simulator.chance import Words, long_tail

SENIORITIES = ("staff", "manager", "head", "director", "executive", "owner")
SEXES = ("men", "women")
FUNCTIONS = ("purchasing", "sales", "marketing", "production", "quality", "logistics", "finance", "development")
GENERAL_MANAGEMENT = len(FUNCTIONS)  # the function of executives, owners and their assistants


def read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("badgelink.app.simulator").joinpath(name).read_text(encoding="utf-8"))


def split(words: str) -> list[str]:
    """Spaces part the words of a list; `_` is a space within a word and `~` is the empty word."""
    return [word.replace("_", " ").replace("~", "") for word in words.split()]


def with_rare(common: str, parts: list[str]) -> list[str]:
    """The common words, then every combination of the parts, in a fixed order that favours the short ones."""
    made = ["".join(pieces) for pieces in product(*map(split, parts))] if parts else []
    ranks = np.fromiter(map(len, made), float) + np.random.default_rng(0).normal(0, 3, len(made))
    return list(dict.fromkeys(split(common) + [made[index] for index in np.argsort(ranks).tolist()]))


def titles(language: dict[str, Any], function: int, seniority: str) -> list[str]:
    if function == GENERAL_MANAGEMENT:
        return split(language["general_titles"].get(seniority, language["general_titles"]["staff"]))
    plain = split(language["buyer_titles"]) if (FUNCTIONS[function], seniority) == ("purchasing", "staff") else []
    noun = split(language["functions"])[function]
    return plain + [title.format(noun) for title in split(language["titles"].get(seniority, "{}"))]


class Vocabulary:
    """Every list is looked up by a country's number. Given names are by `2 * country + is_woman`."""

    def __init__(self, codes: list[str]) -> None:
        cultures, languages, places = read("names.toml"), read("languages.toml"), read("countries.toml")
        self.countries = [places[code] for code in codes]
        self.languages = [languages[country["language"]] for country in self.countries]
        self.cultures = [cultures[country["names"]] for country in self.countries]

        given = [with_rare(c[sex], [*c["given_parts"], c[f"{sex}_endings"]]) for c in self.cultures for sex in SEXES]
        flatness = [c.get("given_flatness", 10) for c in self.cultures for _ in SEXES]
        self.given_names = Words(given, [long_tail(len(n), f, 1.35) for n, f in zip(given, flatness, strict=True)])
        surnames = [with_rare(c["surnames"], c["surname_parts"]) for c in self.cultures]
        self.surnames = Words(
            surnames, [long_tail(len(names), c["flatness"]) for names, c in zip(surnames, self.cultures, strict=True)]
        )
        self.cities = Words([with_rare(c["cities"], c["town_parts"]) for c in self.countries])
        self.nicknames = dict(pair.split(":") for c in self.cultures for pair in split(c["nicknames"]))
        self.lookalikes = Words([split(c["lookalikes"]) for c in self.cultures])  # "his:hers"

        # English comes last, for those who give their title in English wherever they work.
        spoken = [*self.languages, languages["en"]]
        jobs = product(spoken, range(GENERAL_MANAGEMENT + 1), SENIORITIES)
        self._titles = Words([titles(*job) for job in jobs])
        self._declared = Words([split(language["seniorities"][s]) for language in spoken for s in SENIORITIES])
        self.english = len(codes)

    def local(self, key: str) -> Words:
        """A list that each country, or else its language, has."""
        return Words([split((language | c)[key]) for c, language in zip(self.countries, self.languages, strict=True)])

    def title(self, language: np.ndarray, function: np.ndarray, seniority: np.ndarray, luck: np.ndarray) -> pa.Array:
        return self._titles.at((language * (GENERAL_MANAGEMENT + 1) + function) * len(SENIORITIES) + seniority, luck)

    def declared_seniority(self, language: np.ndarray, seniority: np.ndarray, luck: np.ndarray) -> pa.Array:
        return self._declared.at(language * len(SENIORITIES) + seniority, luck)
