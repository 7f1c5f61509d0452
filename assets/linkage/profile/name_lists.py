"""What libraries know of names, which a small portfolio cannot show for itself. All are in lower-case ASCII."""

import pkgutil
from functools import cache
from importlib import import_module

import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from nicknames import NickNamer


@cache
def ordinary_names(is_given: bool) -> pa.Array:
    """The commoner first names or surnames of some eighty countries and languages, as Faker lists them."""
    people = import_module("faker.providers.person")
    lists = ("first_names", "first_names_female", "first_names_male") if is_given else ("last_names",)
    names: set[str] = set()
    for locale in pkgutil.iter_modules(people.__path__):
        provider = import_module(f"{people.__name__}.{locale.name}").Provider
        for listed in (getattr(provider, name, ()) for name in lists):
            if not isinstance(listed, property):  # a few locales compute one list from the others
                names.update(listed)
    latin = pc.ascii_lower(pa.array([name if name.isascii() else anyascii(name) for name in names]))
    return pc.replace_substring(pc.replace_substring(latin, "'", ""), "-", " ").unique().sort()


@cache
def english_nicknames() -> tuple[pa.Array, pa.Array]:
    """Nicknames, and the full name of each."""
    rows = [(short, full) for full, shorts in NickNamer.default_lookup().items() for short in sorted(shorts)]
    shorts, fulls = zip(*rows, strict=True)
    return pa.array(shorts), pa.array(fulls)
