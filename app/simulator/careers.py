"""Who works where in each year. A job is one person at one employer, with the address and number that go with it."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.employers import Employers
from badgelink.app.simulator.mixes import YEARS, Mix
from badgelink.app.simulator.people import People, mailboxes
from badgelink.app.simulator.text import digits, join, tie_breaker, where
from badgelink.app.simulator.vocabulary import GENERAL_MANAGEMENT, SENIORITIES, Vocabulary

DIRECTOR = SENIORITIES.index("director")


@dataclass(frozen=True)
class Careers:
    # For each year, one item for each person:
    job: dict[int, np.ndarray]
    seniority: dict[int, np.ndarray]
    # For each person:
    function: np.ndarray
    # For each job:
    employer: np.ndarray
    is_freelance: np.ndarray  # `employer` then only lends the job a town
    mailbox: pa.Array
    mobile: np.ndarray
    city: pa.Array
    street: np.ndarray
    # For each employer, the job of the colleague who books for the team:
    booker: np.ndarray


def make_careers(dice: Dice, people: People, employers: Employers, mix: Mix, words: Vocabulary) -> Careers:
    level = dice.weighted([34, 30, 13, 10, 6, 7])
    is_general = (level > DIRECTOR) | ((level == 0) & dice.chance(0.06))
    function = np.where(is_general, GENERAL_MANAGEMENT, dice.weighted([28, 18, 10, 14, 7, 7, 4, 12]))

    holders = [np.arange(dice.size)]
    job, seniority = {YEARS[0]: holders[0]}, {YEARS[0]: level}
    for year in YEARS[1:]:
        moves = dice.chance(mix.job_change)
        job[year] = np.where(moves, sum(map(len, holders)) + np.cumsum(moves) - 1, job[year - 1])
        holders.append(np.flatnonzero(moves))
        is_promoted = dice.chance(np.where(moves, 0.35, 0.05)) & ~is_general & (seniority[year - 1] < DIRECTOR)
        seniority[year] = seniority[year - 1] + is_promoted

    person = np.concatenate(holders)
    jobs = Dice(dice.rng, len(person))
    country = people.country[person]
    employer = employers.hiring.at(country, jobs.luck())
    employer[: dice.size] = employer[people.family]
    mailbox = mailboxes(people.given.take(person), people.surname.take(person), employers.mailbox_style[employer])
    booker = np.zeros(len(employers.country), np.int64)
    staffed, first_job = np.unique(employer, return_index=True)
    booker[staffed] = first_job
    at_head_office = jobs.chance(0.82)
    return Careers(
        job=job,
        seniority=seniority,
        function=function,
        employer=employer,
        is_freelance=jobs.chance(mix.freelance),
        mailbox=join(mailbox, tie_breaker(join(mailbox, "@", digits(employer)))),
        mobile=np.where(jobs.chance(0.35), jobs.below(10**8), people.mobile[person]),
        city=where(at_head_office, employers.city.take(employer), jobs.word(words.cities, country)),
        street=np.where(at_head_office, employers.street[employer], jobs.below(10**6)),
        booker=booker,
    )
