"""Which code could use a symbol at all: by its language, its project, its accessibility and its module's importers."""

import posixpath
import re
from collections.abc import Callable
from functools import cached_property
from typing import Final, Literal

from edgehop.details import TypeRef
from edgehop.extractor import Project
from edgehop.indexing.file_kinds import is_markup
from edgehop.model import Node, Unbound
from edgehop.patterns import lazy_pattern
from edgehop.queries.engine.hierarchy import Hierarchy, closure
from edgehop.queries.engine.reading import Reading
from edgehop.spelling import tier_of

NodeTest = Callable[[Node], bool]
Access = Literal["private", "folder", "protected", "internal", "public"]

_IMPORTS: Final = frozenset(["IMPORTS"])
# Languages that call each other with no boundary between them.
_FAMILIES: Final = {"kotlin": "java", "scala": "java", "cpp": "c", "typescript": "javascript", "razor": "csharp"}
_ENFORCE_PRIVATE: Final = ("csharp", "java", "swift", "php")  # TypeScript's `private` yields to `any`
_DECLARE_TYPES: Final = ("csharp",)  # elsewhere a member's type may be inferred, and so be in no signature
_NAMING: Final = frozenset(["REFERENCES", "USES"])
_GIVE_UNNAMED: Final = ("GetEnumerator", "GetAsyncEnumerator", "Current", "GetAwaiter", "GetResult", "Deconstruct")
_IMPORT_WHAT_THEY_USE: Final = ("javascript", "python")
_NO_CODE: Final = lazy_pattern(
    r'(?<![$@\w"])"(?:[^"\\{\n]|\\.)*"(?=[,;)])|^\s*//.*', re.MULTILINE
)  # plain strings, comments
_WORD: Final = lazy_pattern(r"\w+")


def family_of(node: Node) -> str:
    language = node.language or tier_of(node.id) or "csharp"
    return _FAMILIES.get(language, language)


def modifiers_of(node: Node) -> set[str]:
    """The words of its declaration, up to its name."""
    signature = node.signature or ""
    name = re.search(rf"(?<!\w){re.escape(node.simple_name)}(?!\w)", signature)
    return set(_WORD.findall(signature[: name.start()] if name else signature.partition("(")[0]))


