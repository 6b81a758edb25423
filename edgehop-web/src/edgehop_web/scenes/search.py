"""Search for symbols, routes, files and projects. `names.js` does the same in a standalone file."""

from collections.abc import Iterator
from typing import Annotated, Final, NamedTuple

from msgspec.structs import replace

from edgehop import Node
from edgehop.queries import About, QueryContext
from edgehop_web.scenes.maps import groups
from edgehop_web.scenes.shapes import Card, Scene, Shape, cards_of, empty_scene
from edgehop_web.scenes.tiers import tier_of

_SUGGESTIONS: Final = 10
_ALL: Final = 100_000

# How well a result matches, the best first.
_EXACT, _EXACT_BUT_FOR_CASE, _STARTS, _HOLDS, _ELSEWHERE = range(5)


class Suggestions(Shape):
    cards: list[Card]
    total: int


class Subject(Shape):
    card: Card | None = None


class _Result(NamedTuple):
    match: int
    title: str
    node: Node | None = None  # the symbol, or a route's handler
    route: str | None = None
    place: Card | None = None  # a file or a project


def card(context: QueryContext, symbol: str) -> Subject:
    """The card of the one symbol that a name means."""
    node = context.find(symbol)
    return Subject(cards_of(context, [node.id])[0] if node else None)


def suggest(context: QueryContext, text: str, places: bool = False) -> Suggestions:
    """The best few. With `places`, files and projects too."""
    found = _ranked(context, text.strip(), places)
    return Suggestions(_cards(context, found[:_SUGGESTIONS]), len(found))


def results(
    context: QueryContext, text: str, limit: Annotated[int, About(between=(1, _ALL), clamp=True)] = 100, hide: str = ""
) -> Scene:
    """All that matches; for a file's path, all that it declares. `hide` has the filters, with spaces between."""
    text, hidden = text.strip(), set(hide.split())
    declared = sorted(context.graph.declared_in([text]), key=lambda node: (node.line or 0, node.id))
    found = [_Result(_EXACT, node.simple_name, node) for node in declared] or _ranked(context, text, places=True)
    if not found:
        return empty_scene("Nothing matches", f"No symbol, route, file or project holds “{text}”.")
    found = [each for each in found if not (each.node and _is_hidden(each.node, hidden))]
    cards = _cards(context, found[:limit])
    figures = {"symbols" if declared else "results": len(found)}
    return Scene(title=text, cards=cards, links=[], roots=[], flow=[], omitted=len(found) - len(cards), figures=figures)


def _is_hidden(node: Node, hidden: set[str]) -> bool:
    return f"language:{node.language}" in hidden or (node.is_test and "tests" in hidden)


def _ranked(context: QueryContext, text: str, places: bool) -> list[_Result]:
    if not text:
        return []
    found = [*_symbols(context, text), *_routes(context, text), *(_places(context, text) if places else ())]

    def order(result: _Result) -> tuple[object, ...]:
        node = result.node
        is_file = bool(result.place and result.place.kind == "File")
        is_minor = is_file or bool(node and node.kind not in ("NamedType", "Method"))
        is_test, id_ = (node.is_test, node.id) if node else (False, "")
        return result.match, is_test, is_minor, len(result.title), result.title, id_

    return sorted(found, key=order)


def _match(text: str, name: str) -> int | None:
    if text == name:
        return _EXACT
    text, name = text.lower(), name.lower()
    if text == name:
        return _EXACT_BUT_FOR_CASE
    if name.startswith(text):
        return _STARTS
    return _HOLDS if text in name else None


def _symbols(context: QueryContext, text: str) -> Iterator[_Result]:
    """What the text means as a name; names that hold it; and for `Order.Add`, such members of such a type."""
    name = text.partition("(")[0].strip() or text
    owner, _, member = name.rpartition(".")
    nodes = context.graph.search(name, None, _ALL)[0]
    for each in context.named(owner.rpartition(".")[2]) if owner else ():
        nodes += [node for node in context.members(each.id) if member.lower() in node.simple_name.lower()]
    meant = {node.id: node for node in context.meanings(text)}
    for node in ({node.id: node for node in nodes} | meant).values():
        match = _match(member, node.simple_name)
        if node.id in meant:
            match = _EXACT_BUT_FOR_CASE if match in (None, _EXACT_BUT_FOR_CASE) else _EXACT
        elif match is not None:
            match = max(match, _EXACT_BUT_FOR_CASE)
        yield _Result(_ELSEWHERE if match is None else match, node.simple_name, node)


def _routes(context: QueryContext, text: str) -> Iterator[_Result]:
    def served() -> list[tuple[str, Node]]:
        return [(route, node) for node in context.all_nodes() for route in context.own_routes(node)]

    for route, node in context.cached("web routes", served):
        matches = [_match(text, route), _match(text, route.partition(" ")[2])]
        if found := [match for match in matches if match is not None]:
            yield _Result(min(found), route, node, route)


def _places(context: QueryContext, text: str) -> Iterator[_Result]:
    for group in groups(context, "projects").values():
        if (match := _match(text, group.label)) is not None:
            yield _Result(match, "", place=Card(group.id, group.label, "Group", group.label, owner="project"))
    tiers = context.cached("web files", lambda: {node.source_doc: tier_of(node) for node in context.all_nodes()})
    written = text.replace("\\", "/")
    for path in filter(None, tiers):
        name = path.rpartition("/")[2]
        if (match := _match(written, path if "/" in written else name)) is not None:
            match = _EXACT if f"/{path}".endswith(f"/{written}") else max(match, _STARTS)
            yield _Result(match, name, place=Card(path, name, "File", tiers[path], source_doc=path))


def _cards(context: QueryContext, found: list[_Result]) -> list[Card]:
    cards = {card.id: card for card in cards_of(context, (each.node.id for each in found if each.node))}
    shown = (replace(cards[each.node.id], route=each.route) if each.node else each.place for each in found)
    return [card for card in shown if card]
