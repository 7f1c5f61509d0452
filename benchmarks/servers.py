"""The two servers: how fast the review page answers, and how long a run takes when Dagster launches it."""

import json
import re
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from statistics import median
from typing import Any
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from bs4 import BeautifulSoup

from badgelink.assets.intake.editions import find_editions
from badgelink.orchestration.jobs import JOB, partition_tags
from benchmarks.processes import serving
from benchmarks.subjects import Subject, Table

REQUESTS = 30
PATIENCE_SECONDS = 3600
LOCATIONS = "{repositoriesOrError {... on RepositoryConnection {nodes {name location {name}}}}}"
LAUNCH = """mutation($run: ExecutionParams!) {
    launchRun(executionParams: $run) {__typename ... on LaunchRunSuccess {run {id}} ... on Error {message}}
}"""
STATUS = "query($id: ID!) {runOrError(runId: $id) {... on Run {status startTime endTime}}}"


class Client:
    """Talks to one server that the benchmark started, never through a proxy."""

    def __init__(self, address: str) -> None:
        self._address, self._opener = address, build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def fetch(self, path: str, body: str | None = None, kind: str = "x-www-form-urlencoded") -> tuple[str, float]:
        """The page, after any redirect, and the seconds that it took."""
        headers = {"Origin": self._address, "Content-Type": f"application/{kind}"}
        started = time.perf_counter()
        with self._opener.open(Request(self._address + path, body.encode() if body else None, headers)) as response:
            return response.read().decode(), time.perf_counter() - started

    def graphql(self, query: str, **variables: object) -> Any:
        page, _ = self.fetch("/graphql", json.dumps({"query": query, "variables": variables}), "json")
        [answer] = json.loads(page)["data"].values()
        return answer


def review(subject: Subject) -> Table:
    warehouse = subject.warehouse_copy()
    with warehouse.read() as db:
        some = f"from registrations where last_name is not null order by registration_key limit {REQUESTS}"
        searches = db.execute(f"select concat_ws(' ', first_name, last_name), last_name[:3] {some}").fetchall()
    started = time.perf_counter()
    with serving("review", "--warehouse", warehouse.folder, "--port", 0, "--no-browser") as server:
        [address] = re.findall(r"http://[\d.:]+", server.stdout.readline() if server.stdout else "")
        client = Client(address)
        page, _ = client.fetch("/queue/people")
        taken = {"start, to the first pair": [time.perf_counter() - started], "answer, to the next pair": []}
        while len(taken["answer, to the next pair"]) < REQUESTS and (form := _question_form(page)):
            page, seconds = client.fetch("/queue/people", urlencode([*form, ("verdict", "different")]))
            taken["answer, to the next pair"].append(seconds)
        for name, texts in zip(
            ("search for a name", "search for three letters"), zip(*searches, strict=True), strict=True
        ):
            taken[name] = [client.fetch(f"/search?{urlencode({'q': text})}")[1] for text in texts]
    rows = [(name, len(s), f"{1000 * median(s):,.0f}", f"{1000 * max(s):,.0f}") for name, s in taken.items() if s]
    return [("review page", "requests", "median ms", "slowest ms"), *rows]


def _question_form(page: str) -> list[tuple[str, str]]:
    fields = BeautifulSoup(page, "html.parser").select("form:has(input[name=item]) input[type=hidden]")
    return [(str(field["name"]), str(field["value"])) for field in fields]


def dagster(subject: Subject) -> Table:
    """A full run into an empty warehouse, launched as the UI launches one, with the UI and its daemon running."""
    data = subject.data_copy()
    with (data / "badgelink.toml").open("a+", encoding="utf-8") as settings:
        settings.seek(0)
        if "[schedule]" not in settings.read():  # keep the sensor from doing the work first
            settings.write(f"\n[schedule]\nsettle_seconds = {PATIENCE_SECONDS}\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client, editions = Client(f"http://127.0.0.1:{port}"), [edition.key for edition in find_editions(data)]
    tags = [{"key": key, "value": value} for key, value in partition_tags(editions, editions).items()]

    started = time.perf_counter()
    with serving("ui", data, "--warehouse", subject.bench.folder(), "--port", port) as server:

        def wait_for(question: Callable[[], Any]) -> Any:
            while server.poll() is None and time.perf_counter() - started < PATIENCE_SECONDS:
                with suppress(URLError):  # not listening yet
                    if answer := question():
                        return answer
                time.sleep(0.5)
            raise SystemExit("Dagster stopped, or never answered.")

        [repository] = wait_for(lambda: client.graphql(LOCATIONS).get("nodes"))
        ready = time.perf_counter()
        job = {
            "repositoryLocationName": repository["location"]["name"],
            "repositoryName": repository["name"],
            "jobName": JOB,
        }
        launched = client.graphql(LAUNCH, run={"selector": job, "executionMetadata": {"tags": tags}})
        if "run" not in launched:
            raise SystemExit(f"Dagster did not launch the run: {launched}")
        run = wait_for(lambda: (found := client.graphql(STATUS, id=launched["run"]["id"]))["endTime"] and found)
        ended = time.perf_counter()
    if run["status"] != "SUCCESS":
        raise SystemExit(f"The run that Dagster launched ended as {run['status']}.")
    seconds = {
        "start of `badgelink ui`": ready - started,
        "launch to finish, queue included": ended - ready,
        "the run itself": run["endTime"] - run["startTime"],
    }
    return [("Dagster", "seconds"), *((name, f"{taken:.1f}") for name, taken in seconds.items())]
