"""The fitted model and the dependence audit as Arrow tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage.comparisons.comparison import STRATA
from badgelink.assets.linkage.model.bits import bits
from badgelink.assets.linkage.model.dependence import Finding
from badgelink.assets.linkage.model.layout import Cell, Layout
from badgelink.assets.linkage.model.models import Model
from badgelink.assets.linkage.model.weights import Fit


def model_tables(fits: Mapping[Model, tuple[Layout, Fit]]) -> dict[str, pa.Table]:
    """match_weights and model_fits."""
    weights = [
        {
            "model": model.name,
            "comparison": cell.comparison.name,
            "field": cell.comparison.field,
            "level": cell.code,
            "level_name": _level_name(layout, cell),
            "m": fit.m[index],
            "u": fit.u[index],
            "bits": float(bits(fit.m[index], fit.u[index])),
            "is_value_specific": cell.rate > 0,
            "source": fit.sources[index] if cell.number else "default",
            **{name: _measured(getattr(fit, name)[index], cell) for name in ("m_bootstrap", "m_em", "m_labels")},
            "is_thin": bool(fit.is_thin[index]),
        }
        for model, (layout, fit) in fits.items()
        for index, cell in enumerate(layout.cells)
        if fit.m[index] > 0
    ]
    summary = [
        {
            "model": model.name,
            "pairs": fit.pairs,
            "prior_bits": float(bits(fit.partners, fit.crowd)),
            "iterations": fit.iterations,
            "is_converged": fit.is_converged,
            "note": " ".join(fit.notes) or None,
        }
        for model, (_, fit) in fits.items()
    ]
    return {"match_weights": pa.Table.from_pylist(weights), "model_fits": pa.Table.from_pylist(summary)}


def dependence_table(findings: Sequence[Finding]) -> pa.Table:
    return pa.table(
        {
            "first_field": pa.array([each.first.field for each in findings], pa.string()),
            "second_field": pa.array([each.second.field for each in findings], pa.string()),
            "agree_given_match": np.array([each.matches.second_given_first for each in findings]),
            "agree_given_non_match": np.array([each.non_matches.second_given_first for each in findings]),
            "overstated_bits": np.array([each.overstated for each in findings]),
            "remedy": pa.array([each.remedy for each in findings], pa.string()),
            "reason": pa.array([each.reason for each in findings], pa.string()),
            "is_thin": np.array([each.is_thin for each in findings], dtype=bool),
        }
    )


def _level_name(layout: Layout, cell: Cell) -> str:
    if not cell.stratum:
        return cell.level.name
    parents = " or ".join(each.field for each in layout.comparisons if each.name in cell.comparison.given)
    return f"{cell.level.name}, where {parents} {STRATA[cell.stratum]}"


def _measured(value: float, cell: Cell) -> float | None:
    return None if np.isnan(value) or not cell.number else float(value)
