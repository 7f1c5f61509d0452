"""The real `badgelink review`, on a free port."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb
import pytest

from badgelink.app.cli import main
from tests.conftest import COMMAND


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])


@pytest.fixture
def warehouse_copy(warehouse_copy):
    """So small a portfolio may have no doubtful scan, so the least likely ones are put up for review."""
    with duckdb.connect(warehouse_copy.database) as db:
        db.execute("""
            update scan_matches set status = 'review' where scan_key in (
                select scan_key from scan_matches where person_id is not null order by match_probability, 1 limit 3)
        """)
    return warehouse_copy


@pytest.fixture
def decide(warehouse_copy, capsys):
    def run(*words, status=0):
        assert main(["decide", *map(str, words), "--warehouse", str(warehouse_copy.folder)]) == status
        return "".join(capsys.readouterr())

    return run


@contextmanager
def serving(warehouse):
    """A running server. It must print no error, which is where a name could leak."""
    command = [COMMAND, "review", "--port", "0", "--by", "Tester", "--warehouse", warehouse.folder]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        yield Server(process, process.stdout.readline().rpartition(" ")[2].strip().rstrip("/"))
    finally:
        process.kill()
        assert process.communicate()[1] == ""


@pytest.fixture
def server(warehouse_copy):
    with serving(warehouse_copy) as server:
        yield server
