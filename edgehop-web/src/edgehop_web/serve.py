"""`edgehop serve`."""

import errno
import ipaddress
import re
import socket
import sys
import webbrowser
from contextlib import closing, suppress
from threading import Thread
from typing import Final
from urllib.parse import quote

import click
import uvicorn

from edgehop import EdgeHopError, NotIndexedError, Queries, Repository
from edgehop_tools import terminal
from edgehop_web.repositories import Repositories
from edgehop_web.scenes.maps import whole_map

DEFAULT_PORT: Final = 7433

_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]{16,}")


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"Default: {DEFAULT_PORT}, or any free one if that is taken."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the viewer in the default browser.")
@click.option("--repo", metavar="NAME|PATH", help="The repository to open on; by default, the one around this folder.")
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", help="Where to listen. Any but loopback needs a token.")
@click.option("--token", envvar="EDGEHOP_TOKEN", help="A secret that every request must carry. Or set EDGEHOP_TOKEN.")
def serve(port: int | None, open_browser: bool, repo: str | None, host: str, token: str | None) -> None:
    """Serve the viewer at /, the queries at /api and MCP at /mcp. No request can change a file."""
    if token is None and not _is_loopback(host):
        raise EdgeHopError(
            f"Listening on '{host}' shows your source to the network; set EDGEHOP_TOKEN or pass --token."
        )
    if token is not None and not _TOKEN.fullmatch(token):
        raise EdgeHopError("The token must be at least 16 characters: ASCII letters, digits and ._~+/=- only.")
    with closing(Repositories(Repository.locate(repo))) as repositories, closing(_listen(host, port)) as listener:
        _bring_up_to_date(repositories.default)
        server = _server(repositories, host if _is_loopback(host) else None, token)
        Thread(target=_prepare_first_view, args=[repositories.default], daemon=True).start()
        _announce(repositories.default.name, _address(host, listener), token, open_browser)
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _server(repositories: Repositories, host: str | None, token: str | None) -> uvicorn.Server:
    from edgehop_web.app import build_app  # the MCP SDK takes a second to load, and an error should not wait for it

    app = build_app(repositories, host=host, token=token)
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _bring_up_to_date(repo: Repository) -> None:
    try:
        with terminal.progress() as progress, repo.view(progress=progress):
            pass
    except NotIndexedError:
        if not repo.store.branches():  # otherwise the viewer offers those
            raise


def _prepare_first_view(repo: Repository) -> None:
    """While the browser starts. If it fails, the viewer's own request will say why."""
    with suppress(EdgeHopError), Queries(repo, refresh=False).open() as context:
        whole_map(context)


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno in (errno.EADDRINUSE, errno.EACCES):
            return _listen(host, 0)
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise EdgeHopError(f"Cannot listen on {host}: {reason}. Choose another --port or --host.") from error


def _address(host: str, listener: socket.socket) -> str:
    name = "localhost" if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}/"


def _announce(name: str, address: str, token: str | None, open_browser: bool) -> None:
    terminal.say(f"Serving {name} at {address}", f"REST: {address}api  MCP: {address}mcp  Stop: Ctrl+C")
    if token:
        terminal.say("Add ?token=<your token> in a browser; elsewhere, send 'Authorization: Bearer <your token>'.")
    sys.stdout.flush()
    if open_browser:  # a terminal's browser would not return until it is closed
        Thread(
            target=webbrowser.open, args=[address + (f"?token={quote(token)}" if token else "")], daemon=True
        ).start()
