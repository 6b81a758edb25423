"""The text of the answers about revisions."""

from collections.abc import Iterator

from edgehop.queries import Diff
from edgehop_tools.text.parts import symbol

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def diff(answer: Diff) -> Iterator[str]:
    yield (
        f"From {answer.base} to {answer.head}: symbols +{answer.symbols_added} -{answer.symbols_removed} "
        f"~{answer.symbols_edited}, edges +{answer.edges_added} -{answer.edges_removed}"
    )
    for route in answer.routes:
        detail = f"  ({route.detail})" if route.detail else ""
        yield f"{_SIGNS[route.change]} Route {route.route}  {symbol(route.symbol)}{detail}"
    yield from _more(len(answer.routes), answer.routes_changed, "routes")
    for hit in answer.edited:
        yield f"~ {hit.kind} {symbol(hit)}" + (f"  (was {hit.was})" if hit.was else "")
    yield from _more(len(answer.edited), answer.symbols_edited, "edited symbols")
    for each in answer.changes:
        if each.target:
            yield f"{_SIGNS[each.change]} {each.symbol.ref} --{each.edge_type}--> {each.target.ref}"
        else:
            yield f"{_SIGNS[each.change]} {each.symbol.kind} {symbol(each.symbol)}"


def _more(shown: int, total: int, noun: str) -> Iterator[str]:
    if 0 < shown < total:
        yield f"  ({shown} of {total} {noun} shown)"
