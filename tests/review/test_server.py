"""The review server's answers to requests that its own page would not send."""

import re
import shutil
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

from tests.review.helpers import stored

ANSWER = {"item": "1_2", "verdict": "same"}


def send(server, path, form=None, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def test_other_sites_can_neither_read_nor_decide(server, warehouse_copy):
    assert server.address.startswith("http://127.0.0.1:")
    strangers = [
        {"Host": f"other.example:{server.port}", "Origin": f"http://other.example:{server.port}"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Origin": "null"},
        {"Origin": server.address, "Sec_Fetch_Site": "cross-site"},
    ]
    for headers in strangers:
        assert send(server, "/search?q=a", **headers)[0] == 403
        assert send(server, "/queue/people", ANSWER, **headers)[0] == 403
    assert send(server, "/queue/people", ANSWER)[0] == 403
    assert stored(warehouse_copy) == []

    status, _, headers = send(server, "/search?q=a", Host="localhost:9000")  # as through an SSH tunnel
    assert status == 200
    assert re.match("default-src 'none';.*frame-ancestors 'none'", headers["content-security-policy"])
    assert "unsafe" not in headers["content-security-policy"]


def test_a_bad_form_stores_nothing_and_one_sent_twice_is_stored_once(server, warehouse_copy):
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', send(server, "/queue/people")[1])
    answer = ANSWER | dict(hidden)
    for fault in ({"item": ""}, {"item": "2"}, {"item": "//x"}, {"item": "1_" + "9" * 19}, {"verdict": "unclear"}):
        assert send(server, "/queue/people", answer | fault, Origin=server.address)[0] == 400
    for queue, fault in (("audit", {}), ("scan", {}), ("people", {"seal": ""}), ("people", {"item": "1_2"})):
        assert send(server, f"/queue/{queue}", answer | fault, Origin=server.address)[0] == 303
    assert send(server, "/person/nobody")[0] == 400
    assert stored(warehouse_copy) == []
    for _ in range(2):
        assert send(server, "/queue/people", answer, Origin=server.address)[0] == 303
    assert len(stored(warehouse_copy)) == 1


def test_the_page_outlives_a_deleted_database(server, warehouse_copy, built):
    warehouse_copy.database.unlink()
    status, text, _ = send(server, "/queue/people")
    assert status == 400
    assert "badgelink run" in text
    shutil.copy(built.database, warehouse_copy.folder / "copy").rename(warehouse_copy.database)
    assert send(server, "/queue/people")[0] == 200


def test_a_taken_port_is_named(server, warehouse_copy, badgelink):
    done = badgelink("review", "--port", server.port, "--warehouse", warehouse_copy.folder, check=False)
    assert done.returncode == 1
    assert "--port" in done.stderr
