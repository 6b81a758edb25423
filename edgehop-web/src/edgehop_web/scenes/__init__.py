"""The viewer's questions. As with the queries, a function's signature gives its arguments."""

from collections.abc import Callable, Mapping
from typing import Any, Final

from msgspec.structs import replace

from edgehop.queries import Answer, QueryContext
from edgehop_web.scenes import changes, comparison, impact, maps, routes, search, sites, source, symbols, timeline
from edgehop_web.scenes.shapes import Scene, cards_of

QUESTIONS: Final[dict[str, Callable[..., object]]] = {
    "map": maps.whole_map,
    "group": maps.inside_group,
    "sites": sites.sites,
    "suggest": search.suggest,
    "results": search.results,
    "card": search.card,
    "neighbours": symbols.neighbours,
    "chain": symbols.chain,
    "path": symbols.path,
    "routes": routes.routes,
    "impact": impact.impact,
    "changes": changes.changes,
    "compare": comparison.compare,
    "timeline": timeline.steps,
    "frame": timeline.frame,
    "frame-sites": timeline.frame_sites,
    "source": source.source,
}


def ask(context: QueryContext, name: str, arguments: Mapping[str, Any]) -> object:
    answer = context.call(QUESTIONS[name], arguments)
    return _stamped(context, answer) if isinstance(answer, Scene) else answer


def _stamped(context: QueryContext, scene: Scene) -> Scene:
    """A copy, for a scene may be cached, that says what the queries' answers say of themselves."""
    stamp = context.stamp(Answer())
    scope = [f"Only {stamp.target} is indexed."] if stamp.target else []
    notes = (
        note.replace("'ambiguous'", "the filter `ambiguous`") for note in [*scene.notes, *stamp.incomplete, *scope]
    )
    reasons = {lead.reason for lead in scene.leads}
    scene = replace(scene, notes=[note for note in dict.fromkeys(notes) if note not in reasons])
    for name in stamp.unresolved[:1]:
        cards = cards_of(context, (hit.id for hit in name.candidates or name.suggestions))
        scene.unresolved = {"query": name.query, "total": name.total, "cards": cards}
    return scene
