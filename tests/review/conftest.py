"""The real `badgelink review`, on a free port."""

import subprocess
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from tests.conftest import COMMAND


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen
    address: str

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])


@pytest.fixture
def serve():
    """`serve(warehouse)` starts a server. It must print no error, which is where a name could leak."""

    def start(warehouse):
        command = [COMMAND, "review", "--port", "0", "--by", "Tester", "--warehouse", warehouse.folder]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        running.callback(stop, process)
        return Server(process, process.stdout.readline().rpartition(" ")[2].strip().rstrip("/"))

    def stop(process):
        process.kill()
        assert process.communicate()[1] == ""

    with ExitStack() as running:
        yield start


@pytest.fixture
def server(serve, warehouse_copy):
    return serve(warehouse_copy)
