"""What a comparison consists of, and how judges that depend on each other are run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from badgelink.assets.linkage.comparisons.pairs import Pairs, Verdict

STRATA = ("missing", "differs", "agrees")  # what the comparisons named in `given` may have found


@dataclass(frozen=True)
class Level:
    """One outcome of a comparison. Its m and u are guesses, which steady the estimates where the data are thin."""

    name: str
    m: float
    u: float
    rate: float = 0  # above zero, u is this times the frequency that the judge gives
    agrees: bool = True


def same(m: float, u: float, name: str = "same") -> Level:
    """Agreement, worth more the rarer the value is."""
    return Level(name, m, u, rate=1)


def differs(m: float, name: str = "different") -> Level:
    return Level(name, m, 1, agrees=False)


@dataclass(frozen=True)
class Groundwork:
    """Something that several judges need to know about the pairs, and that has no bits of its own."""

    name: str
    judge: Callable[..., Any]
    needs: tuple["Comparison | Groundwork", ...] = ()


@dataclass(frozen=True)
class Comparison:
    name: str  # as in the output columns <name>_level and <name>_bits
    field: str  # as users read it
    levels: tuple[Level, ...]  # numbered from 1, strongest first; 0 is missing, and worth nothing
    judge: Callable[..., Verdict]  # called with the pairs, and then what each of `needs` found
    column: str | None = None  # of the profile. None for a comparison of histories, which reads no single column
    needs: tuple["Comparison | Groundwork", ...] = ()
    given: tuple[str, ...] = ()  # weighed apart by whether these comparisons agree, so that a fact counts once
    is_neutral: bool = False  # worth nothing until the data show otherwise, and in no set order

    @property
    def strata(self) -> int:
        return len(STRATA) if self.given else 1

    @property
    def width(self) -> int:
        """How many codes it has: missing, then each level in each stratum."""
        return 1 + self.strata * len(self.levels)


def verdicts_on(pairs: Pairs) -> Callable[[Comparison | Groundwork], Any]:
    """A function that gives any judge's verdict on these pairs. Each judge runs once, after those that it needs."""
    found: dict[str, Any] = {}
    return lambda wanted: _verdict(wanted, pairs, found)


def _verdict(wanted: Comparison | Groundwork, pairs: Pairs, found: dict[str, Any]) -> Any:
    if wanted.name not in found:
        found[wanted.name] = wanted.judge(pairs, *(_verdict(needed, pairs, found) for needed in wanted.needs))
    return found[wanted.name]
