"""The audit of company name and email domain, the two fields that most plainly tell one story.

Neither is a comparison of its own, as the two are resolved into employers first. So their pairs are counted outright.
"""

import numpy as np

from badgelink.assets.linkage.arrays.codes import Array, at, combine, firsts
from badgelink.assets.linkage.model.agreement import THIN, Agreement, Finding
from badgelink.assets.linkage.profile.records import Records

COMPANY_NAME = "company name"
RARE_NAME = 5  # rows with one whole name. Any more may well be several people's


def company_and_domain(records: Records) -> list[Finding]:
    """A finding for corporate addresses and one for webmail, where the portfolio has any with a company beside them."""
    codes = records.codes
    name, company = combine(codes["given"], codes["surname"]), codes["company"]
    usable = (codes["given"] >= 0) & (codes["surname"] >= 0) & (company >= 0)
    findings = []
    for column, field, remedy, reason in (
        ("work_email", "corporate email domain", "combine", "the two are resolved into one employer, weighed once"),
        ("webmail", "webmail domain", "none", "a webmail domain says nothing of the employer, and is not weighed"),
    ):
        domain = at(records.domain_of_email, codes[column])
        rows = np.flatnonzero(usable & (domain >= 0))
        if not len(rows):
            continue
        # One person's rows are picked by a rare name. Picked by their address, they would always share its domain.
        rare = rows[np.bincount(name)[name[rows]] <= RARE_NAME]
        matches = _agreeing(name[rare], company[rare], domain[rare])
        # Two people's are any two with different names. A loyal visitor counts once.
        once = rows[firsts(combine(name[rows], company[rows], domain[rows]))]
        anyone, namesakes = (_agreeing(key, company[once], domain[once]) for key in (np.zeros_like(once), name[once]))
        others = anyone - namesakes
        shares = Agreement.counted(*matches), Agreement.counted(*others)
        findings.append(Finding(COMPANY_NAME, field, *shares, min(matches[0], others[1]) < THIN, remedy, reason))
    return findings


def _agreeing(key: Array, first: Array, second: Array) -> Array:
    """How many pairs of rows share the key, and how many of those agree on the first field, the second, and both."""
    sizes = [np.bincount(combine(key, *more)) for more in ((), (first,), (second,), (first, second))]
    return np.array([(size * (size - 1) // 2).sum() for size in sizes])
