"""The query service and the shapes of its answers."""

from edgehop.queries.answers import Answer, Hit, Lead, Page, Reached, Site, UnboundSite, Unresolved
from edgehop.queries.architecture import Communities, CommunityDetail, CommunityLink, CommunitySummary, Overview
from edgehop.queries.arguments import Argument
from edgehop.queries.callers import Callers
from edgehop.queries.changes import Broken, Changes
from edgehop.queries.context import Context
from edgehop.queries.differences import Diff
from edgehop.queries.flows import Flow, Flows
from edgehop.queries.impact import Impact, Risk
from edgehop.queries.paths import Path
from edgehop.queries.raw import Rows
from edgehop.queries.registry import Repositories
from edgehop.queries.relationships import Relationship, Relationships
from edgehop.queries.renaming import Renaming
from edgehop.queries.routes import Routes
from edgehop.queries.search import Matches
from edgehop.queries.service import Queries
from edgehop.queries.stats import Stats
from edgehop.queries.symbols import Symbols

__all__ = [
    "Answer",
    "Argument",
    "Broken",
    "Callers",
    "Changes",
    "Communities",
    "CommunityDetail",
    "CommunityLink",
    "CommunitySummary",
    "Context",
    "Diff",
    "Flow",
    "Flows",
    "Hit",
    "Impact",
    "Lead",
    "Matches",
    "Overview",
    "Page",
    "Path",
    "Queries",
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
    "Symbols",
    "UnboundSite",
    "Unresolved",
]
