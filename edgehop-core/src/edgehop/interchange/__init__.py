"""Graphs in and out: node-link JSON both ways; GraphML, Mermaid, DOT and a Markdown report outwards."""

from edgehop.interchange.exporting import FORMATS, Export, export_graph
from edgehop.interchange.importing import ImportReport, import_graph

EXPORT_FORMATS = FORMATS

__all__ = ["EXPORT_FORMATS", "FORMATS", "Export", "ImportReport", "export_graph", "import_graph"]
