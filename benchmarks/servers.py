"""The two servers: how fast the review page answers, and how long a run takes when Dagster launches it."""

import json
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, Self
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from bs4 import BeautifulSoup

from badgelink.assets.intake.editions import find_editions
from badgelink.orchestration.jobs import refresh_job
from badgelink.orchestration.partitions import RANGE_END, RANGE_START
from benchmarks.processes import BADGELINK
from benchmarks.subjects import Subject, Table

REQUESTS = 30
PATIENCE_SECONDS = 3600
LOCATIONS = "{repositoriesOrError {... on RepositoryConnection {nodes {name location {name}}}}}"
LAUNCH = """mutation($run: ExecutionParams!) {
    launchRun(executionParams: $run) {__typename ... on LaunchRunSuccess {run {id}} ... on Error {message}}
}"""
STATUS = "query($id: ID!) {runOrError(runId: $id) {... on Run {status startTime endTime}}}"


class Server:
    """A badgelink server on a free loopback port, which ends, with all its children, when the block does."""

    def __init__(self, log: Path, *arguments: object) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._address, self._log = f"http://127.0.0.1:{port}", log
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.started = time.perf_counter()
        with log.open("w") as file:
            words = list(map(str, (BADGELINK, *arguments, "--port", port)))
            self._process = subprocess.Popen(words, stdout=file, stderr=file, start_new_session=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def wait_for(self, question: Callable[[], Any], pause: float) -> Any:
        while self._process.poll() is None and time.perf_counter() - self.started < PATIENCE_SECONDS:
            try:
                if answer := question():
                    return answer
            except URLError as error:
                if not isinstance(error.reason, ConnectionRefusedError):  # which only means not listening yet
                    raise
            time.sleep(pause)
        raise SystemExit(f"The server stopped, or never answered:\n{self._log.read_text()[-2000:]}")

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
    with Server(subject.bench.folder() / "log", "review", "--warehouse", warehouse.folder, "--no-browser") as server:
        page, _ = server.wait_for(lambda: server.fetch("/queue/people"), pause=0.05)
        taken = {"start, to the first pair": [time.perf_counter() - server.started], "answer, to the next pair": []}
        while len(taken["answer, to the next pair"]) < REQUESTS and (form := _question_form(page)):
            page, seconds = server.fetch("/queue/people", urlencode([*form, ("verdict", "different")]))
            taken["answer, to the next pair"].append(seconds)
        for name, texts in zip(
            ("search for a name", "search for three letters"), zip(*searches, strict=True), strict=True
        ):
            taken[name] = [server.fetch(f"/search?{urlencode({'q': text})}")[1] for text in texts]
    rows = [(name, len(s), f"{1000 * median(s):,.0f}", f"{1000 * max(s):,.0f}") for name, s in taken.items() if s]
    return [("review page", "requests", "median ms", "slowest ms"), *rows]


def _question_form(page: str) -> list[tuple[str, str]]:
    form = BeautifulSoup(page, "html.parser").find("form", action="/queue/people")
    fields = form.find_all("input", type="hidden") if form else []
    return [(str(field["name"]), str(field["value"])) for field in fields]


def dagster(subject: Subject) -> Table:
    """A full run into an empty warehouse, launched as the UI launches one, with the UI and its daemon running."""
    data = subject.data_copy()
    with (data / "badgelink.toml").open("a+", encoding="utf-8") as settings:
        settings.seek(0)
        if "[schedule]" not in settings.read():  # keep the sensor from doing the work first
            settings.write(f"\n[schedule]\nsettle_seconds = {PATIENCE_SECONDS}\n")
    editions, scratch = [edition.key for edition in find_editions(data)], subject.bench.folder()
    tags = [{"key": RANGE_START, "value": editions[0]}, {"key": RANGE_END, "value": editions[-1]}]
    with Server(scratch / "log", "ui", data, "--warehouse", scratch / "warehouse") as server:
        [repository] = server.wait_for(lambda: server.graphql(LOCATIONS).get("nodes"), pause=0.5)
        ready = time.perf_counter()
        job = {
            "repositoryLocationName": repository["location"]["name"],
            "repositoryName": repository["name"],
            "jobName": refresh_job.name,
        }
        launched = server.graphql(LAUNCH, run={"selector": job, "executionMetadata": {"tags": tags}})
        if "run" not in launched:
            raise SystemExit(f"Dagster did not launch the run: {launched}")
        run_id = launched["run"]["id"]
        server.wait_for(lambda: server.graphql(STATUS, id=run_id)["endTime"], pause=0.5)
        run = server.graphql(STATUS, id=run_id)
        ended = time.perf_counter()
    if run["status"] != "SUCCESS":
        raise SystemExit(f"The run that Dagster launched ended as {run['status']}.")
    seconds = {
        "start of `badgelink ui`": ready - server.started,
        "launch to finish, queue included": ended - ready,
        "the run itself": run["endTime"] - run["startTime"],
    }
    return [("Dagster", "seconds"), *((name, f"{taken:.1f}") for name, taken in seconds.items())]
