"""The model as pictures: what evidence is worth, how much is needed, and how the compared pairs scored."""

import math
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from duckdb import DuckDBPyConnection
from markupsafe import Markup

from badgelink.assets.linkage.model.bits import log_odds
from badgelink.assets.reports.charts import Bar, bars, colour_of
from badgelink.assets.reports.svg import AGAINST, DOUBT, FOR, NEUTRAL, TOTAL, Scale, box, label, line, picture
from badgelink.assets.text import capital, counted, percent, signed

SURE = 0.99
_LOWEST, _HIGHEST = -20, 40  # scores beyond these share the outermost bars
_OUTCOME_COLOURS = {"merged": FOR, "review": DOUBT, "apart": NEUTRAL, "overruled": AGAINST}


@dataclass(frozen=True)
class ModelWeights:
    model: str
    pairs: int
    charts: dict[str, Markup]  # by field
    has_thin_levels: bool


def weights(db: DuckDBPyConnection) -> list[ModelWeights]:
    """Each model's weights, the most used model first. All charts share one scale."""
    rows = db.execute("""
        select model, pairs, field, level_name, bits::double, is_thin
        from match_weights join model_fits using (model)
        where pairs > 0 and (level > 0 or bits != 0)
        qualify max(abs(bits)) over (partition by model, field) >= 0.005
        order by pairs desc, model, max(bits) over (partition by model, field) desc, field, level
    """).fetchall()
    span = [row[4] for row in rows]
    found = []
    for (model, pairs), of_model in groupby(rows, lambda row: row[:2]):
        levels: dict[str, list[Bar]] = {}
        for *_, field, name, worth, is_thin in of_model:
            levels.setdefault(field, []).append(Bar(name + " *" * is_thin, worth, signed(worth), colour_of(worth)))
        charts = {field: bars(each, f"Bits for {field}", names=215, span=span) for field, each in levels.items()}
        is_thin = any(bar.name.endswith(" *") for each in levels.values() for bar in each)
        found.append(ModelWeights(model, pairs, charts, is_thin))
    return found


def priors(db: DuckDBPyConnection) -> dict[str, Markup]:
    """Where each model's pairs start, and the evidence that takes them from there to near certainty."""
    fits = db.execute("select model, prior_bits::double from model_fits where pairs > 0 order by 2 desc, 1").fetchall()
    if not fits:
        return {}
    starts = [
        Bar(capital(model), prior, f"{signed(prior)} (1 in {1 + 2**-prior:,.0f})", NEUTRAL) for model, prior in fits
    ]
    needs = [Bar(capital(model), need, signed(need), FOR) for model, prior in fits for need in [log_odds(SURE) - prior]]
    return {
        "start": bars(starts, "The prior, in bits", names=145),
        "needed": bars(needs, f"The bits needed to reach {SURE}", names=145),
    }


def estimates_of_m(db: DuckDBPyConnection) -> dict[str, list[dict]]:
    """By model, the most used first: each level that any of the three routes has measured."""
    rows = db.sql("""
        select model, field, level_name, m, source, m_bootstrap, m_em, m_labels
        from match_weights join model_fits using (model)
        where pairs > 0 and level > 0 and coalesce(m_bootstrap, m_em, m_labels) is not null
        order by pairs desc, model, max(bits) over (partition by model, field) desc, field, level
    """)
    return {model: list(levels) for model, levels in groupby(rows.to_arrow_table().to_pylist(), itemgetter("model"))}


def scores(db: DuckDBPyConnection, merge_at: float, review_at: float) -> dict[str, Markup]:
    """Pairs by score, drawn `broad` and, for a phone, `narrow`."""
    rows = db.execute(f"""
        select score, sum(pairs)::bigint, arg_max(outcome, (pairs, outcome))
        from (
            select least(greatest(floor(match_bits::double), {_LOWEST}), {_HIGHEST})::int as score, outcome,
                count(*) as pairs
            from scored_pairs where outcome != 'superseded' group by all)
        group by score order by score
    """).fetchall()
    widths = {"broad": 940, "narrow": 400} if rows else {}
    return {name: _histogram(rows, {"review": review_at, "merge": merge_at}, width) for name, width in widths.items()}


def _histogram(rows: list[tuple[int, int, str]], chances: dict[str, float], width: int) -> Markup:
    """The height is logarithmic, or the few doubtful pairs would not show at all."""
    right = width - 10
    powers = math.floor(math.log10(max(count for _, count, _ in rows))) + 1
    x, y = Scale(_LOWEST, _HIGHEST + 1, 72, right), Scale(-0.3, powers, 210, 34)
    marks = [label(x(tick), 223, str(tick), "middle", faint=True) for tick in x.ticks(width // 60)]
    marks += [label(width / 2 + 30, 243, "score in bits", "middle", faint=True), label(0, 12, "pairs", faint=True)]
    for power in range(powers + 1):
        marks += [line(72, y(power), right, y(power)), label(64, y(power), f"{10**power:,}", "end", faint=True)]
    for score, count, outcome in rows:
        top, tip = y(math.log10(count)), f"{counted(count, 'pair')} from {score} bits"
        marks.append(box(x(score) + 0.5, x(score + 1) - 0.5, top, round(210 - top, 1), _OUTCOME_COLOURS[outcome], tip))
    for (name, chance), (side, gap) in zip(chances.items(), [("end", -5), ("start", 5)], strict=True):
        at = x(min(max(log_odds(chance), _LOWEST), _HIGHEST))
        marks += [line(at, 4, at, 210, TOTAL, dashed=True), label(at + gap, 12, f"{name} from {percent(chance)}", side)]
    return picture(width, 254, "How the compared pairs scored, with both cut-offs", marks)


def cut_offs(merge_at: float, review_at: float) -> dict[str, float]:
    """The cut-offs in bits, for a waterfall. One set at certainty has no place on its axis."""
    return {name: float(log_odds(p)) for name, p in {"review": review_at, "merge": merge_at}.items() if p < 1}
