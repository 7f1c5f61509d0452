"""An edition that vanishes or shrinks keeps its rows, and fails the run, until the loss is confirmed."""

import shutil

import pytest

from badgelink.assets.errors import BadgelinkError
from badgelink.assets.warehouse import Warehouse
from badgelink.assets.working.losses import Size, refuse_loss
from tests.orchestration.helpers import HEADER, history, published, query, visitors, write_export


@pytest.mark.parametrize("now", [None, Size(79, 100), Size(100, 59), Size(500, 0)])
def test_these_are_losses(now):
    with pytest.raises(BadgelinkError, match="had 100 registrations and 100 scans"):
        refuse_loss("expo/2024", Size(100, 100), now)


@pytest.mark.parametrize("now", [Size(80, 100), Size(100, 60), Size(500, 1)])
def test_these_are_not(now):
    assert refuse_loss("expo/2024", Size(100, 100), now) is None


def test_lost_rows_are_kept_until_the_loss_is_accepted(badgelink, tmp_path):
    data, warehouse = tmp_path / "data", Warehouse(tmp_path / "warehouse")
    lost = ["gone/2024", "headings/2024", "malformed/2024", "old-excel/2024", "shrunk/2024"]
    for number, edition in enumerate([*lost, "growing/2024", "renamed/2024"]):
        write_export(data, edition, visitors(10, first=10 * number))
    badgelink("run", cwd=tmp_path)
    before = published(warehouse)

    shutil.rmtree(data / "gone")
    (data / "headings/2024/registrations.csv").write_text(HEADER)
    write_export(data, "malformed/2024", [f"{row},one,too many" for row in visitors(10, first=20)])
    (data / "old-excel/2024/registrations.csv").rename(data / "old-excel/2024/registrations.xls")
    write_export(data, "shrunk/2024", visitors(7, first=40))
    write_export(data, "growing/2024", visitors(11, first=50))
    (data / "renamed").rename(data / "new name")
    shutil.rmtree(warehouse.work)  # as after an erasure or an upgrade
    badgelink("run", "--only", "growing", cwd=tmp_path)
    assert published(warehouse) == before | {"growing/2024": 11}

    failed = badgelink("run", cwd=tmp_path, check=False)
    assert failed.returncode == 1
    assert sorted(line.removeprefix("badgelink: ").split()[0] for line in failed.stderr.splitlines()) == lost
    assert "shrunk/2024 had 10 registrations and 0 scans, and its files now give 7 registrations" in failed.stderr
    kept = {"growing/2024": 11, "new name/2024": 10}
    assert published(warehouse) == dict.fromkeys(lost, 10) | kept
    assert query(warehouse, "select editions_not_loaded from run_info") == [(lost,)]
    assert badgelink("run", cwd=tmp_path, check=False).stderr == failed.stderr

    badgelink("run", "--accept-loss", cwd=tmp_path, installed=True)
    assert published(warehouse) == kept | {"shrunk/2024": 7}
    with history(warehouse) as instance:
        assert not {"gone/2024", "renamed/2024"} & set(instance.get_dynamic_partitions("badgelink_editions"))
    assert "Nothing has changed" in badgelink("run", cwd=tmp_path).stdout


def test_a_refusal_counts_even_in_an_export_that_has_lost_too_many_rows(badgelink, tmp_path):
    warehouse, export = Warehouse(tmp_path / "warehouse"), write_export(tmp_path / "data", "expo/2024", [])
    rows, header = visitors(10), HEADER.replace("\n", ",Consent")
    consenting = "select count(*) from people where len(consented_editions) > 0"
    export.write_text("\n".join([header, *(f"{row},Yes" for row in rows)]))
    badgelink("run", cwd=tmp_path)
    assert query(warehouse, consenting) == [(10,)]

    export.write_text("\n".join([header, f"{rows[0]},No", f"{rows[1]},Yes"]))
    assert badgelink("run", cwd=tmp_path, check=False).returncode == 1
    assert published(warehouse) == {"expo/2024": 10}
    assert query(warehouse, consenting) == [(9,)]
