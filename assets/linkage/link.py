"""From normalised rows to people, with the evidence."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage import tables
from badgelink.assets.linkage.arrays.memory import give_back_memory
from badgelink.assets.linkage.clustering.rulings import read_rulings, rows_of
from badgelink.assets.linkage.comparisons.declared import BUILT_IN, FOR_SCANS, for_extras
from badgelink.assets.linkage.model.bits import PER_BIT, log_odds
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.dependence import audit, too_many_fields
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.layout import Layout
from badgelink.assets.linkage.model.model_tables import dependence_table, model_tables
from badgelink.assets.linkage.model.models import COLLEAGUES, SCANS
from badgelink.assets.linkage.profile.records import Portfolio, read_records
from badgelink.assets.linkage.scans import match_scans
from badgelink.assets.linkage.steps import Linker

_MOST_THREADS = 4  # beyond this they wait on each other for Python's lock


@dataclass(frozen=True)
class Options:
    merge_at: float
    review_at: float
    m_from: str
    threads: int = min(os.cpu_count() or 1, _MOST_THREADS)


def link(portfolio: Portfolio, options: Options, decisions: pa.Table, labels: pa.Table) -> tables.Tables:
    with ThreadPoolExecutor(options.threads) as workers:
        records = read_records(portfolio, workers)
        give_back_memory()
        comparisons, findings = audit(Comparer(records, Layout((*BUILT_IN, *for_extras(records.extras))), workers))
        layout = Layout(comparisons)
        records = replace(records, extras=[extra for extra in records.extras if extra.column in layout.names])
        comparer = Comparer(records, layout, workers)
        rulings = read_rulings(records, decisions)

        left, right = rows_of(records, labels)
        is_match = (left >= 0) & (right >= 0) & labels["is_same"].to_numpy(zero_copy_only=False).astype(bool)
        labelled = comparer.compare_rows(left[is_match], right[is_match]), labels["weight"].to_numpy()[is_match]
        cut_off = int(np.ceil(np.minimum(log_odds(options.merge_at), 1000) * PER_BIT))
        linker = Linker(comparer, rulings, Fitter(comparer, labelled, options.m_from), cut_off)
        stints, people = linker.link()
        give_back_memory()

        scanner = Comparer(records, Layout(FOR_SCANS), workers)
        rulings = rulings.given_people(people)
        owners = match_scans(scanner, people, rulings)
        fits = {model: (comparer.layout, fit) for model, fit in linker.fitter.fits.items()}
        if notice := too_many_fields(findings):
            layout, fit = fits[COLLEAGUES]
            fits[COLLEAGUES] = layout, replace(fit, notes=(*fit.notes, notice))
        if len(records.keys) > records.registrations:
            fits[SCANS] = scanner.layout, owners.fit
        give_back_memory()
        return {
            "clusters": tables.cluster_table(records, stints, people),
            **tables.pair_tables(linker, people, options.review_at),
            **model_tables(fits),
            "dependence_audit": dependence_table(findings),
            "scan_candidates": tables.scan_table(records, scanner.layout, owners),
            "decision_conflicts": rulings.conflicts,
        }
