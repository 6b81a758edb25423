"""The client's roots, which say where the agent works now. That need not be where the server was started."""

import logging
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.shared.message import ServerMessageMetadata
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from edgehop import EdgeHopError, Repository

_KEY: Final = "roots"
_PATIENCE: Final = 5.0  # seconds
_VARIABLE: Final = re.compile(r"\$\{[^{}]+\}")
_log = logging.getLogger(__name__)

Locate = Callable[[str | None], Repository]
Params = types.CallToolRequestParams | types.ReadResourceRequestParams


def settle_default(repo: str | None) -> str | None:
    """Forgets a repository, in the option or the environment, that is a variable which the client did not expand.

    Visual Studio also reads the files of VS Code and Cursor, and may pass their `${workspaceFolder}` as it stands.
    """
    if _is_unexpanded(os.environ.get("EDGEHOP_REPO")):
        del os.environ["EDGEHOP_REPO"]
    return None if _is_unexpanded(repo) else repo


def _is_unexpanded(where: str | None) -> bool:
    return where is not None and bool(_VARIABLE.search(where)) and not os.path.exists(where)


async def ask(request: ServerRequestContext[Any], params: Params) -> list[Path] | types.InputRequiredResult:
    """The client's folders, asked for anew on each call; or the reply that makes it call again with them."""
    session = request.session
    if not session.client_capabilities or session.client_capabilities.roots is None:
        return []
    if session.protocol_version in MODERN_PROTOCOL_VERSIONS:  # these have no requests from the server
        if params.input_responses is None:
            return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})
        return _folders(params.input_responses.get(_KEY))
    if not session.can_send_request:
        return []
    metadata = ServerMessageMetadata(related_request_id=request.request_id)
    try:
        with anyio.fail_after(_PATIENCE):
            return _folders(
                await session.send_request(types.ListRootsRequest(), types.ListRootsResult, metadata=metadata)
            )
    except (MCPError, TimeoutError, ValueError) as error:
        _log.warning("The client did not list its roots: %r", error)
        return []


def _folders(result: object) -> list[Path]:
    addresses = [urlsplit(str(root.uri)) for root in result.roots] if isinstance(result, types.ListRootsResult) else []
    # VS Code escapes a drive's colon, in which form `url2pathname` does not know a drive.
    paths = [re.sub("(?i)%3a", ":", each.path) for each in addresses if each.scheme == "file" and not each.netloc]
    return [Path(url2pathname(path)) for path in paths]


def choose(locate: Locate, roots: Sequence[Path], *, is_pinned: bool) -> Repository:
    """The repository of a call that names none.

    A root that is a checkout of the server's own repository comes first. Any other counts only where the server was
    given no repository, and was not started inside a root.
    """
    default = locate(None)
    located = []
    for root in roots:
        with suppress(EdgeHopError, OSError):
            located += [locate(str(root))] if root.is_dir() else []
    for repo in located:
        if repo.cache_folder == default.cache_folder:  # which the worktrees of a repository share
            return repo
    if is_pinned or not located or any(default.path.is_relative_to(repo.path) for repo in located):
        return default
    return located[0]
