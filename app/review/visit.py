"""One request: who sent it, what it says, and how a page is given back."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from badgelink.app.decisions.status import short_ids, short_time
from badgelink.app.review.desk import QUEUES, Desk
from badgelink.app.review.seats import Seat
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.reports.evidence_text import counted_rows
from badgelink.assets.store.authors import author
from badgelink.assets.text import counted, percent, signed

NOT_UNDERSTOOD = "The form was not understood. Load the page again."

_SEAT, _NAME = "badgelink_seat", "badgelink_reviewer"
_NAME_HEADER = "badgelink-reviewer"
_YEAR = 365 * 24 * 3600

_TEMPLATES = Environment(
    loader=ChoiceLoader([PackageLoader("badgelink.app.review"), PackageLoader("badgelink.assets.reports")]),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    finalize=lambda value: "" if value is None else value,
)
_TEMPLATES.filters |= {each.__name__: each for each in (counted, counted_rows, percent, short_ids, short_time, signed)}


@dataclass(frozen=True)
class Visit:
    desk: Desk
    seat: Seat
    seats: list[Seat]
    reviewer: str
    path: dict[str, str]
    fields: QueryParams  # of the address, or of the form that was posted
    came_from: str  # the address of the page that sent it

    def numbers(self, field: str) -> list[int]:
        words = [word for value in self.fields.getlist(field) for word in value.split("_")]
        if not all(word.isdecimal() and len(word) < 20 and int(word) < 2**63 for word in words):
            raise BadgelinkError(NOT_UNDERSTOOD)
        return list(map(int, words))

    def page(self, template: str, tab: str, **values: Any) -> Response:
        html = _TEMPLATES.get_template(template).render(
            tab=tab,
            queues=[(queue, title, self.desk.count(queue)) for queue, title in QUEUES.items()],
            contradictions=len(self.desk.worklist.contradictions),
            reviewer=self.reviewer,
            notice=self.seat.take_notice(),
            last_step=self.seat.steps[-1] if self.seat.steps else None,
            **values,
        )
        return HTMLResponse(html)


def go_to(address: str) -> Response:
    return RedirectResponse(address, 303)


def endpoint(handle: Callable[[Visit], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Handlers run one at a time on the event loop, on purpose: they are short, and so the desk needs no lock."""

    async def answer(request: Request) -> Response:
        state = request.app.state
        fields = QueryParams(await request.body()) if request.method == "POST" else request.query_params
        token = request.cookies.get(_SEAT) or secrets.token_hex(16)
        seat = state.seats.setdefault(token, Seat())
        # The script sends the name that is on the screen with every request. Without it, only the name's own form does.
        known_as = author(unquote(request.cookies.get(_NAME, "")) or state.reviewer)
        typed = unquote(request.headers.get(_NAME_HEADER, "")) or fields.get("reviewer", "")
        reviewer = author(typed.strip() or known_as)
        came_from = request.headers.get("referer", "/")
        try:
            state.desk.refresh()
            seats = list(state.seats.values())
            response = handle(Visit(state.desk, seat, seats, reviewer, request.path_params, fields, came_from))
        except BadgelinkError as error:
            response = HTMLResponse(_TEMPLATES.get_template("problem.html").render(problem=str(error)), 400)
        if _SEAT not in request.cookies:
            response.set_cookie(_SEAT, token, httponly=True, samesite="strict")
        if reviewer != known_as:
            response.set_cookie(_NAME, quote(reviewer, safe=""), max_age=_YEAR, httponly=True, samesite="strict")
        return response

    return answer
