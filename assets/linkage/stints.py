"""Linking within employers, in four steps. The result is a stint: one person's registrations at one employer."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from badgelink.assets.linkage import steps, tables
from badgelink.assets.linkage.arrays.codes import Array, combine, firsts
from badgelink.assets.linkage.arrays.columns import Read, Tables
from badgelink.assets.linkage.blocking import rules
from badgelink.assets.linkage.clustering.ledger import MERGED, STEPS, SUPERSEDED, Ledger
from badgelink.assets.linkage.clustering.merging import Merger
from badgelink.assets.linkage.clustering.rulings import joined, read_rulings
from badgelink.assets.linkage.model.comparing import Comparer
from badgelink.assets.linkage.model.fitting import Fitter
from badgelink.assets.linkage.model.models import Model
from badgelink.assets.linkage.model.weights import Fit, Weights
from badgelink.assets.linkage.profile.groups import Groups
from badgelink.assets.linkage.profile.records import Records


def find_candidates(comparer: Comparer, decisions: pa.Table) -> Tables:
    """Collapses rows that repeat each other or were decided to be one, and blocks the groups that this leaves."""
    records = comparer.records
    rulings, everyone = read_rulings(records, decisions), np.arange(records.registrations)
    decided = joined(rulings, records.registrations)
    leads = _first_alike(records, rulings.rows)[decided]
    groups, _ = Groups.led_by(records, leads)
    members, step_rules = _employed(records, groups), rules.within_employer(records.extras)
    found = steps.candidates(records, groups, members, step_rules, comparer.workers, colleagues=True)
    rows = np.flatnonzero(leads != everyone)
    repeats = {"left_key": records.keys[leads[rows]], "right_key": records.keys[rows]}
    return {
        "repeats": pa.table(repeats | {"is_decided": decided[rows] != rows}),
        "employer_candidates": tables.candidate_table(records, "employer", found),
        "employer_rules": tables.rule_table("employer", found),
    }


def fit_weights(fitter: Fitter, read: Read) -> dict[Model, Fit]:
    records = fitter.comparer.records
    groups, group_of, repeats = _collapsed(records, read)
    left, right = _candidates(records, read, group_of)
    return fitter.fit_colleagues(groups, _employed(records, groups), left, right, repeats, group_of[repeats])


def score_candidates(comparer: Comparer, weights: Mapping[Model, Weights], read: Read) -> Tables:
    """Collapsing saved work and was no merge, so each repeat is scored against its lead row as well."""
    groups, group_of, repeats = _collapsed(comparer.records, read)
    repeated = comparer.compare_rows(groups.leads[group_of[repeats]], repeats)
    blocked = comparer.compare(groups, *_candidates(comparer.records, read, group_of))
    pieces = [
        steps.first_scores(comparer, weights, 1, "repeat", repeated),
        steps.first_scores(comparer, weights, 1 + len(repeated), "employer", blocked),
    ]
    return {"employer_scores": pa.concat_tables(pieces)}


def merge(
    comparer: Comparer, weights: Mapping[Model, Weights], read: Read, decisions: pa.Table, cut_off: int
) -> Tables:
    records = comparer.records
    groups, group_of, _ = _collapsed(records, read)
    ledger = Ledger(stored := tables.read_entries(records, read, "employer_scores"))
    is_repeat = stored.steps == STEPS.index("repeat")
    stored.outcomes[is_repeat & (stored.scores >= cut_off)] = MERGED
    unmerged = stored.right_rows[is_repeat & (stored.scores < cut_off)]

    merger = Merger(comparer, weights, ledger, "employer", cut_off)
    stints = merger.merge(groups, group_of, np.flatnonzero(~is_repeat), read_rulings(records, decisions).apart)
    stints[unmerged] = unmerged
    standing = ledger.entries.take(ledger.entries.outcomes != SUPERSEDED)
    return {
        "stints": pa.table({"registration_key": records.keys, "stint_key": records.keys[stints]}),
        "employer_rescores": steps.later_scores(comparer, weights, ledger),
        "employer_outcomes": tables.outcome_table(records, standing),
    }


def _collapsed(records: Records, read: Read) -> tuple[Groups, Array, Array]:
    """The groups that were blocked, each registration's group, and the rows that joined one only as a repeat."""
    stored, leads = read("repeats"), np.arange(records.registrations, dtype=np.int32)
    lead_rows, rows = records.rows_of(stored["left_key"], stored["right_key"])
    leads[rows] = lead_rows
    return *Groups.led_by(records, leads), np.sort(rows[~stored["is_decided"].to_numpy()])


def _candidates(records: Records, read: Read, group_of: Array) -> tuple[Array, Array]:
    left, right = tables.read_pairs(records, read("employer_candidates", "left_key", "right_key"))
    return group_of[left], group_of[right]


def _employed(records: Records, groups: Groups) -> Array:
    return np.flatnonzero((groups.pools["employer"].first >= 0) & records.is_linkable[groups.leads])


def _first_alike(records: Records, decided_rows: Array) -> Array:
    """For each row, the first with its name, employer and own email; or, lacking an email, all the same details."""
    codes, count = records.codes, records.registrations
    email = np.maximum(codes["work_email"], codes["webmail"])
    details = np.full(count, -1, dtype=np.int32)
    details[email < 0] = combine(*(codes[name][email < 0] for name in ("middle", "phone", "title", "postcode", "city")))
    alone = (codes["employer"] < 0) | ~records.is_named
    alone[decided_rows] = True
    details[alone] = count + np.arange(alone.sum())
    extras = (codes[extra.column] for extra in records.extras)
    profile = combine(codes["given"], codes["surname"], codes["suffix"], codes["employer"], email, details, *extras)
    return firsts(profile)[profile]
