"""One request: who sent it, what it says, and how a page is given back."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from badgelink.app.decisions.status import short_ids, short_time
from badgelink.app.review.desk import QUEUES, Desk
from badgelink.app.review.seats import Seat
from badgelink.assets.errors import BadgelinkError
from badgelink.assets.store.authors import author
from badgelink.assets.store.claims import Keys
from badgelink.assets.text import counted, counted_rows, percent

_SEAT, _NAME = "badgelink_seat", "badgelink_reviewer"
_YEAR = 365 * 24 * 3600

_TEMPLATES = Environment(
    loader=PackageLoader("badgelink.app.review"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    finalize=lambda value: "" if value is None else value,
)
_TEMPLATES.filters |= {"counted": counted, "percent": percent, "short_ids": short_ids, "short_time": short_time}
_TEMPLATES.filters["counted_rows"] = counted_rows


@dataclass(frozen=True)
class Visit:
    desk: Desk
    seat: Seat
    seats: list[Seat]
    reviewer: str
    path: dict[str, str]
    fields: QueryParams  # of the address, or of the form that was posted

    def keys(self, field: str) -> Keys:
        words = [word for value in self.fields.getlist(field) for word in value.split()]
        if not all(word.isdecimal() and len(word) < 20 and int(word) < 2**63 for word in words):
            raise BadgelinkError("The form was not understood. Load the page again.")
        return frozenset(map(int, words))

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


def sign_as(response: Response, name: str) -> Response:
    response.set_cookie(_NAME, quote(name, safe=""), max_age=_YEAR, httponly=True, samesite="strict")
    return response


def endpoint(handle: Callable[[Visit], Response]) -> Callable[[Request], Awaitable[Response]]:
    """Handlers run one at a time on the event loop, on purpose: they are short, and so the desk needs no lock."""

    async def answer(request: Request) -> Response:
        state = request.app.state
        fields = QueryParams(await request.body()) if request.method == "POST" else request.query_params
        token = request.cookies.get(_SEAT) or secrets.token_hex(16)
        seat = state.seats.setdefault(token, Seat())
        reviewer = author(unquote(request.cookies.get(_NAME, "")) or state.reviewer)
        try:
            state.desk.refresh()
            response = handle(
                Visit(state.desk, seat, list(state.seats.values()), reviewer, request.path_params, fields)
            )
        except BadgelinkError as error:
            response = HTMLResponse(_TEMPLATES.get_template("problem.html").render(problem=str(error)), 400)
        if _SEAT not in request.cookies:
            response.set_cookie(_SEAT, token, httponly=True, samesite="strict")
        return response

    return answer
