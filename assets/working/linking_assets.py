"""A step of linking as Dagster assets."""

from collections.abc import Callable, Sequence
from functools import wraps
from types import ModuleType

import dagster as dg

from badgelink.assets.linking import Step
from badgelink.assets.schemas.tables import Table
from badgelink.assets.warehouse import memory_limit
from badgelink.assets.working.inputs import INPUTS
from badgelink.assets.working.steps import Tables, table_asset
from badgelink.assets.working.work import Work

STEPS: dict[str, Step] = {}  # by name, to run one without Dagster
_WHILE_LINKING = "600MB"  # the linker's arrays need the memory more than DuckDB's cache does


def linking_asset(
    *models: type[Table], parents: Sequence[str], group: str
) -> Callable[[Callable[..., Tables]], dg.AssetsDefinition]:
    """As `table_asset`, for a function that can read only its parents.

    Its further parameters are named after the settings, decisions and labels that it uses, as `inputs.py` lists them.
    Its assets are stale when one of those changes.
    """

    def decorate(function: Callable[..., Tables]) -> dg.AssetsDefinition:
        step = STEPS[function.__name__] = Step(function, tuple(parents))

        @wraps(function)
        def compute(work: Work) -> Tables:
            work.db.execute("set memory_limit = ?", [memory_limit(work.db, usually=_WHILE_LINKING)])
            tables = step(work.db, **{name: INPUTS[name](work) for name in step.uses})
            work.db.execute("set memory_limit = ?", [memory_limit(work.db)])
            return tables

        return table_asset(*models, parents=parents, group=group, uses=step.uses)(compute)

    return decorate


def steps_of(*modules: ModuleType) -> list[Step]:
    """The steps that these modules of assets define, in their order."""
    return [step for module in modules for step in STEPS.values() if step.function.__module__ == module.__name__]
