"""What all answers share. They serialise in camelCase, defaults omitted."""

from typing import ClassVar

from msgspec import Struct


class Data(Struct, omit_defaults=True, rename="camel"):
    """A part of an answer."""


class Hit(Data):
    """A symbol in an answer. `ref` is a short name that means this symbol alone, and can be passed back."""

    id: str
    name: str
    kind: str
    is_component: bool
    ref: str
    source_doc: str | None = None
    line: int | None = None
    routes: tuple[str, ...] = ()
    is_test: bool = False
    origin: str | None = None  # "generated" or "vendored"


class Site(Data):
    """An edge's evidence: where it is written, and how far to trust it."""

    trust: str
    source_doc: str | None = None
    lines: tuple[int, ...] = ()
    rule: str | None = None
    condition: str | None = None
    code: tuple[str, ...] = ()  # the source of the first few of `lines`


class Reached(Hit, kw_only=True):
    """A symbol that a traversal came to, and by which edge."""

    depth: int
    edge_type: str
    site: Site
    via: str | None = None  # the interface or base member that the call names, when it comes by dispatch
    through: str | None = None  # the symbol before it, when that is not the one asked about


class UnboundSite(Data):
    """A call whose target is known only by name."""

    name: str
    edge_type: str
    source: Hit
    source_doc: str | None = None
    lines: tuple[int, ...] = ()


class Lead(Data):
    """A sign of a use that no edge accounts for."""

    # unbound, ambiguous, framework, payload, literal, unread, unparsed, unfollowed, circumstantial or unchecked
    kind: str
    reason: str
    source_doc: str | None = None
    line: int | None = None
    symbol: str | None = None  # the ref of the symbol that it is about


class Unresolved(Data):
    """A name that meant no symbol, or several."""

    query: str
    total: int  # of the matches
    candidates: list[Hit] = []
    suggestions: list[Hit] = []


class TracedFrame(Data):
    """A frame of a stack trace. One of a library, or one that may mean several symbols, has no `symbol`."""

    frame: str
    symbol: Hit | None = None
    site: Site | None = None  # the line that ran, if it still lies in the symbol


class Answer(Data, kw_only=True):
    """The service fills these in: which graph answered, and what the answer may lack."""

    branch: str = ""
    target: str | None = None
    stale: str | None = None
    incomplete: list[str] = []
    unresolved: list[Unresolved] = []
    checkout: str | None = None  # its path, where the repository has linked worktrees
    trace: list[TracedFrame] = []  # the innermost first, where the question held a stack trace


class Assessed(Answer, kw_only=True):
    """An answer that may say whether its edges are all the uses that there are: they are, if it has no leads."""

    certain: bool | None = None  # None: it was not asked who uses something
    leads: list[Lead] = []  # the best few
    total_leads: int = 0


class Page(Assessed, kw_only=True):
    """An answer whose main list, the field named by `paged`, may go on in a further page."""

    paged: ClassVar[str]

    truncated: bool
    total: int
    offset: int = 0
    cursor: str | None = None

    def end_at(self, count: int) -> None:
        """Point the cursor after the first `count` entries, the others having been dropped."""
        _, dash, graph_tag = (self.cursor or "").partition("-")
        self.truncated, self.cursor = True, f"{self.offset + count}{dash}{graph_tag}"
