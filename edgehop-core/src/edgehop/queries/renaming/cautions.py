"""Ways in which a name may matter that the graph cannot settle. They are noted, and stop nothing."""

import re

from edgehop.model import Node
from edgehop.queries.engine.caveats import outside_interfaces
from edgehop.queries.engine.reading import Reading
from edgehop.queries.renaming.planning import Plan


def note(reading: Reading, plan: Plan) -> None:
    owners = reading.snapshot.owners(plan.nodes)
    for node in plan.nodes.values():
        owner = owners.get(node.id)
        if owner and (interfaces := outside_interfaces(reading, node, owner)):
            reading.note(f"{reading.ref(owner)} implements {', '.join(interfaces)}, which may need the old name.")
        if route := _route_with_its_name(reading, node, owner):
            reading.note(f"The route {route} holds the old name; if it is made from it or binds to it, check it.")


def _route_with_its_name(reading: Reading, node: Node, owner: Node | None) -> str | None:
    """As `[controller]`, `[action]` and a page's `{Parameter}` put it there."""
    nearby = [node, *reading.snapshot.neighbours(node.id, "out", "CONTAINS")]
    if owner and owner.is_component:
        nearby.append(owner)
    name = re.sub(r"(?<=.)(Controller|Async)$", "", node.simple_name).lower()
    routes = (route for each in nearby for route in each.routes)
    return next((route for route in routes if name in re.findall(r"\w+", route.partition("/")[2].lower())), None)
