"""Writes Mermaid and DOT: left to right, a box around each project, and thick lines across tiers."""

import re
from collections.abc import Collection, Iterator

from edgehop.interchange.graph_data import GraphData
from edgehop.model import Edge, Node
from edgehop.text import printable

_LONGEST_LABEL = 50
_MERMAID_MARKUP = re.compile(r"[^\w .,()/?…-]")


def mermaid(graph: GraphData, crossing: Collection[str]) -> Iterator[str]:
    handles = _handles(graph)
    yield "flowchart LR\n"
    for number, (project, nodes) in enumerate(_by_project(graph).items()):
        if project:
            yield f"  subgraph p{number}[{mermaid_text(project)}]\n"
        for node in nodes:
            yield f"    {handles[node.id]}[{mermaid_text(_label(node))}]\n"
        if project:
            yield "  end\n"
    for edge in graph.edges:
        arrow = "==>" if edge.type in crossing else "-->" if edge.trust == "extracted" else "-.->"
        yield f"  {handles[edge.source]} {arrow}|{mermaid_text(_caption(edge))}| {handles[edge.target]}\n"


def dot(graph: GraphData, crossing: Collection[str]) -> Iterator[str]:
    handles = _handles(graph)
    yield 'digraph edgehop {\n  graph [rankdir=LR, fontname="Helvetica", style=rounded, color=gray70];\n'
    yield '  node [shape=box, style=rounded, fontname="Helvetica"];\n  edge [fontname="Helvetica", fontsize=10];\n'
    for number, (project, nodes) in enumerate(_by_project(graph).items()):
        if project:
            yield f"  subgraph cluster_{number} {{\n    label={_dot_text(project)};\n"
        for node in nodes:
            yield f"    {handles[node.id]} [label={_dot_text(_label(node))}, tooltip={_dot_text(node.id)}];\n"
        if project:
            yield "  }\n"
    for edge in graph.edges:
        style = ", penwidth=2.5, color=darkorange" if edge.type in crossing else ""
        style += "" if edge.trust == "extracted" else ", style=dashed"
        yield f"  {handles[edge.source]} -> {handles[edge.target]} [label={_dot_text(_caption(edge))}{style}];\n"
    yield "}\n"


def mermaid_text(text: str) -> str:
    """A quoted label in which nothing is read as Mermaid, Markdown or HTML."""
    return '"' + (_MERMAID_MARKUP.sub(lambda found: f"#{ord(found[0])};", one_line(text)) or " ") + '"'


def one_line(text: str) -> str:
    """With its spacing evened out, and its control characters spelled out."""
    return printable(" ".join(filter(None, re.split(r"[ \t\r\n]", text))))


def _dot_text(text: str) -> str:
    return '"' + one_line(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def _handles(graph: GraphData) -> dict[str, str]:
    return {node.id: f"n{number}" for number, node in enumerate(graph.nodes)}


def _by_project(graph: GraphData) -> dict[str, list[Node]]:
    projects: dict[str, list[Node]] = {}
    for node in graph.nodes:
        projects.setdefault(node.project or "", []).append(node)
    return dict(sorted(projects.items()))


def _label(node: Node) -> str:
    """A long name loses its parameters, and then its return type."""
    label = node.name
    if len(label) > _LONGEST_LABEL and label.endswith(")") and (at := label.find(f"{node.simple_name}(")) >= 0:
        label = f"{label[:at]}{node.simple_name}(…)"
        if len(label) > _LONGEST_LABEL:
            label = label.rpartition(" ")[2]
    return label


def _caption(edge: Edge) -> str:
    return edge.type if edge.trust == "extracted" else f"{edge.type} ({edge.trust})"
