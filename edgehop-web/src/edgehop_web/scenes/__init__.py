"""The viewer's questions. As with the queries, a function's signature gives its arguments."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from msgspec.structs import replace

from edgehop.queries import Answer
from edgehop.queries.arguments import checked
from edgehop.queries.engine.reading import Reading
from edgehop_web.scenes import changes, comparison, impact, maps, routes, source, symbols
from edgehop_web.scenes.shapes import Scene, cards_of

QUESTIONS: Final[dict[str, Callable[..., object]]] = {
    "map": maps.whole_map,
    "group": maps.inside_group,
    "suggest": symbols.suggest,
    "neighbours": symbols.neighbours,
    "chain": symbols.chain,
    "path": symbols.path,
    "routes": routes.routes,
    "impact": impact.impact,
    "changes": changes.changes,
    "compare": comparison.compare,
    "source": source.source,
}


def ask(reading: Reading, name: str, arguments: Mapping[str, Any]) -> object:
    question = QUESTIONS[name]
    answer = question(reading, **checked(question, arguments))
    return _stamped(reading, answer) if isinstance(answer, Scene) else answer


def _stamped(reading: Reading, scene: Scene) -> Scene:
    """A copy, for a scene may be cached, that says what the queries' answers say of themselves."""
    stamp = reading.stamp(Answer())
    scope = [f"Only {stamp.target} is indexed."] if stamp.target else []
    notes = (
        note.replace("'ambiguous'", "the filter `ambiguous`") for note in [*scene.notes, *stamp.incomplete, *scope]
    )
    scene = replace(scene, notes=list(dict.fromkeys(notes)))
    for name in stamp.unresolved[:1]:
        cards = cards_of(reading, (hit.id for hit in name.candidates or name.suggestions))
        scene.unresolved = {"query": name.query, "total": name.total, "cards": cards}
    return scene
