"""The web application: the viewer's files, REST and MCP, all behind one guard."""

import mimetypes
from pathlib import Path

from mcp.server.transport_security import TransportSecuritySettings
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from edgehop_tools.mcp import build_server
from edgehop_web import rest
from edgehop_web.guard import MAX_REQUEST_BYTES, Guard
from edgehop_web.repositories import Repositories

VIEWER = Path(__file__).with_name("viewer")


def build_app(repositories: Repositories, *, host: str | None = "127.0.0.1", token: str | None = None) -> ASGIApp:
    for suffix, media_type in ((".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")):
        mimetypes.add_type(media_type, suffix)  # the Windows registry may say otherwise, and browsers are strict
    app = build_server(allow_writes=False, locate=repositories.find).streamable_http_app(
        stateless_http=True,
        json_response=True,
        max_request_body_size=MAX_REQUEST_BYTES,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),  # the guard's job
        custom_starlette_routes=rest.routes(repositories),
    )
    app.routes.append(Mount("/", StaticFiles(directory=VIEWER, html=True)))
    return Guard(app, host=host, token=token)
