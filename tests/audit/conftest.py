import csv

import pytest

from badgelink.assets.warehouse import Warehouse


@pytest.fixture(scope="session")
def reckless(made_once, badgelink, portfolio):
    """The portfolio merged from a very low probability, so that there are errors to find. Do not change it."""
    return Warehouse(
        made_once("reckless", lambda to: badgelink("run", portfolio.data, "--warehouse", to, "--merge-at", 0.01))
    )


@pytest.fixture(scope="session")
def true_person(portfolio):
    """By a registration's full id, as sheets give it."""
    with (portfolio.truth / "registrations.csv").open(encoding="utf-8") as file:
        return {f"{r['show']}/{r['edition']}/{r['registration_id']}": r["true_person"] for r in csv.DictReader(file)}


@pytest.fixture
def fill_in(true_person):
    """Label a sheet with the truth, or with one word throughout. Returns its rows."""

    def fill(path, word=None, **dialect):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            row["label"] = word or (
                "same" if true_person[row["left_id"]] == true_person[row["right_id"]] else "different"
            )
        with path.open("w", encoding=dialect.pop("encoding", "utf-8"), newline="") as file:
            writer = csv.DictWriter(file, rows[0], **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return rows

    return fill
