"""The text of a subgraph."""

from collections.abc import Iterator

from edgehop.queries import Subgraph
from edgehop_tools.text.parts import place, section


def subgraph(answer: Subgraph) -> Iterator[str]:
    number = {node.id: position for position, node in enumerate(answer.nodes, 1)}
    symbols = (f"{number[node.id]} {node.name}  {place(node.source_doc, [node.line])}" for node in answer.nodes)
    yield from section("Symbols", symbols, answer.total)
    edges = []
    for edge in answer.edges:
        doubt = "" if edge.trust == "extracted" else f" [{edge.trust}]"
        site = place(edge.source_doc, edge.lines)
        edges.append(f"{number[edge.source]} {edge.type} {number[edge.target]}{doubt}  {site}".rstrip())
    yield from section("Edges", edges)
    if not answer.exhausted:
        yield "Note: More may lie beyond this depth."
