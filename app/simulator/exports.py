"""An edition's registration export and its exhibitors' scan files, each with its truth."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from badgelink.app.simulator.chance import Dice
from badgelink.app.simulator.forms import Forms, World
from badgelink.app.simulator.text import digits, join, where

DAY = 86_400
FIRST_BADGE = 100_000
MOST_SCANS = 1_200  # what one stand can do in three days


@dataclass(frozen=True)
class Export:
    rows: pa.Table
    truth: pa.Table


@dataclass(frozen=True)
class Hall:
    """Who can be met at an edition, with the badge that each wears."""

    year: int
    person: np.ndarray
    badge: np.ndarray


def moments(year: int, seconds: np.ndarray) -> pa.Array:
    """Counted from the morning on which the doors open."""
    return pa.array(np.datetime64(f"{year}-05-12T09:00:00") + seconds.astype("timedelta64[s]")).cast(pa.string())


def registrations(world: World, person: np.ndarray, year: int, first_id: int) -> tuple[Export, Hall]:
    person = world.rng.permutation(person)
    forms = Forms(world, person, year)
    dice, row = forms.dice, np.arange(len(person))
    ids = join("R", digits(first_id + row, 8))
    first, last = forms.names()
    city, postcode = forms.place()

    # A placeholder is a seat booked for somebody unknown, under the booker's other details.
    is_placeholder = dice.chance(world.mix.placeholder)
    placeholder = forms.local("placeholders")
    details = pa.table(
        {
            "First Name": where(is_placeholder, placeholder, first),
            "Last Name": where(is_placeholder, dice.vary(placeholder, (0.6, digits(1 + dice.below(4)))), last),
            "Email": forms.email(),
            "Mobile": forms.phone(),
            "Company": forms.company(),
            "Job Title": forms.job_title(),
            "City": city,
            "Postcode": postcode,
            "Country": dice.vary(forms.local("country"), (0.03, None)),
            **forms.declarations(),
        }
    )
    # Half of those who register twice let the browser fill in the form again.
    _, earliest, of_person = np.unique(person, return_index=True, return_inverse=True)
    source = np.where(
        dice.chance(0.5) & ~is_placeholder & ~is_placeholder[earliest[of_person]], earliest[of_person], row
    )
    badge = FIRST_BADGE + np.where(dice.chance(world.mix.wrong_badge / 3), dice.below(dice.size or 1), row)
    is_cancelled = dice.chance(0.025)
    is_present = dice.chance(0.8) & ~is_cancelled
    rows = {
        "Registration ID": ids,
        "Badge ID": digits(badge),
        **{name: details[name].take(source) for name in details.column_names},
        "Status": where(is_cancelled, "Cancelled", "Confirmed"),
        "Registered At": moments(year, np.sort(dice.below(120 * DAY)) - 120 * DAY),
        "Checked In At": where(is_present, moments(year, dice.below(3) * DAY + dice.below(DAY // 4)), None),
    }
    true_person = where(is_placeholder, join("seat-", ids), digits(person))
    truth = pa.table({"registration_id": ids, "true_person": true_person, **forms.true_standing()})
    truth = truth.append_column("true_employer", where(forms.is_freelance, None, digits(forms.employer)))
    truth = truth.append_column("true_country", pa.array([*world.mix.countries]).take(forms.country))
    truth = truth.append_column("true_days", pa.array(is_present * 1))
    met = is_present & ~is_placeholder
    return Export(pa.table(rows), truth), Hall(year, person[met], badge[met])


def scans(world: World, hall: Hall, strangers: np.ndarray, first_id: int) -> Export:
    """One exhibitor's scans. `strangers` are people who never registered for anything."""
    rng = world.rng
    count = int(min(MOST_SCANS, len(hall.person) * 0.3) * rng.uniform(0.4, 1)) + 1
    met = rng.choice(len(hall.person), count, replace=False)
    is_stranger = Dice(rng, count).chance(world.mix.never_registered)
    person = np.where(is_stranger, rng.choice(strangers, count), hall.person[met])
    # A stranger wears a lent badge, and the reprint desk hands out numbers that are already in use.
    is_reprint = Dice(rng, count).chance(world.mix.wrong_badge)
    badge = np.where(is_reprint, rng.choice(hall.badge, count), hall.badge[met])
    visit = rng.permutation(np.repeat(np.arange(count), 1 + Dice(rng, count).chance(0.07)))

    forms = Forms(world, person[visit], hall.year)
    dice = forms.dice
    ids = join("S", digits(first_id + np.arange(dice.size), 7))
    first, last = forms.names()
    seconds = np.sort(dice.below(3) * DAY + dice.below(DAY // 3))
    rows = {
        "Scan ID": ids,
        "Badge ID": dice.vary(digits(badge[visit]), (0.15, None)),
        "Name": pc.utf8_trim(dice.vary(join(first, " ", last), (0.12, join(last, ", ", first))), ", "),
        "Company": forms.company(),
        "Email": dice.vary(pc.utf8_lower(forms.email()), (0.55, None)),
        "Scanned At": moments(hall.year, seconds),
    }
    true_person = where(is_stranger[visit], None, digits(person[visit]))
    return Export(pa.table(rows), pa.table({"scan_id": ids, "true_person": true_person, **forms.true_standing()}))
