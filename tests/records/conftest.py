import shutil

import pytest

from badgelink.assets.warehouse import Warehouse
from tests.records.visitors import Site, add_expo


@pytest.fixture(scope="session")
def expo(made_once, portfolio, badgelink):
    """The simulated portfolio with the show `expo` added. Decisions settle who is who, whatever the model thinks."""

    def make(folder):
        add_expo(shutil.copytree(portfolio.data, folder / "data"))
        badgelink("run", cwd=folder)
        site = Site(folder / "data", Warehouse(folder / "warehouse"))
        ids = site.ids()
        for other in ("Z1", "Z3", "Z4"):
            if ids[other] != ids["Z2"]:
                badgelink("decide", "same", "Z2", other, cwd=folder)
        badgelink("decide", "different", "T1", "T2", cwd=folder)
        badgelink("run", cwd=folder)

    folder = made_once("expo", make)
    return Site(folder / "data", Warehouse(folder / "warehouse"))


@pytest.fixture
def site(expo, tmp_path):
    return Site(
        shutil.copytree(expo.data, tmp_path / "data"),
        Warehouse(shutil.copytree(expo.warehouse.folder, tmp_path / "warehouse")),
    )
