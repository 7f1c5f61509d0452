"""Any site that the reviewer has open can send requests to loopback. None of them may read or decide anything."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Any port, because an SSH tunnel may change it. A site that points its own name at loopback still sends that name.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?")

_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "cache-control": "no-store",  # personal data stays out of the browser's cache
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class OwnPageOnly:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan" or _is_own(scope["method"], Headers(scope=scope)):
            await self._app(scope, receive, send_guarded)
        else:
            refusal = "Refused: this request came from another site. Type in the address that badgelink printed."
            await PlainTextResponse(refusal, 403)(scope, receive, send_guarded)


def _is_own(method: str, headers: Headers) -> bool:
    host = headers.get("host", "")
    # Browsers name the origin of every request that can change something.
    origins = {f"http://{host}", None} if method in ("GET", "HEAD") else {f"http://{host}"}
    return (
        _LOOPBACK.fullmatch(host) is not None
        and headers.get("origin") in origins
        and headers.get("sec-fetch-site", "none") in ("none", "same-origin")
    )