class Reach:
    """Errs towards "it could"."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._graph = reading, reading.snapshot
        self._types = Hierarchy(reading.snapshot)
        self._words: dict[str, set[str] | None] = {}

    def could_use(self, user: Node, path: str | None, node: Node) -> bool:
        """Whether code of `user`, written in that file, could name the symbol or a member that it stands in for."""
        if family_of(user) != family_of(node):
            return False
        named = [node, *self._graph.nodes(self._types.contracts(node.id)).values()]
        return any(self._could_name(user, path or user.source_doc or "", each) for each in named)

    def could_hold_object(self, user: Node, row: Unbound, node: Node) -> bool:
        """Whether the code of `user` could have a value whose static type has this member.

        Where types are declared, every such value starts from a name: that of the type, of a member whose signature
        has the type, or of a type that passes it to its base. Code with none of those names has no such value.
        """
        owner = self._types.type_of(node.id)
        if owner is None or family_of(node) not in _DECLARE_TYPES or "this " in (node.signature or ""):
            return True
        if node.flavor == "enum member" or not modifiers_of(node).isdisjoint(("static", "const")):
            return row.type == "CALLS" and owner.simple_name in self._reading.source_text(row.source_doc)
        objects = self._reading.objects_asked(node.id) or frozenset(self._types.subtypes(owner.id))
        names = self._graph.cached(("sources", node.id, objects), lambda: self._sources_of(objects, node, owner))
        if user.id not in self._words:
            self._words[user.id] = self._words_in_reach(user, row)
        words = self._words[user.id]
        return words is None or not names.isdisjoint(words)

    def _words_in_reach(self, user: Node, row: Unbound) -> set[str] | None:
        """Those of a member's code. None if its values may be of any type."""
        text, lines = self._reading.source_text(row.source_doc), self._reading.source_lines(row.source_doc)
        if not text or re.search(r"\bdynamic[\s>?\[]", text):
            return None
        span = range(user.line or 0, (user.end_line or 0) + 1)
        if user.source_doc == row.source_doc and not is_markup(row.source_doc or "") and {*row.lines} <= {*span}:
            text = "\n".join(lines[max(span.start - 1, 0) : span.stop - 1])
        words = set(_WORD.findall(_NO_CODE.sub(" ", f"{user.signature}\n{text}")))
        for holder in self.containers(user)[1:]:
            # It has the parameters of a primary constructor, and what a generic base gives it, without their types.
            if (
                "(" in (holder.signature or "")
                or self._has_generic_base(holder)
                or not words.isdisjoint(("this", "base"))
            ):
                words.update(_WORD.findall(holder.signature or holder.simple_name))
        return words

    def _has_generic_base(self, type_: Node) -> bool:
        ancestors = self._graph.nodes(self._types.supertypes(type_.id)).values()
        bases = (base for each in ancestors if each.flavor != "interface" for base in each.bases if base.arguments)
        return bool(type_.type_parameters) or any(
            all(each.flavor != "interface" for each in self._types.meanings(base.name)) for base in bases
        )

    def _sources_of(self, objects: frozenset[str], node: Node, owner: Node) -> set[str]:
        declarers = {owner.id, *(each.id for each in self._graph.owners(self._types.contracts(node.id)).values())}
        static_types = {id_ for each in objects for id_ in self._types.supertypes(each)}
        frontier = {id_ for id_ in static_types if not declarers.isdisjoint(self._types.supertypes(id_))}
        types: set[str] = set()
        names: set[str] = set()
        while frontier:
            types |= frontier
            names.update(each.simple_name for each in self._graph.nodes(frontier).values())
            edges = [edge for each in self._graph.edges(frontier, "in", _NAMING).values() for edge in each]
            users = self._graph.nodes(edge.source for edge in edges)
            carriers = set()
            for edge in edges:
                user = users[edge.source]
                if user.kind == "NamedType" and any(_mentions(base, edge.target) for base in user.bases):
                    carriers.add(user.id)
                elif user.kind == "NamedType":
                    if user.type_parameters:  # it may be their bound
                        carriers.add(user.id)
                elif edge.type == "REFERENCES":
                    names.add(user.simple_name)
                    is_unnamed = user.flavor == "indexer" or user.simple_name in _GIVE_UNNAMED
                    if is_unnamed and (holder := self._types.type_of(user.id)):
                        carriers.add(holder.id)
            frontier = {id_ for each in carriers for id_ in self._types.subtypes(each)} - types
        return names

    def project_sees(self, path: str, node: Node) -> bool:
        """Whether the project that a file lies in, if any, references that of the symbol."""
        home = self.project_of(node)
        if home is None:
            return True
        for projects in self._projects.values():
            if home in projects and (around := _nearest(projects, path)):
                return any(self._sees(project.name, node) for project in around)
        return True

    def project_of(self, node: Node) -> Project | None:
        if node.assembly:
            return self._by_name.get(node.assembly)
        index, path = self._reading.text_index, node.source_doc
        if not index or not path or not self._projects:
            return None
        projects = [each for name in sorted(index.extractors_of(path)) for each in self._projects.get(name, ())]
        return next(iter(_nearest(projects, path)), None)

    def access(self, node: Node) -> Access:
        """As the symbol itself declares it."""
        family, modifiers, name = family_of(node), modifiers_of(node), node.simple_name
        if family == "go":
            return "public" if name[:1].isupper() else "folder"
        if name.startswith("#") or (family == "python" and name.startswith("__") and not name.endswith("__")):
            return "private" if self._types.type_of(node.id) else "internal"
        if family == "python" and name.startswith("_"):
            return "internal"
        if "protected" in modifiers:
            return "protected"
        if modifiers & {"private", "fileprivate"}:
            return "private" if family in _ENFORCE_PRIVATE else "internal"
        if "internal" in modifiers:
            return "internal"
        if "public" in modifiers or family != "csharp" or not node.signature or node.kind == "Namespace":
            return "public"
        return self._default_access(node)

    def _default_access(self, node: Node) -> Access:
        """C# specification, 7.5.2. A primary constructor, and a record's property from one, have no modifiers."""
        owner = self._types.type_of(node.id)
        if owner is None:
            return "internal"
        is_positional = node.flavor == "constructor" or (node.kind == "Property" and "record" in (owner.flavor or ""))
        if owner.flavor in ("interface", "enum") or is_positional or self._types.contracts(node.id):
            return "public"
        return "public" if f".{node.simple_name}" in (node.signature or "") else "private"

    def containers(self, node: Node) -> list[Node]:
        """The symbol, and the types around it from the inside out."""
        found = [node]
        while (owner := self._graph.owners([found[-1].id]).get(found[-1].id)) and owner.kind != "Namespace":
            if owner in found:
                break
            found.append(owner)
        return found

    def _could_name(self, user: Node, path: str, node: Node) -> bool:
        if path == node.source_doc:
            return self.access(node) != "private" or family_of(node) != "csharp" or self._is_inside(user, node)
        if user.assembly and not any(self._sees(each, node) for each in user.shared_by or [user.assembly]):
            return False
        match self.access(node):
            case "private":
                return self._is_inside(user, node)
            case "folder":
                return posixpath.dirname(path) == posixpath.dirname(node.source_doc or "")
            case "protected" if family_of(node) == "csharp" and (owner := self._types.type_of(node.id)):
                is_friend = "internal" in modifiers_of(node)
                return is_friend or any(owner.id in self._types.supertypes(each.id) for each in self.containers(user))
        return self._could_import(path, node)

    def _is_inside(self, user: Node, node: Node) -> bool:
        return self.containers(user)[-1].id == self.containers(node)[-1].id

    def _sees(self, assembly: str, node: Node) -> bool:
        project, homes = self._by_name.get(assembly), node.shared_by or [node.assembly]
        if project is None or project.references is None or node.assembly not in self._by_name:
            return True
        return any(home == assembly or home in project.references for home in homes)

    def _could_import(self, path: str, node: Node) -> bool:
        """A member travels with its object, but what a module holds is had only by importing that.

        A module that nothing imports may be a script that shares its globals, or be loaded by its name.
        """
        module = self._graph.owners([node.id]).get(node.id)
        if family_of(node) not in _IMPORT_WHAT_THEY_USE or module is None or module.kind != "Namespace":
            return True
        importers = closure(self._graph, [module.id], "in", _IMPORTS)[module.id]
        files = self._graph.cached(
            ("importing files", module.id), lambda: {each.source_doc for each in self._graph.nodes(importers).values()}
        )
        return not importers or path in files

    @cached_property
    def _projects(self) -> dict[str, list[Project]]:
        index = self._reading.text_index
        return self._reading.remembered("projects", index.projects) if index else {}

    @cached_property
    def _by_name(self) -> dict[str, Project]:
        """Projects that share a name cannot be told apart by their nodes, so nothing is known of what they see."""
        found: dict[str, Project] = {}
        for project in (each for projects in self._projects.values() for each in projects):
            if (namesake := found.setdefault(project.name, project)) is not project:
                is_published = namesake.is_published or project.is_published
                found[project.name] = Project(project.name, namesake.folder, None, is_published)
        return found


def _mentions(base: TypeRef, id_: str) -> bool:
    """Whether a type is among a base's type arguments."""
    return any(each.name == id_.partition(" @")[0] or _mentions(each, id_) for each in base.arguments)


def _nearest(projects: list[Project], path: str) -> list[Project]:
    """The projects in the nearest folder above a file."""
    above = [each for each in projects if not each.folder or path.startswith(f"{each.folder}/")]
    depth = max((len(each.folder) for each in above), default=0)
    return [each for each in above if len(each.folder) == depth]
