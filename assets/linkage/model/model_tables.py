"""The fitted weights, the chosen comparisons and the dependence audit as tables, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.assets.linkage.arrays.codes import Array
from badgelink.assets.linkage.comparisons.comparison import STRATA, Comparison
from badgelink.assets.linkage.comparisons.declared import BUILT_IN, for_extras
from badgelink.assets.linkage.model.agreement import Finding
from badgelink.assets.linkage.model.layout import Cell, Layout
from badgelink.assets.linkage.model.models import MODELS, Model
from badgelink.assets.linkage.model.weights import Fit, Weights
from badgelink.assets.linkage.profile.records import Extra, StaleTableError

_ESTIMATES = ("m_bootstrap", "m_em", "m_labels")


def weight_table(layout: Layout, fits: Mapping[Model, Fit]) -> pa.Table:
    """A row for each level of each class. What holds for a whole class is repeated on each of its rows."""
    rows = [
        {
            "model": model.name,
            "comparison": cell.comparison.name,
            "field": cell.comparison.field,
            "level": cell.code,
            "level_name": _level_name(layout, cell),
            "m": fit.m[index],
            "u": fit.u[index],
            "base_bits": fit.bits[index],
            "is_value_specific": cell.rate > 0,
            "source": fit.sources[index] if cell.number else "default",
            **{name: _measured(getattr(fit, name)[index], cell) for name in _ESTIMATES},
            "is_thin": bool(fit.is_thin[index]),
            "matches": fit.matches[index],
            "pairs": fit.pairs,
            "partners": float(fit.partners),
            "crowd": float(fit.crowd),
            "iterations": fit.iterations,
            "is_converged": fit.is_converged,
            "note": " ".join(fit.notes) or None,
        }
        for model, fit in fits.items()
        for index, cell in enumerate(layout.cells)
    ]
    table = pa.Table.from_pylist(rows)
    may_be_empty = dict.fromkeys(_ESTIMATES, pa.float64()) | {"note": pa.string()}
    return table.cast(pa.schema({each.name: may_be_empty.get(each.name, each.type) for each in table.schema}))


def read_weights(layout: Layout, *tables: pa.Table) -> dict[Model, Weights]:
    """What scoring needs, for each class that these weight tables hold."""
    weights, cells = {}, [(cell.comparison.name, cell.code) for cell in layout.cells]
    for model in MODELS:
        if rows := [row for table in tables for row in table.filter(pc.field("model") == model.name).to_pylist()]:
            stored = {(row["comparison"], row["level"]): row["base_bits"] for row in rows}
            if stored.keys() != set(cells):
                raise StaleTableError
            weights[model] = Weights(np.array([stored[cell] for cell in cells]), rows[0]["partners"], rows[0]["crowd"])
    return weights


def read_matches(layout: Layout, table: pa.Table) -> Array:
    """The matches that one class's weight table expects in each cell."""
    stored = {(row["comparison"], row["level"]): row["matches"] for row in table.to_pylist()}
    return np.array([stored.get((cell.comparison.name, cell.code), 0.0) for cell in layout.cells])


def comparison_table(chosen: Sequence[Comparison], extras: Sequence[Extra], notice: str | None) -> pa.Table:
    kinds = {extra.column: extra.kind for extra in extras}
    return pa.table(
        {
            "position": np.arange(len(chosen), dtype=np.int32),
            "comparison": [each.name for each in chosen],
            "field": [each.field for each in chosen],
            "kind": pa.array([kinds.get(each.name) for each in chosen], pa.string()),
            "depends_on": pa.array([" ".join(each.given) or None for each in chosen], pa.string()),
            "note": pa.array([notice] * len(chosen), pa.string()),
        }
    )


def read_comparisons(table: pa.Table) -> tuple[Layout, list[Extra]]:
    """The comparisons that the audit chose, and the extra fields among them."""
    rows = table.sort_by("position").to_pylist()
    extras = [Extra(row["comparison"], row["field"], row["kind"]) for row in rows if row["kind"]]
    declared = {each.name: each for each in (*BUILT_IN, *for_extras(extras))}
    chosen = (replace(declared[row["comparison"]], given=tuple((row["depends_on"] or "").split())) for row in rows)
    return Layout(tuple(chosen)), extras


def dependence_table(findings: Sequence[Finding]) -> pa.Table:
    return pa.table(
        {
            "first_field": pa.array([each.first for each in findings], pa.string()),
            "second_field": pa.array([each.second for each in findings], pa.string()),
            "agree_given_match": np.array([each.matches.second_given_first for each in findings]),
            "agree_given_non_match": np.array([each.non_matches.second_given_first for each in findings]),
            "overstated_bits": np.array([each.overstated_bits for each in findings]),
            **{
                f"{rate}_{part}": np.array([getattr(getattr(each, pairs), part) for each in findings])
                for rate, pairs in (("m", "matches"), ("u", "non_matches"))
                for part in ("first", "second", "both")
            },
            "remedy": pa.array([each.remedy for each in findings], pa.string()),
            "reason": pa.array([each.reason for each in findings], pa.string()),
            "is_thin": np.array([each.is_thin for each in findings], dtype=bool),
            **{
                f"{level}_bits": pa.array([each.combined_bits[n] for each in findings], pa.float64(), from_pandas=True)
                for n, level in enumerate(("both", "first_only", "second_only", "neither"))
            },
        }
    )


def _level_name(layout: Layout, cell: Cell) -> str:
    if not cell.stratum:
        return cell.level.name
    parents = " or ".join(each.field for each in layout.comparisons if each.name in cell.comparison.given)
    return f"{cell.level.name}, where {parents} {STRATA[cell.stratum]}"


def _measured(value: float, cell: Cell) -> float | None:
    return None if np.isnan(value) or not cell.number else float(value)
