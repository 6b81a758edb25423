"""The contract of an extractor: plan the units, summarise each alone, then bind each against all summaries.

Core caches every step and runs the last two in several processes. So an extractor is a picklable object, its
steps are pure functions of their arguments, and all that passes between them is *plain data*: None, bool, int,
float, str, bytes, and tuples, lists and dicts of these, nested fewer than 2,000 deep. An extractor that declares
the types of its body and entries passes typed records instead: anything that msgspec can encode and decode.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from edgehop.edge_types import EdgeType
from edgehop.model import Problem

if TYPE_CHECKING:
    from edgehop.fragment import Fragment
    from edgehop.index import Index
    from edgehop.source_tree import SourceTree


class Unit(Struct, frozen=True, array_like=True):
    """A file to index. One that is compiled several ways is several units, told apart by `context`.

    Of those that declare the same node, the one whose context is a path in the nearest folder above it comes first.
    """

    path: str
    context: str = ""
    options: Any = None  # plain data; a change summarises the file again, so keep it to what parsing needs


class Project(Struct, frozen=True):
    """A project, package or crate. It tells which code could use a symbol where no edge shows."""

    name: str  # the `assembly` of its nodes; those without one belong to the project in the nearest folder above
    folder: str  # "" for the root
    references: tuple[str, ...] | None = None  # the names of all the projects that it sees; None: it may see any
    is_published: bool = False  # it is packed as a library, so other repositories may use what is public in it
    addresses: tuple[str, ...] = ()  # the URLs at which it is served in development


class Plan(Struct):
    """The project model: which files there are, and what binding may look up about their projects."""

    units: list[Unit] = []
    entries: dict[str, Any] = {}
    problems: list[Problem] = []
    projects: list[Project] = []
    restored: dict[str, bool] = {}  # for `status`: each project file that has packages, and whether they were found


class Summary(Struct):
    """All that is kept of a unit's text."""

    # What other files may look up. Keep positions out: a changed value rebinds every file that asked for its key.
    entries: dict[str, Any] = {}
    body: Any = None  # handed to this unit's `bind`
    problem: str | None = None  # why the file was understood only in part
    # For leads. None: this language does not say, so any mention of a name in its files may be a use.
    literals: list[tuple[int, str]] | None = None  # the first line and the text of each string literal
    unparsed: list[tuple[int, int]] = []  # the first and last lines of each part that `problem` is about; empty: all


class Occurrence(Struct, frozen=True, order=True):
    """A place where a symbol's name is written. Line and column count from 1, in characters."""

    line: int
    column: int
    key: str
    # Or "declaration". Two more make leads, and no edits; their key is any node of the file. "unsure": it may have to
    # match a symbol that it is not bound to. "inferred": it is a member of an object that may be of other types too.
    role: str = "reference"
    prefix: str = ""  # written around a new name: `{ a }` becomes `{ a: b }` with the prefix "a: "
    suffix: str = ""
    # A line, a column and a text that a rename puts there: `new { box.a }` becomes `new { a = box.b }`.
    insertion: tuple[int, int, str] = (0, 0, "")


class Extractor(ABC):
    """A language. One that needs only the file at hand sets the attributes and writes `bind`."""

    name: str
    suffixes: tuple[str, ...] = ()  # of its source files, in lower case
    target_suffixes: tuple[str, ...] = ()  # of the files, such as solutions, that it takes as a target
    edge_types: tuple[str | EdgeType, ...] = ()  # those it adds to the built-in ones
    framework_languages: tuple[str, ...] = ()  # those whose frameworks its `bind` calls
    version: str = ""  # a change empties its cache, as does a change to its package's files
    libraries: tuple[str, ...] = ()  # top-level packages, such as grammars, whose upgrade does so too

    def plan(self, tree: SourceTree) -> Plan:
        """List the units. Runs again when a file comes or goes, or one that it read changes."""
        return Plan([Unit(path) for path in tree.files if path.lower().endswith(self.suffixes)])

    def summarize(self, unit: Unit, text: str) -> Summary:
        """Reduce a file to plain data. The text is decoded, and its lines end in a line feed."""
        return Summary(body=text)

    def shape_entries(self, unit: Unit, text: str) -> dict[str, Any]:
        """The entries for a framework's `shapes`. They are published with no path, in the unit's context."""
        return {}

    def holds_secrets(self, path: str) -> bool:
        """Whether a file's text must never be shown in an answer."""
        return False

    def body_type(self) -> Any:
        """The type of a summary's `body`, such as a msgspec Struct. None: it is plain data."""
        return None

    def entry_type(self, key: str) -> Any:
        """The type of what the plan and the summaries publish under a key. None: it is plain data."""
        return None

    @abstractmethod
    def bind(self, unit: Unit, body: Any, index: Index, out: Fragment) -> None:
        """Write the unit's nodes, edges and boundary facts to `out`, learning of other files through `index` alone."""

    def occurrences(self, unit: Unit, text: str, index: Index, name: str) -> Iterable[Occurrence] | None:
        """Each place in the file where `name` is written and means a node. None: this language cannot say."""
        return None
