"""The REST API: each query of the service at /api/NAME, and the viewer's own questions under /api/viewer."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from edgehop import EdgeHopError, NotIndexedError, Plugins, Queries, Repository, StoreError
from edgehop_tools.catalog import served_tools
from edgehop_web import scenes
from edgehop_web.guard import MAX_REQUEST_BYTES, refusal
from edgehop_web.repositories import Repositories
from edgehop_web.workspace import workspace

Arguments = dict[str, Any]


def routes(repositories: Repositories) -> list[Route]:
    names = [tool.name for tool in served_tools(Plugins.load())]
    offered = [name for name in names if not any(argument.about.writes for argument in Queries.describe(name)[1])]

    def queries_for(arguments: Arguments, find: Callable[[str | None], Repository], *, refresh: bool = True) -> Queries:
        repo, branch = arguments.pop("repo", None), arguments.pop("branch", None)
        if not isinstance(repo, str | None) or not isinstance(branch, str | None):
            raise EdgeHopError("'repo' and 'branch' must be strings.")
        return Queries(find(repo), branch or None, refresh=refresh)

    def query(name: str, arguments: Arguments) -> object:
        name = name.replace("-", "_")
        if name not in offered:
            raise HTTPException(404, f"There is no query '{name}' over HTTP; /api lists them.")
        return queries_for(arguments, repositories.find).ask(name, arguments)

    def viewer_question(name: str, arguments: Arguments) -> object:
        if name == "workspace":
            return workspace(repositories, queries_for(arguments, repositories.find_key))
        if name not in scenes.QUESTIONS:
            raise HTTPException(404, f"The viewer has no question '{name}'.")
        # The viewer asks for the workspace first and then every second or so, which keeps the graph fresh.
        with queries_for(arguments, repositories.find_key, refresh=False).open() as context:
            return scenes.ask(context, name, arguments)

    return [
        Route("/api", _endpoint(lambda *_: _catalogue(offered))),
        Route("/api/viewer/{name}", _endpoint(viewer_question)),
        Route("/api/{name}", _endpoint(query), methods=["GET", "POST"]),
    ]


def _catalogue(names: list[str]) -> object:
    def entry(name: str) -> object:
        description, arguments = Queries.describe(name)
        listed = [{"name": a.wire_name, "type": a.type.__name__, "required": a.required} for a in arguments]
        return {"path": f"/api/{name}", "description": description, "arguments": listed}

    return {"queries": [entry(name) for name in names]}


def _endpoint(answer: Callable[[str, Arguments], object]) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        try:
            arguments = dict(request.query_params) | await _body(request)
            result = await run_in_threadpool(answer, request.path_params.get("name", ""), arguments)
        except HTTPException as error:
            return refusal(error.status_code, error.detail)
        except EdgeHopError as error:
            status = 404 if isinstance(error, NotIndexedError) else 503 if isinstance(error, StoreError) else 400
            return refusal(status, str(error))
        return Response(msgspec.json.encode(result), media_type="application/json")

    return respond


async def _body(request: Request) -> Arguments:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise HTTPException(413, f"The request is larger than the limit of {MAX_REQUEST_BYTES >> 20} MiB.")
    try:
        return msgspec.json.decode(body or b"{}", type=dict[str, str | int | float | bool | None])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise EdgeHopError(f"The body must be a JSON object of arguments: {error}.") from error
