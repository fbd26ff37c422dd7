"""Start the studio: on loopback, or on the local network behind a secret link."""

import ipaddress
import secrets
import socket
from collections.abc import Callable
from pathlib import Path

import ifaddr
import uvicorn
from threadpoolctl import threadpool_limits

from zihand.errors import OutputError
from zihand.messages import Message
from zihand.studio.app import create_app

USUAL_PORT = 8642


def serve(hand: Path, port: int | None, lan: bool, announce: Callable[[str, list[str]], None]) -> None:
    """Run until interrupted. `announce` gets the link for this machine, and those for others, once it is listening."""
    others = _addresses() if lan else []
    if lan and not others:
        raise OutputError(Message("studio-no-network"))
    with _listening("0.0.0.0" if lan else "127.0.0.1", port) as listener:
        port, secret = listener.getsockname()[1], secrets.token_urlsafe(18) if lan else None
        hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost", *others)]
        app = create_app(hand, hosts, secret)
        own, _, *links = (f"http://{host}/" + f"?key={secret}" * lan for host in hosts)
        announce(own, links)
        with threadpool_limits(1):  # as every call does; and so glyphs here are those of the font
            uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False, ws="none")).run([listener])


def _listening(address: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((address, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(address, 0)
        raise OutputError(Message("studio-port", port=port, cause=error.strerror)) from error


def _addresses() -> list[str]:
    """This machine's, the likeliest to be a home network's first."""
    found = {ipaddress.IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4}
    usable = (address for address in found if not address.is_loopback and not address.is_link_local)
    return sorted(map(str, usable), key=lambda address: (not address.startswith("192.168."), address))
