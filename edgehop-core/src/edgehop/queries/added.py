"""The queries that plugins add."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from edgehop.errors import EdgeHopError, PluginError
from edgehop.hookspecs import Query
from edgehop.plugins import describe
from edgehop.queries.answers import Answer
from edgehop.queries.arguments import arguments_of
from edgehop.queries.facade import QueryContext

_RESERVED: Final = ("repo", "branch", "format", "json", "as_json", "no_refresh", "help", "verbose")  # by front ends


def function_of(query: Query) -> Callable[..., Answer]:
    """Its function, once the signature is known to suit every front end."""
    from pkgutil import resolve_name

    try:
        function: Callable[..., Answer] = resolve_name(query.run) if isinstance(query.run, str) else query.run
        arguments = arguments_of(function)
    except Exception as error:
        raise PluginError(f"the query '{query.name}' failed to load ({describe(error)})") from error
    for argument in arguments:
        if argument.name in _RESERVED:
            raise PluginError(f"the query '{query.name}' has an argument '{argument.name}', a name that is reserved")
        if argument.type not in (str, int, bool):
            raise PluginError(f"the argument '{argument.name}' of the query '{query.name}' is no str, int or bool")
    return function


def run(query: Query, context: QueryContext, arguments: Mapping[str, Any]) -> Answer:
    """Names the query in whatever goes wrong with it."""
    try:
        answer = function_of(query)(context, **arguments)
    except EdgeHopError:
        raise
    except Exception as error:
        raise PluginError(f"the query '{query.name}' failed ({describe(error)})") from error
    if not isinstance(answer, Answer):
        raise PluginError(f"the query '{query.name}' gave a {type(answer).__name__}, which is no Answer")
    return answer
