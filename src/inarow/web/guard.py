"""What a request must pass before the API sees it: who sent it, and how large it is."""

import asyncio
import ipaddress
import json
import re
from collections.abc import Collection, Mapping

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inarow._io.nesting import nests_deeper
from inarow.errors import brief

MAX_BODY = 16_384
MAX_NESTING = 64
BODY_SECONDS = 10

_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    """Any page that the user visits can send requests to a local server, so foreign ones are refused.

    The Origin header gives such a page away, unless its own name has been pointed at this machine, and
    then the Host header does.
    """

    def __init__(
        self, app: ASGIApp, hosts: Collection[str], origins: Collection[str], larger: Mapping[str, int]
    ) -> None:
        """`larger` has the limits of the paths whose bodies may exceed MAX_BODY."""
        self._app, self._origins, self._larger = app, origins, larger
        self._hosts = _LOOPBACK | {host.lower() for host in hosts}
        # A server on every interface is reached by address, and an address cannot be pointed elsewhere.
        self._any_address = bool(self._hosts & {"0.0.0.0", "::"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_sender(Headers(scope=scope))
            body = _check_json(await _read_body(receive, self._larger.get(scope["path"], MAX_BODY)))
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code)
            return await refusal(scope, receive, send_with_headers)

        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        # Every body is JSON, so `curl -d` needs no header to say so.
        MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self._app(scope, receive_again, send_with_headers)

    def _check_sender(self, headers: Headers) -> None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        match = _HOST.fullmatch(host)
        name = (match[1] or match[2]) if match else ""
        if not name or not (name in self._hosts or (self._any_address and _is_address(name))):
            raise HTTPException(403, f"the Host {brief(host)} is foreign: see inarow serve --allow-host")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}", *self._origins):
            raise HTTPException(
                403, f"the Origin {brief(origin)} is foreign: see inarow serve --allow-origin"
            )


async def _read_body(receive: Receive, most: int) -> bytes:
    body, more = b"", True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more:
                message = await receive()
                body, more = body + message.get("body", b""), message.get("more_body", False)
                if len(body) > most:
                    raise HTTPException(413, f"a request's body takes at most {most:,} bytes")
    except TimeoutError:
        raise HTTPException(408, f"a request's body must arrive within {BODY_SECONDS} s") from None
    return body


def _check_json(body: bytes) -> bytes:
    """FastAPI would refuse some of these without saying why."""
    try:
        if nests_deeper(text := body.decode(json.detect_encoding(body)), MAX_NESTING):
            raise HTTPException(422, f"a request's body nests at most {MAX_NESTING} lists and objects")
        json.loads(text or "{}")
    except json.JSONDecodeError as error:
        raise HTTPException(422, f"the body is not JSON, at character {error.pos + 1}: {error.msg}") from None
    except UnicodeDecodeError:
        raise HTTPException(422, "the body is not JSON: its text is not UTF-8") from None
    except ValueError:
        raise HTTPException(422, "the body is not JSON that can be read: a number is too long") from None
    return body


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
