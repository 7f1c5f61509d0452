"""Writes the seeds that come from libraries: `python -m badgelink.dbt_project.generate_seeds`.

It needs `pip install babel cleanco nameparser phonenumberslite`. seeds/_seeds.yml gives their credits and licences.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import phonenumbers
from babel import Locale, localedata
from babel.core import get_global
from cleanco.termdata import terms_by_country, terms_by_type
from nameparser import Lexicon

SEEDS = Path(__file__).with_name("seeds")
LANGUAGES = ("en", "de", "fr", "es", "it", "nl", "pt", "pt_PT", "pl", "tr", "sv", "zh", "zh_Hant", "ja", "ko")
# Legal forms somewhere, but more often the last word of a name.
ORDINARY_WORDS = {"ans", "cio", "dat", "ent", "etat", "sal", "sem", "sep", "ses", "teo", "unlimited", "vat"}


def countries() -> Iterator[Sequence[object]]:
    """Each country's ISO code and name, how its numbers are dialled, and all the names that it goes by."""
    locales = [Locale.parse(language) for language in LANGUAGES]
    for code in sorted(phonenumbers.SUPPORTED_REGIONS | {"AQ", "BV", "GS", "HM", "PN", "TF", "UM"}):
        old_codes = [old for old, now in get_global("territory_aliases").items() if now == [code]]
        names = [code, *(old for old in old_codes if re.fullmatch("[A-Z]{3}", old))]
        names += [locale.territories.get(code) for locale in [*locales, *_official_locales(code)]]
        names += [name := _spelt_out(Locale("en").territories[code])]
        yield code.lower(), name, *_dialling(code), "|".join(dict.fromkeys(filter(None, names)))


def _spelt_out(name: str) -> str:
    return name.replace("&", "and").replace("St.", "Saint")


def _official_locales(country: str) -> Iterator[Locale]:
    for language, use in sorted(get_global("territory_languages").get(country, {}).items()):
        if use["official_status"] in ("official", "de_facto_official") and localedata.exists(language):
            yield Locale.parse(language)


def _dialling(country: str) -> Sequence[object]:
    plan = phonenumbers.PhoneMetadata.metadata_for_region(country)
    if plan is None:
        return None, None, None, None, None
    kinds = [kind for kind in (plan.mobile, plan.fixed_line) if kind]
    lengths = [length for kind in kinds for length in kind.possible_length]
    keeps_zero = any((kind.example_number or "").startswith("0") for kind in kinds)
    return plan.country_code, plan.national_prefix, min(lengths), max(lengths), str(keeps_zero).lower()


def legal_forms() -> set[str]:
    """Without those of two letters, which end too many names as initials."""
    terms = {term.strip() for table in (terms_by_type, terms_by_country) for terms in table.values() for term in terms}
    return {term for term in terms if term.isprintable() and len(_letters(term)) > 2} - {
        term for term in terms if _letters(term) in ORDINARY_WORDS
    }


def credentials() -> set[str]:
    """Without the longer ones that are names too. The models take those of two letters only after a comma."""
    lexicon = Lexicon.default()
    return {
        _letters(word)
        for word in lexicon.words(kind="credential")
        if len(word) == 2 or all(reading.category != "name" for reading in lexicon.readings_of(word))
    }


def library_words() -> Iterator[Sequence[object]]:
    lists = {
        ("legal form", "cleanco"): legal_forms(),
        ("credential", "nameparser"): {word for word in credentials() if word.isascii() and len(word) > 1},
        ("cjk surname", "nameparser"): set(Lexicon.default().surnames),
    }
    for (kind, library), words in lists.items():
        yield from ((kind, word, library) for word in sorted(words))


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def write(name: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (SEEDS / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([headings, *rows])


if __name__ == "__main__":
    dialling = ["calling_code", "trunk_prefix", "shortest_number", "longest_number", "keeps_zero"]
    write("countries", ["code", "name", *dialling, "names"], countries())
    write("library_words", ["kind", "word", "library"], library_words())
