"""What a file publishes for other files to look up, gathered over all its variants."""

from collections import defaultdict

from edgehop_roslyn.syntax import records
from edgehop_roslyn.syntax.records import Imports, MemberHeader, TypeHeader, Using


class Publication:
    def __init__(self, path: str, context: str) -> None:
        self.path, self.context = path, context
        self.imports: list[Imports] = []
        self.types: dict[str, list[TypeHeader]] = defaultdict(list)  # by simple name
        self.namespaces: dict[str, set[str]] = defaultdict(set)  # parents, by simple name
        self.members: dict[str, dict[str, list[MemberHeader]]] = defaultdict(dict)  # by entry, then by name
        self.digests: dict[str, list[int]] = defaultdict(list)  # of the members' code, by entry
        self._assigners: dict[str, dict[str, list[str]]] = defaultdict(dict)  # by entry, then by the name assigned to
        self.extensions: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self.global_usings: list[Using] = []
        self.friends: list[str] = []
        self.xmlns: list[tuple[str, str]] = []
        self.converting: set[str] = set()
        self.tags: dict[int, int] = {}  # of the members that the real build sees, by offset

    def open_imports(self, parent: int | None, namespace: str) -> int:
        self.imports.append(Imports(parent, namespace, []))
        return len(self.imports) - 1

    def assigns(self, type_key: str, member: str, names: list[str]) -> None:
        assigners = self._assigners[records.assigners_key(type_key)]
        for name in dict.fromkeys(names):
            assigners.setdefault(name, []).append(member)

    def entries(self) -> dict[str, object]:
        """Each is of the type that `records.entry_type` gives for its key."""
        entries: dict[str, object] = {**self.members, **self.digests, **self._assigners}
        for name, headers in self.types.items():
            entries[records.names_key(name)] = headers
        for name, parents in self.namespaces.items():
            entries[records.namespaces_key(name)] = sorted(parents)
        for name, owners in self.extensions.items():
            entries[records.extensions_key(name)] = tuple(sorted(owners))
        entries[records.imports_key(self.path)] = tuple(self.imports)
        if self.global_usings or self.friends:
            entries[records.globals_key(self.context)] = records.Globals(tuple(self.global_usings), tuple(self.friends))
        if self.xmlns:
            entries[records.XMLNS_KEY] = tuple(self.xmlns)
        if self.converting:
            entries[records.CONVERSIONS_KEY] = tuple(sorted(self.converting))
        return entries
