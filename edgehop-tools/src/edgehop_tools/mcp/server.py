"""Answers the protocol's requests from the query service."""

import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Final

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

import edgehop
from edgehop import EdgeHopError, Plugins, Queries, Repository
from edgehop_tools.catalog import Tool, served_tools
from edgehop_tools.fitting import bounded, takes_budget
from edgehop_tools.mcp import resources, roots, schemas
from edgehop_tools.mcp.replies import Replies, clipped
from edgehop_tools.mcp.roots import Locate
from edgehop_tools.mcp.workers import Workers

_INSTRUCTIONS: Final = (
    "A graph of this repository's symbols, bound as the compiler binds them, followed across HTTP, JavaScript "
    "interop and messages, and brought up to date on every call. Prefer it to text search for questions of "
    "structure: query finds code by what it does, context explains one symbol, impact says what a change would "
    "break. Name a symbol as Type.Member, path:line, id, route or stack trace; names in replies can be passed back. "
    "Tools also take repo (a name from list_repos, or a path), branch, and format (the first listed is the default). "
    "Read a reply's notes: they say what it may lack. The resource edgehop://overview maps the architecture."
)
_log = logging.getLogger(__name__)

Find = Callable[[], Repository]
Request = ServerRequestContext[Any]


def build_server(
    *, locate: Locate = Repository.locate, allow_writes: bool = False, is_pinned: bool = True, format: str | None = None
) -> Server[Any]:
    """A server for any transport. `locate` gives the repository that a call names, or for None the default one.

    The client's roots can move the default to another of its worktrees, and unless it is pinned, to any repository.
    `format` is that of every reply whose call names none; with "text", replies are also brief unless it gives a limit.
    """
    handlers = _Handlers(locate, allow_writes, is_pinned, format)
    return Server(
        "edgehop",
        version=edgehop.__version__,
        instructions=_INSTRUCTIONS,
        lifespan=handlers.lifespan,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
    )


async def serve_stdio(repo: str | None, format: str | None = None) -> None:
    """Serve until stdin closes. Meanwhile the SDK keeps stray output, and child processes, off the two streams."""
    repo = roots.settle_default(repo)
    is_pinned = bool(repo or os.environ.get("EDGEHOP_REPO"))
    server = build_server(
        locate=lambda where: Repository.locate(where or repo), allow_writes=True, is_pinned=is_pinned, format=format
    )
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


class _Handlers:
    def __init__(self, locate: Locate, allow_writes: bool, is_pinned: bool, format_: str | None) -> None:
        self._format = format_
        self._locate, self._allow_writes, self._is_pinned = locate, allow_writes, is_pinned
        self._workers, self._replies = Workers(), Replies()
        self._tools = {tool.name: tool for tool in served_tools(Plugins.load()) if schemas.is_offered(tool)}

    @asynccontextmanager
    async def lifespan(self, _server: Server[Any]) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._workers.close()

    async def list_tools(self, _request: Request, _params: object) -> types.ListToolsResult:
        try:
            languages = await self._workers.run(
                lambda queries: {queries.repo.store.query_language, *queries.repo.plugins.query_engines},
                lambda: self._locate(None),
            )
        except EdgeHopError:
            languages = set()  # each call will say what is wrong
        offered = [tool for tool in self._tools.values() if tool.store_language in (None, *languages)]
        return types.ListToolsResult(
            tools=[schemas.describe(tool, self._allow_writes, self._format) for tool in offered]
        )

    async def call_tool(
        self, request: Request, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in self._tools:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool; the tools are: {', '.join(self._tools)}.")
        try:
            arguments = dict(params.arguments or {})
            repo = _text(arguments, "repo")
            find = await self._finder(repo, request, params)
            if isinstance(find, types.InputRequiredResult):
                return find
            text = await self._call(self._tools[params.name], arguments, find, request, names_repo=bool(repo))
        except (EdgeHopError, OSError) as error:
            return _result(clipped(str(error)), is_error=True)
        except Exception as error:
            _log.exception("%s failed", params.name)
            return _result(clipped(f"Unexpected {type(error).__name__}: {error}"), is_error=True)
        return _result(text)

    async def _finder(
        self, repo: str | None, request: Request, params: roots.Params
    ) -> Find | types.InputRequiredResult:
        """How a worker is to find the repository that a request means."""
        if repo:
            return lambda: self._locate(repo)
        folders = await roots.ask(request, params)
        if isinstance(folders, types.InputRequiredResult):
            return folders
        return lambda: roots.choose(self._locate, folders, is_pinned=self._is_pinned)

    async def _call(
        self, tool: Tool, arguments: dict[str, Any], find: Find, request: Request, *, names_repo: bool
    ) -> str:
        branch, format_ = (_text(arguments, name) for name in ("branch", "format"))
        if format_ not in (None, *schemas.FORMATS):
            raise EdgeHopError(f"format must be one of {', '.join(schemas.FORMATS)}, not '{format_}'.")
        format_ = format_ or self._format or tool.format
        is_brief = format_ == self._format == "text" and takes_budget(tool, arguments)

        def answer(queries: Queries) -> str:
            if self._allow_writes and not names_repo and queries.repo.has_worktrees and _writes(tool, arguments):
                raise EdgeHopError(
                    "This repository has linked worktrees, so a call that changes files must say which: pass repo, "
                    f"the path of the checkout that you work in. Without it, this one was meant: {queries.repo.path}"
                )
            found = queries.ask(tool.name, bounded(tool, arguments), allow_writes=self._allow_writes)
            return self._replies.to(tool, arguments, found, format_, is_brief=is_brief)

        return await self._workers.run(answer, find, branch, request.session.report_progress)

    async def list_resources(self, _request: Request, _params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=resources.RESOURCES)

    async def list_resource_templates(self, _request: Request, _params: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=resources.TEMPLATES)

    async def read_resource(
        self, request: Request, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        repo, path = resources.locate(params.uri)
        find = await self._finder(repo, request, params)
        if isinstance(find, types.InputRequiredResult):
            return find
        try:
            text = await self._workers.run(
                lambda queries: resources.read(queries, path), find, notify=request.session.report_progress
            )
        except EdgeHopError as error:
            raise MCPError(types.INVALID_PARAMS, clipped(str(error))) from error
        contents = types.TextResourceContents(uri=params.uri, text=text, mime_type="text/plain")
        return types.ReadResourceResult(contents=[contents])


def _writes(tool: Tool, arguments: dict[str, Any]) -> bool:
    """Whether an argument that changes files is given, and is not plainly off."""
    writing = [each for each in Queries.describe(tool.name)[1] if each.about.writes]
    return any(
        arguments.get(name) not in (None, False, "false") for each in writing for name in (each.name, each.wire_name)
    )


def _text(arguments: dict[str, Any], name: str) -> str | None:
    """Takes an argument that all tools share out of the arguments."""
    value = arguments.pop(name, None)
    if not isinstance(value, str | None):
        raise EdgeHopError(f"{name} must be text.")
    return value or None


def _result(text: str, *, is_error: bool = False) -> types.CallToolResult:
    # Text alone: beside structured content, some clients show the model only that, and others both.
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=is_error)
