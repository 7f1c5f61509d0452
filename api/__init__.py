"""badgelink from Python: deduplicate any list, or match it against the people of a warehouse.

    import badgelink

    badgelink.dedupe("list.xlsx").write("clean.xlsx")
    warehouse = badgelink.open_warehouse("warehouse")
    warehouse.match_one({"name": "Ana Lima", "email": "ana.lima@example.com"}).status

The names below are the whole API. Each is loaded when first used, since every command imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from badgelink.app.lists.deduping import Deduped, dedupe
    from badgelink.app.lists.matching import Candidate, Match, Matches, OpenWarehouse, open_warehouse
    from badgelink.assets.errors import BadgelinkError
    from badgelink.assets.reports.evidence import Evidence, Part

__all__ = [
    "BadgelinkError",
    "Candidate",
    "Deduped",
    "Evidence",
    "Match",
    "Matches",
    "OpenWarehouse",
    "Part",
    "dedupe",
    "open_warehouse",
]
_HOMES = ("assets.errors", "assets.reports.evidence", "app.lists.matching", "app.lists.deduping")  # the lightest first

if not TYPE_CHECKING:  # or a type checker would take any misspelt name for one of ours

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = (import_module(f"{__name__}.{home}") for home in _HOMES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
