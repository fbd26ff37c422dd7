"""Who may talk to the studio. Handwriting is personal, and any open web page can send requests to this machine."""

import secrets
from collections.abc import Awaitable, Callable, Collection

from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from zihand.messages import Message
from zihand.studio.wording import error

MOST_UPLOAD, MOST_JSON = 100 * 2**20, 2 * 2**20  # bytes
UPLOADS = "/api/uploads/"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """`hosts` are the `name:port`s that the studio goes by. With a `secret`, nobody gets in without it."""

    def __init__(self, hosts: Collection[str], secret: str | None) -> None:
        self._hosts, self._secret = hosts, secret

    async def __call__(self, request: Request, onward: Callable[[Request], Awaitable[Response]]) -> Response:
        response = self._refusal(request) or await onward(request)
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "").lower()
        if host not in self._hosts:  # another site's name, pointed at this machine
            return error(403, Message("studio-wrong-host"))
        elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and request.url.path != "/"
        if elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return error(403, Message("studio-other-page"))
        if self._secret:
            cookie = f"zihand-{host.rpartition(':')[2]}"  # browsers share cookies between ports
            if self._is_secret(request.query_params.get("key", "")):
                welcome = RedirectResponse("/")
                welcome.set_cookie(cookie, self._secret, httponly=True, samesite="lax")
                return welcome
            if not self._is_secret(request.cookies.get(cookie, "")):
                return error(403, Message("studio-no-secret"))
        most = MOST_UPLOAD if request.url.path.startswith(UPLOADS) else MOST_JSON
        length = headers.get("content-length", "0")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > most:
            return error(413, Message("studio-too-large", most=most // 2**20))
        return None

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), (self._secret or "").encode())
