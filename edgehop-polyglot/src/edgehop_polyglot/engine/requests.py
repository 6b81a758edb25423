"""Calls into a package that look like HTTP requests. Others leave no trace, but `routes` has to count these."""

import re
from collections.abc import Sequence

from edgehop_polyglot.engine import ir

_SENDING = re.compile(r"(?:get|post|put|patch|delete)(?:For(?:Object|Entity))?|request|urlopen", re.IGNORECASE)
# A bare path is left out, since a router that we do not know takes those too.
_URL = re.compile(r"(?:https?:/|\{\})/[\w{]")


def is_like_request(name: str, arguments: Sequence[ir.Expr]) -> bool:
    """The URL may follow a verb."""
    return bool(_SENDING.fullmatch(name)) and any(_URL.match(_spelled(each)) for each in arguments[:2])


def _spelled(expr: ir.Expr) -> str:
    match expr:
        case ir.Text():
            return expr.text
        case ir.Operator(kind=ir.ADD | ir.CONCAT):
            return "".join(map(_spelled, expr.operands))
    return "{}"
