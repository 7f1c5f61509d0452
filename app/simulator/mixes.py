"""Where simulated visitors come from and how carelessly they fill in forms. Every rate is a guess."""

from dataclasses import dataclass

YEARS = (2023, 2024, 2025, 2026)


@dataclass(frozen=True)
class Mix:
    countries: dict[str, float]  # relative numbers of employers
    # Of people:
    foreign_name: float
    relative: float
    freelance: float
    nickname: float
    webmail: float
    job_change: float  # each year
    # Of employers:
    rebrand: float
    books_centrally: float
    # Of registrations:
    typo: float
    swapped_names: float
    one_word_name: float
    placeholder: float
    repeat: float
    no_email: float
    no_phone: float
    no_company: float
    no_title: float
    no_address: float
    # Of scans:
    never_registered: float
    wrong_badge: float


MIXES = {
    "english": Mix(
        countries={"GB": 42, "US": 17, "IN": 7, "DE": 9, "FR": 5, "NL": 4, "IT": 4, "ES": 4, "CN": 4, "PL": 2, "TR": 2},
        foreign_name=0.10, relative=0.025, freelance=0.04, nickname=0.35, webmail=0.20, job_change=0.11,
        rebrand=0.04, books_centrally=0.12,
        typo=0.02, swapped_names=0.01, one_word_name=0.003, placeholder=0.006, repeat=0.04,
        no_email=0.04, no_phone=0.38, no_company=0.03, no_title=0.14, no_address=0.22,
        never_registered=0.06, wrong_badge=0.05,
    ),
    "international": Mix(
        countries={"DE": 20, "ES": 14, "CN": 14, "FR": 11, "IT": 11, "TR": 9, "PL": 8, "NL": 6, "BG": 4, "GB": 3},
        foreign_name=0.06, relative=0.05, freelance=0.07, nickname=0.22, webmail=0.33, job_change=0.16,
        rebrand=0.08, books_centrally=0.22,
        typo=0.035, swapped_names=0.03, one_word_name=0.008, placeholder=0.015, repeat=0.07,
        no_email=0.09, no_phone=0.30, no_company=0.06, no_title=0.25, no_address=0.35,
        never_registered=0.11, wrong_badge=0.10,
    ),
}  # fmt: skip
