"""EdgeHop's public API: all that plugins and scripts may import, beside `edgehop.testing`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from edgehop.details import (
    EXACT,
    SELF,
    Attribute,
    Endpoint,
    Part,
    Receiver,
    Registration,
    RouteRequest,
    TypeParameter,
    TypeRef,
)
from edgehop.edge_types import EdgeType
from edgehop.errors import EdgeHopError, NotIndexedError, PluginError, StoreError, TargetError
from edgehop.extractor import Extractor, Occurrence, Plan, Project, Summary, Unit
from edgehop.fragment import Fact, FactRecord, Fragment, Reference
from edgehop.frameworks.contract import CallPattern, DeclarationPattern, Framework, LazyFramework
from edgehop.hookspecs import Command, Query, hookimpl
from edgehop.index import Entry, Index
from edgehop.model import EDGE_TYPES, KINDS, Branch, Edge, Node, Problem, Unbound
from edgehop.patterns import lazy_pattern
from edgehop.restored import RestoredFiles
from edgehop.source_tree import SourceTree
from edgehop.store import ChangeSet, Graph, Store, StoreAddress
from edgehop.surface import Surface
from edgehop.text import printable

if TYPE_CHECKING:
    from edgehop.frameworks import facts, terms
    from edgehop.frameworks.calls import BoundCall
    from edgehop.frameworks.declarations import (
        BoundDeclaration,
        BoundFile,
        BoundParameter,
        BoundProject,
        BoundType,
        External,
    )
    from edgehop.frameworks.hosting import Frameworks
    from edgehop.frameworks.symbols import Symbol
    from edgehop.frameworks.values import (
        Choice,
        Function,
        Instance,
        Items,
        Parameter,
        Record,
        Text,
        TypeValue,
        Unknown,
        Value,
    )
    from edgehop.indexing.report import IndexReport
    from edgehop.interchange import EXPORT_FORMATS, Export, ImportReport, export_graph, import_graph
    from edgehop.plugins import Plugins
    from edgehop.queries import Queries
    from edgehop.workspace.repository import Repository
    from edgehop.workspace.view import View

# Imported on first use, so that a worker or a plugin's entry module pays for none of them.
_LAZY = {
    **dict.fromkeys(
        ("BoundDeclaration", "BoundFile", "BoundParameter", "BoundProject", "BoundType", "External"),
        "edgehop.frameworks.declarations",
    ),
    "BoundCall": "edgehop.frameworks.calls",
    "Frameworks": "edgehop.frameworks.hosting",
    "Symbol": "edgehop.frameworks.symbols",
    **dict.fromkeys(
        (
            "Choice",
            "Function",
            "Instance",
            "Items",
            "Parameter",
            "Record",
            "Text",
            "TypeValue",
            "Unknown",
            "Value",
        ),
        "edgehop.frameworks.values",
    ),
    "EXPORT_FORMATS": "edgehop.interchange",
    "Export": "edgehop.interchange",
    "ImportReport": "edgehop.interchange",
    "export_graph": "edgehop.interchange",
    "import_graph": "edgehop.interchange",
    "IndexReport": "edgehop.indexing.report",
    "Plugins": "edgehop.plugins",
    "Queries": "edgehop.queries",
    "Repository": "edgehop.workspace.repository",
    "View": "edgehop.workspace.view",
}


def __getattr__(name: str) -> Any:
    if name in ("facts", "terms"):
        return import_module(f"edgehop.frameworks.{name}")
    if name not in _LAZY:
        raise AttributeError(f"module 'edgehop' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


__version__ = "0.1.0"

__all__ = [
    "EDGE_TYPES",
    "EXACT",
    "EXPORT_FORMATS",
    "KINDS",
    "SELF",
    "Attribute",
    "BoundCall",
    "BoundDeclaration",
    "BoundFile",
    "BoundParameter",
    "BoundProject",
    "BoundType",
    "Branch",
    "CallPattern",
    "ChangeSet",
    "Choice",
    "Command",
    "DeclarationPattern",
    "Edge",
    "EdgeHopError",
    "EdgeType",
    "Endpoint",
    "Entry",
    "Export",
    "External",
    "Extractor",
    "Fact",
    "FactRecord",
    "Fragment",
    "Framework",
    "Frameworks",
    "Function",
    "Graph",
    "ImportReport",
    "Index",
    "IndexReport",
    "Instance",
    "Items",
    "LazyFramework",
    "Node",
    "NotIndexedError",
    "Occurrence",
    "Parameter",
    "Part",
    "Plan",
    "PluginError",
    "Plugins",
    "Problem",
    "Project",
    "Queries",
    "Query",
    "Receiver",
    "Record",
    "Reference",
    "Registration",
    "Repository",
    "RestoredFiles",
    "RouteRequest",
    "SourceTree",
    "Store",
    "StoreAddress",
    "StoreError",
    "Summary",
    "Surface",
    "Symbol",
    "TargetError",
    "Text",
    "TypeParameter",
    "TypeRef",
    "TypeValue",
    "Unbound",
    "Unit",
    "Unknown",
    "Value",
    "View",
    "export_graph",
    "facts",
    "hookimpl",
    "import_graph",
    "lazy_pattern",
    "printable",
    "terms",
]
