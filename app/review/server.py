"""The review page's server. It listens on loopback only, and logs no request, since a search holds a name."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from badgelink.app.review import correction_pages, people_pages, queue_pages, record_pages, steps
from badgelink.app.review.desk import Desk
from badgelink.app.review.guard import OwnPageOnly
from badgelink.app.review.visit import endpoint
from badgelink.assets.errors import BadgelinkError

HOST = "127.0.0.1"
_WATCH_SECONDS = 1

_PAGES = [
    ("GET", "/", queue_pages.start),
    ("GET", "/queue/{queue}", queue_pages.show),
    ("POST", "/queue/{queue}", queue_pages.answer),
    ("POST", "/queue/{queue}/skipped", queue_pages.show_skipped),
    ("POST", "/undo", steps.undo),
    ("GET", "/search", people_pages.find),
    ("GET", "/compare", people_pages.compare_two),
    ("GET", "/person/{id:path}", people_pages.person),
    ("POST", "/person/{id:path}", people_pages.split_person),
    ("GET", "/decisions", record_pages.decisions),
    ("POST", "/decisions", record_pages.withdraw),
    ("GET", "/labels", record_pages.labels),
    ("GET", "/corrections", correction_pages.corrections),
    ("POST", "/corrections", correction_pages.withdraw),
    ("GET", "/companies", correction_pages.companies),
    ("POST", "/companies", correction_pages.regroup),
    ("GET", "/pins/{id}", correction_pages.pins),
    ("POST", "/pins/{id}", correction_pages.pin),
    ("POST", "/reviewer", record_pages.sign),
]


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise BadgelinkError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from error


def serve(desk: Desk, reviewer: str, listener: socket.socket) -> None:
    app = Starlette(
        routes=[
            *(Route(path, endpoint(handle), methods=[method]) for method, path, handle in _PAGES),
            Mount("/static", StaticFiles(packages=[("badgelink.app.review", "static")])),
        ],
        middleware=[Middleware(OwnPageOnly)],
        lifespan=_watching,
    )
    app.state.desk, app.state.reviewer, app.state.seats = desk, reviewer, {}
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", proxy_headers=False)
    uvicorn.Server(config).run([listener])


@asynccontextmanager
async def _watching(app: Starlette) -> AsyncIterator[None]:
    """Open a new warehouse before anybody has to wait for it, and let go of an old one that an erasure replaced."""

    async def watch() -> None:
        while True:
            with suppress(BadgelinkError):  # the next request meets the same problem, and shows it
                app.state.desk.refresh()
            await asyncio.sleep(_WATCH_SECONDS)

    task = asyncio.create_task(watch())
    yield
    task.cancel()
