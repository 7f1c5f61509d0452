"""Who registers for which edition: most people come once or twice, and a loyal few come to everything."""

import numpy as np

from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.mixes import YEARS, Mix

SHOWS = ("foodfair", "packshow", "robotics", "buildweek", "greenpower", "labdays", "printexpo", "textiles")
ROWS_FOR_EVERY_SHOW = 300_000


def editions_for(rows: int) -> list[tuple[str, int]]:
    return [(show, year) for show in (SHOWS if rows >= ROWS_FOR_EVERY_SHOW else SHOWS[:3]) for year in YEARS]


def make_attendance(rng: np.random.Generator, rows: int, mix: Mix) -> tuple[np.ndarray, np.ndarray]:
    """The person and the edition of exactly `rows` registrations. People are numbered from zero, without gaps."""
    editions = len(editions_for(rows))
    shows = editions // len(YEARS)
    dice = Dice(rng, rows)  # everyone comes at least once, so this many people are always enough
    first, keenness = dice.below(editions), rng.beta(0.8, 1.4, rows)
    home = first // len(YEARS)
    visitors = [
        np.flatnonzero(
            (first == edition) | dice.chance(keenness * np.where(home == edition // len(YEARS), 0.9, 0.3 / (shows - 1)))
        )
        for edition in range(editions)
    ]
    person = np.concatenate(visitors)
    edition = np.repeat(np.arange(editions), [len(some) for some in visitors])

    times = 1 + Dice(rng, len(person)).chance(mix.repeat)
    times[np.argmin(person)] += int(rows**0.5 / 6)  # one person sends the form over and over
    person, edition = np.repeat(person, times), np.repeat(edition, times)
    kept = np.argsort(person, kind="stable")[:rows]
    return person[kept], edition[kept]
