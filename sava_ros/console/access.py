"""Who may use the console. It moves a robot, so no other site may reach it through the operator's browser."""

import hmac
import ipaddress
import socket
from pathlib import Path
from urllib.parse import urlsplit

from flask import Request, abort

from sava_ros.errors import ConfigError

LEAST_SECRET_CHARACTERS, MOST_SECRET_BYTES = 16, 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src blob:; frame-ancestors 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def read_secret(host: str, file: str) -> str:
    """Empty where none is given and none is needed."""
    if not (address := _address(host)):
        raise ConfigError(f"console_host:= takes an IP address, not {host!r}")
    if not file:
        if address.is_loopback:
            return ""
        raise ConfigError(
            f"a console on {host} needs console_secret:=FILE, as anyone who reaches it can move the robot"
        )
    with Path(file).expanduser().open(encoding="utf-8-sig", errors="replace") as opened:
        secret = opened.read(MOST_SECRET_BYTES + 1).strip()
    if not (LEAST_SECRET_CHARACTERS <= len(secret) <= MOST_SECRET_BYTES and secret.isascii() and secret.isprintable()):
        raise ConfigError(
            f"{file} must hold one line of {LEAST_SECRET_CHARACTERS} to {MOST_SECRET_BYTES} ASCII characters"
        )
    return secret


def check_access(request: Request, secret: str) -> None:
    # A name that another site has pointed at this machine is not one of these.
    host, own = urlsplit(f"//{request.host}").hostname or "", socket.gethostname().lower()
    address = _address(host)
    is_local = host == "localhost" or (address and address.is_loopback)
    if not (is_local or (secret and (address or host in (own, f"{own}.local")))):
        abort(403, "open the console by this machine's own address")
    if not request.path.startswith("/api/"):
        return
    is_foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
    if is_foreign or request.origin not in (None, f"http://{request.host}", f"https://{request.host}"):
        abort(403, "another site's page may not use the console")
    if secret and not hmac.compare_digest(
        request.headers.get("Authorization", "").encode(), f"Bearer {secret}".encode()
    ):
        abort(401, "the secret is wrong")
