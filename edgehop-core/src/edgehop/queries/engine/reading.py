"""One question's view of one graph: it finds symbols, and gathers what the answer must own up to."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Final, TypeVar

from msgspec.structs import replace

from edgehop.errors import EdgeHopError
from edgehop.model import EDGE_TYPES, Edge, Node, Unbound
from edgehop.patterns import lazy_pattern
from edgehop.queries.answers import Answer, Assessed, Hit, Reached, Site, TracedFrame, UnboundSite, Unresolved
from edgehop.queries.engine import frames, names
from edgehop.queries.engine.hierarchy import Hierarchy
from edgehop.queries.engine.roles import Roles
from edgehop.queries.engine.snapshot import Snapshot
from edgehop.sources.origins import KnownOrigins, Origins
from edgehop.spelling import parse, spelling_of
from edgehop.text import legible
from edgehop.workspace.places import branch_stem

if TYPE_CHECKING:
    from edgehop import Repository
    from edgehop.derived.file_graph import FileGraph
    from edgehop.extractor import Project
    from edgehop.indexing.text_index import TextIndex
    from edgehop.queries.engine.communities import Partition
    from edgehop.queries.engine.traversal import Step
    from edgehop.workspace.view import View

T = TypeVar("T")
A = TypeVar("A", bound=Answer)
_HitFields = tuple[str, str, str, bool, str, str | None, int | None, tuple[str, ...], bool, str | None]

_MAX_CANDIDATES: Final = 20
_MAX_QUOTED: Final = 3  # of an edge's sites
_LONGEST_QUOTE: Final = 120
_MAX_FRAMES: Final = 200
_MOST_TEXTS_KEPT: Final = 1500  # from one question to the next
_CURSOR: Final = lazy_pattern(r"(\d{1,9})(?:-(\w*))?")


class Reading:
    """What a query works with. `graph` is the store's own; `snapshot` remembers what it reads."""

    def __init__(self, repo: Repository, view: View) -> None:
        self.repo, self.view, self.graph = repo, view, view.graph
        stem = branch_stem(repo.cache_folder, view.graph.branch.name)
        self.snapshot = Snapshot(view.graph, (repo.store.location, repo.cache_folder), stem)
        self.roles = Roles.of(repo.plugins.declared_edge_types.values())
        self.disregarded: set[str] = set()  # symbols that are taken to be gone, and so to use nothing
        self._named_through: dict[str, Node] = {}  # inherited members that were asked for through a derived type
        self.confined: dict[str, Sequence[tuple[int, int]]] = {}  # symbols of which only these lines are asked about
        self._names_asked: set[str] = set()
        self._notes: dict[str, None] = {}
        self._unresolved: list[Unresolved] = []
        self._of_files = self.snapshot.memory_of_files(view._files_version)
        if len(self._of_files.get("texts", ())) > _MOST_TEXTS_KEPT:
            self._of_files.clear()
        self._texts: dict[str, str] = self.remembered("texts", dict)
        self._lines: dict[str, list[str]] = self.remembered("lines", dict)
        self._trace: list[TracedFrame] = []
        self.origins = Origins(self.source_text, self.remembered("origins", KnownOrigins))

    def means_nothing(self, text: str) -> bool:
        """Whether no symbol of the graph has this name."""
        return not (self.meant_by(text) or names.inherited(self.snapshot, text))

    def meant_by(self, text: str) -> list[Node]:
        """Every symbol that a name, a place or a stack frame may mean."""
        if traced := self.traced(text):
            return traced[:1]
        frame = next(iter(frames.frames_of(text)), None)
        # `Cart.Add(int)` and `cart.ts:3:9` are names as well as frames, and mean what they do as names.
        may_be_name = frame is None or not (frame.is_marked or frame.runtime == "java")
        if may_be_name and (found := names.resolve(self.snapshot, text, self.view.root)):
            return found
        return frames.symbols_in(self.snapshot, frame) if frame else []

    def traced(self, text: str) -> list[Node]:
        """The symbols of a stack trace, the innermost first. The answer will list its frames."""
        found = frames.frames_of(text)[:_MAX_FRAMES]
        if not any(frame.text != text.strip() for frame in found):
            return []
        self._trace, nodes = [], []
        for frame in found:
            traced = TracedFrame(frame.text)
            if len(meant := frames.symbols_in(self.snapshot, frame)) == 1:
                node = meant[0]
                nodes.append(node)
                traced.symbol = self.hit(node)
                if frame.line and node.line and node.line <= frame.line <= (node.end_line or node.line):
                    traced.site = self.quoted(Site("extracted", node.source_doc, (frame.line,)))
            self._trace.append(traced)
        return list(dict.fromkeys(nodes))

    def find(self, text: str) -> Node | None:
        """The one symbol that the text means. Otherwise the answer will carry the candidates or suggestions."""
        from edgehop.queries.routes import serving

        handlers = serving(self, text)
        self.confined |= {node.id: lines for node, lines in handlers.items() if lines}
        found = [*handlers] or self.meant_by(text)
        self.asked_about(parse(text.strip()).segments[-1])
        if not found and (inherited := names.inherited(self.snapshot, text)):
            return self._find_inherited(text, inherited)
        if len(found) == 1:
            return found[0]
        if found:
            self._unresolved.append(Unresolved(text, len(found), candidates=self.hits(found[:_MAX_CANDIDATES])))
            self.note(f"'{text}' matches {len(found)} symbols, so nothing was looked up; ask again with a candidate.")
        else:
            self._unresolved.append(Unresolved(text, 0, suggestions=self.hits(names.suggest(self.snapshot, text))))
            self.note(f"No symbol is named '{text}', so nothing was looked up.")
        return None

    def _find_inherited(self, text: str, inherited: list[tuple[Node, Node]]) -> Node | None:
        if len(inherited) == 1:
            member, derived = inherited[0]
            self._named_through[member.id] = derived
            self.note(f"{self.ref(derived)} inherits this member; calls that cannot be on such an object are left out.")
            return member
        candidates = []
        for member, derived in inherited[:_MAX_CANDIDATES]:
            owner, at, suffix = self.ref(derived).partition("@")
            parameters = spelling_of(member).parameters
            listed = "" if parameters is None else f"({','.join(parameters)})"
            candidates.append(replace(self.hit(member), ref=f"{owner}.{member.simple_name}{listed}{at}{suffix}"))
        self._unresolved.append(Unresolved(text, len(inherited), candidates=candidates))
        self.note(f"'{text}' matches {len(inherited)} symbols, so nothing was looked up; ask again with a candidate.")
        return None

    def objects_asked(self, id_: str) -> frozenset[str] | None:
        """The types that a question about a member is confined to, if it named the member through a derived type."""
        derived = self._named_through.get(id_)
        return frozenset(Hierarchy(self.snapshot).subtypes(derived.id)) if derived else None

    def asked_about(self, name: str) -> None:
        """Have the answer mention the files that were not fully read and that hold this name."""
        self._names_asked.add(name)

    def require(self, text: str) -> Node:
        """The one symbol that the text means, or an error that names the candidates or suggestions."""
        if node := self.find(text):
            return node
        name = self._unresolved[-1]
        refs = "; ".join(hit.ref for hit in name.candidates or name.suggestions)
        if name.candidates:
            raise EdgeHopError(f"'{text}' matches {name.total} symbols; use one of: {refs}")
        raise EdgeHopError(f"No symbol is named '{text}'; " + (f"did you mean: {refs}" if refs else "try find-symbol."))

    def edge_type(self, written: str) -> str:
        """The edge type of that name, in any letter case."""
        if written.upper() in EDGE_TYPES:
            return written.upper()
        known = [*dict.fromkeys([*EDGE_TYPES, *sorted(self.repo.plugins.edge_types), *self.graph.counts()[1]])]
        for type_ in known:
            if type_.lower() == written.lower():
                return type_
        raise EdgeHopError(f"edgeType must be one of {', '.join(known)}, not '{written}'.")

    def nodes(self, ids: Iterable[str]) -> dict[str, Node]:
        """The nodes that exist, by id, in the order asked."""
        return self.snapshot.nodes(ids)

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """A value derived from the graph alone, kept until the branch changes."""
        return self.snapshot.cached(key, make)

    def remembered(self, key: Hashable, make: Callable[[], T]) -> T:
        """A value derived from the graph and the files' text. It outlasts the question only if they are watched."""
        if (value := self._of_files.get(key)) is None:
            value = self._of_files[key] = make()
        return value

    def file_graph(self) -> FileGraph:
        """How the files lean on each other."""
        from edgehop.derived.file_graph import of_graph

        return self.cached("file graph", lambda: of_graph(self.snapshot.cache_stem, self.graph, self.roles.notes))

    def communities(self) -> Partition:
        """The graph's communities."""
        from edgehop.queries.engine.communities import partition

        return partition(self)

    @property
    def text_index(self) -> TextIndex | None:
        """None where the graph's files, or its cache, are not at hand."""
        return self.view._text_index

    def layout(self) -> tuple[list[str], dict[str, list[Project]]]:
        """The files' paths, and each extractor's projects. A timeline's graph has them too; an import has none."""
        return self.view._layout()

    def source_text(self, source_doc: str | None) -> str:
        """A file's text; empty if it cannot be read."""
        if source_doc is None:
            return ""
        if source_doc not in self._texts:
            self._texts[source_doc] = self.view.text(source_doc) or ""
        return self._texts[source_doc]

    def source_lines(self, source_doc: str | None) -> list[str]:
        """A file's lines, to show; none if it cannot be read, or may hold secrets."""
        if source_doc is None:
            return []
        if source_doc not in self._lines:
            is_secret = any(each.holds_secrets(source_doc) for each in self.repo.plugins.extractors.values())
            text = "" if is_secret else self.source_text(source_doc)
            self._lines[source_doc] = text.split("\n") if text else []
        return self._lines[source_doc]

    def quoted(self, site: Site) -> Site:
        """A site with its source; without, where the files may have moved on from the graph."""
        lines = [] if self.view.stale else self.source_lines(site.source_doc)
        code = (" ".join(lines[number - 1].split()) for number in site.lines[:_MAX_QUOTED] if 0 < number <= len(lines))
        cut = (text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…" for text in code)
        return replace(site, code=tuple(cut))

    def standing(self, node: Node) -> tuple[bool, bool]:
        """Sorts a repository's own code first, then its tests, and what is generated or vendored last."""
        return self.origins.of(node.source_doc) is not None, node.is_test

    def foreign_files(self) -> frozenset[str]:
        """The files that are generated or vendored."""
        return self.remembered("foreign files", lambda: self.file_graph().files_where(self.origins.of))

    def ref(self, node: Node) -> str:
        """A short name that means this node alone."""
        return self.cached(("ref", node.id), lambda: names.short_name(self.snapshot, node))

    def hit(self, node: Node) -> Hit:
        """A node as answers show it."""
        return Hit(*self.hit_fields(node))

    def hits(self, nodes: Iterable[Node]) -> list[Hit]:
        """Nodes as answers show them."""
        nodes = list(nodes)
        self.snapshot.read_named(node.simple_name for node in nodes)
        return [self.hit(node) for node in nodes]

    def hit_fields(self, node: Node) -> _HitFields:
        """The leading arguments of a `Hit`, for the classes that extend it."""
        identity = node.id, node.name, node.kind, node.is_component, self.ref(node)
        return *identity, node.source_doc, node.line, node.routes, node.is_test, self.origins.of(node.source_doc)

    def reached(self, step: Step) -> Reached:
        """A step of a traversal, other than its start, as answers show it."""
        assert step.edge is not None and step.previous is not None
        node = self.snapshot.node
        return Reached(
            *self.hit_fields(node(step.id)),
            depth=step.depth,
            edge_type=step.edge.type,
            site=self.quoted(site_of(step.edge)),
            via=self.ref(node(step.via)) if step.via else None,
            through=self.ref(node(step.previous.id)) if step.depth > 1 else None,
        )

    def all_reached(self, steps: Sequence[Step]) -> list[Reached]:
        """The same for several steps, with their nodes read at once."""
        ids = (id_ for step in steps for id_ in (step.id, step.via, step.previous and step.previous.id) if id_)
        self.snapshot.read_named(node.simple_name for node in self.nodes(ids).values())
        return [self.reached(step) for step in steps]

    def unbound_sites(self, rows: Sequence[Unbound]) -> list[UnboundSite]:
        """Unbound rows as answers show them."""
        sources = self.nodes(row.source for row in rows)
        self.snapshot.read_named(node.simple_name for node in sources.values())
        return [UnboundSite(r.name, r.type, self.hit(sources[r.source]), r.source_doc, r.lines) for r in rows]

    def note(self, text: str) -> None:
        """Give a reason why the answer may be incomplete."""
        self._notes[text] = None

    def page(self, items: Sequence[T], limit: int | None, cursor: str | None) -> tuple[list[T], dict[str, Any]]:
        """The items from the cursor on, and the fields of a `Page` that say so."""
        offset = self.offset(cursor)
        shown = list(items[offset:][:limit])
        return shown, self.paging(offset, len(shown), len(items))

    def offset(self, cursor: str | None) -> int:
        """Where a cursor points."""
        if cursor is None:
            return 0
        match = _CURSOR.fullmatch(cursor.strip())
        if match is None:
            raise EdgeHopError(f"'{cursor}' is no cursor; pass the one that the previous page gave.")
        if match[2] is not None and match[2] != self._state_tag():
            self.note("The graph has changed since the previous page, so entries may be repeated or missed.")
        return int(match[1])

    def paging(self, offset: int, shown: int, total: int) -> dict[str, Any]:
        """The fields of a `Page`."""
        more = offset + shown < total
        cursor = f"{offset + shown}-{self._state_tag()}" if more else None
        return {"truncated": more, "total": total, "offset": offset, "cursor": cursor}

    def stamp(self, answer: A) -> A:
        """Fill in what every answer says about itself."""
        return stamp_moment(self.stamp_of_graph(answer), self.repo, self.view.stale)

    def stamp_of_graph(self, answer: A) -> A:
        """The part of that which lasts while the graph and its files do."""
        branch = self.graph.branch
        if not isinstance(answer, Assessed) or answer.certain is None:  # otherwise its leads say so
            self._note_files_read_in_part()
        if branch.origin == "import":
            self.note("This graph was imported: it has no record of unbound calls or skipped files.")
        answer.branch = answer.branch or self.view.name
        answer.target = None if branch.target == "." else branch.target
        answer.incomplete = [*answer.incomplete, *self._notes]
        answer.unresolved = self._unresolved
        answer.trace = self._trace
        return answer

    def note_skipped_files(self) -> None:
        """For an answer about the whole graph, which lacks whatever those files declare."""
        if skipped := sum(problem.skipped for problem in self.graph.branch.problems):
            self.note(f"{plural(skipped, 'file')} skipped (see 'edgehop status').")

    def _note_files_read_in_part(self) -> None:
        from edgehop.indexing.text_index import key_word

        problems = {problem.path for problem in self.graph.branch.problems}
        words = {word: name for name in sorted(self._names_asked) if (word := key_word(name))}
        if not (problems and words and (index := self.text_index)):
            return
        for word, holders in index.holders(words).items():
            paths = sorted({each.path for each in holders if each.path in problems and index.is_unparsed(each, word)})
            if paths:
                listed = ", ".join(paths[:3]) + (", …" if len(paths) > 3 else "")
                self.note(f"`{words[word]}` also stands in code that was not fully read: {listed}.")

    def _state_tag(self) -> str:
        return re.sub(r"\W", "", self.graph.branch.state)[-4:]


def stamp_moment(answer: A, repo: Repository, stale: str | None) -> A:
    """Fill in what may differ each time that the same answer is given."""
    answer.checkout = legible(str(repo.path)) if repo.has_worktrees else None
    answer.stale = stale
    answer.incomplete = [*repo.take_notices(), *answer.incomplete]
    return answer


def site_of(edge: Edge) -> Site:
    """An edge's evidence."""
    return Site(edge.trust, edge.source_doc, edge.lines, edge.rule, edge.condition)


def plural(count: int, noun: str) -> str:
    """Such as "1 file" and "2 files"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"
