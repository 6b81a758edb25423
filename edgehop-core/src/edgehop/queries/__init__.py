"""The query service and the shapes of its answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from edgehop.queries.answers import (
    Answer,
    Assessed,
    Data,
    Hit,
    Lead,
    Page,
    Reached,
    Site,
    TracedFrame,
    UnboundSite,
    Unresolved,
)
from edgehop.queries.arguments import About, Argument, Cursor, Depth, Limit, symbol_argument
from edgehop.queries.arguments import Symbol as SymbolName
from edgehop.spelling import TOP_LEVEL_MAIN
from edgehop.spelling import tier_of as tag_of

if TYPE_CHECKING:
    from edgehop.queries.architecture import Communities, CommunityDetail, CommunityLink, CommunitySummary, Overview
    from edgehop.queries.callers import Callers
    from edgehop.queries.changes import Broken, Changes
    from edgehop.queries.context import Context
    from edgehop.queries.cycles import Cycle, Cycles, CycleStep
    from edgehop.queries.differences import Diff
    from edgehop.queries.facade import QueryContext
    from edgehop.queries.flows import Flow, Flows
    from edgehop.queries.history import Companion, History, SymbolCommit
    from edgehop.queries.impact import Impact, Risk
    from edgehop.queries.packages import Packages
    from edgehop.queries.paths import Path
    from edgehop.queries.raw import Rows
    from edgehop.queries.registry import Repositories
    from edgehop.queries.relationships import Relationship, Relationships
    from edgehop.queries.renaming import Renaming
    from edgehop.queries.routes import Routes
    from edgehop.queries.search import Matches
    from edgehop.queries.service import Queries
    from edgehop.queries.stats import Stats
    from edgehop.queries.subgraph import Arrival, Subgraph
    from edgehop.queries.symbols import Symbols
    from edgehop.queries.system import Component, System, Traffic, TrafficSite
    from edgehop.queries.unused import Doubtful, Unused

# Imported on first use, so that a command pays only for the query that it asks.
_LAZY = {
    "architecture": ("Communities", "CommunityDetail", "CommunityLink", "CommunitySummary", "Overview"),
    "callers": ("Callers",),
    "changes": ("Broken", "Changes"),
    "context": ("Context",),
    "cycles": ("Cycle", "Cycles", "CycleStep"),
    "differences": ("Diff",),
    "facade": ("QueryContext",),
    "flows": ("Flow", "Flows"),
    "history": ("Companion", "History", "SymbolCommit"),
    "impact": ("Impact", "Risk"),
    "packages": ("Packages",),
    "paths": ("Path",),
    "raw": ("Rows",),
    "registry": ("Repositories",),
    "relationships": ("Relationship", "Relationships"),
    "renaming": ("Renaming",),
    "routes": ("Routes",),
    "search": ("Matches",),
    "service": ("Queries",),
    "stats": ("Stats",),
    "subgraph": ("Arrival", "Subgraph"),
    "symbols": ("Symbols",),
    "system": ("Component", "System", "Traffic", "TrafficSite"),
    "unused": ("Doubtful", "Unused"),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name == module:
            return import_module(f"{__name__}.{module}")
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "TOP_LEVEL_MAIN",
    "About",
    "Answer",
    "Argument",
    "Arrival",
    "Assessed",
    "Broken",
    "Callers",
    "Changes",
    "Communities",
    "CommunityDetail",
    "CommunityLink",
    "CommunitySummary",
    "Companion",
    "Component",
    "Context",
    "Cursor",
    "Cycle",
    "CycleStep",
    "Cycles",
    "Data",
    "Depth",
    "Diff",
    "Doubtful",
    "Flow",
    "Flows",
    "History",
    "Hit",
    "Impact",
    "Lead",
    "Limit",
    "Matches",
    "Overview",
    "Packages",
    "Page",
    "Path",
    "Queries",
    "QueryContext",
    "Reached",
    "Relationship",
    "Relationships",
    "Renaming",
    "Repositories",
    "Risk",
    "Routes",
    "Rows",
    "Site",
    "Stats",
    "Subgraph",
    "SymbolCommit",
    "SymbolName",
    "Symbols",
    "System",
    "TracedFrame",
    "Traffic",
    "TrafficSite",
    "UnboundSite",
    "Unresolved",
    "Unused",
    "symbol_argument",
    "tag_of",
]
