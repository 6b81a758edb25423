"""From a name to its declarations: frames, scopes and imports.

    import shop.*;
    class Till<T> { void ring() { Cart cart; } }

`Cart` is looked for a frame at a time, from the inside out. In each, the type parameters come first (`T`), then the
members of the frame's type, then what its scopes declare or import by name, and last their wildcards (`shop.Cart`).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from edgehop_polyglot.engine import crowds, entries, ir, shapes
from edgehop_polyglot.engine.ir import Symbol
from edgehop_polyglot.engine.language import AS_CALLEE, AS_EXTENSION, AS_TYPE, AS_VALUE, Engine
from edgehop_polyglot.engine.library import GLOBAL
from edgehop_polyglot.engine.values import NO_BINDINGS, External, Found, Frame, Member, Module, Type, Variable
from edgehop_polyglot.engine.wildcards import Wildcards


def found_of(symbols: Sequence[Symbol]) -> Found:
    if symbols and symbols[0].kind == ir.MODULE:
        return Module(symbols[0].scope, symbols[0].key)
    return [Member(symbol, NO_BINDINGS) for symbol in symbols] or None


class NameResolver:
    def __init__(self, program: Engine) -> None:
        self._program = program
        self._language = program.language
        self._index = program.index

    def frame(self, key: str) -> Frame:
        return self._index.cached(("frame", key), self._load_frame, key)

    def _load_frame(self, key: str) -> Frame:
        published = self._index.get(entries.FRAMES.key(key))[0]
        entry: ir.FrameEntry = published.value
        outer = self.frame(entry.outer) if entry.outer else None
        bounds = {parameter.name: parameter.bounds for parameter in entry.type_parameters}
        return Frame(published.path, outer, entry.scopes, entry.owner, bounds, entry.shape)

    def table(self, scope: str) -> dict[str, list[Symbol]]:
        """All that a type or a file declares."""
        return self._index.cached(scope, self._load_table, scope)

    def _load_table(self, scope: str) -> dict[str, list[Symbol]]:
        parts = entries.TABLES.get(self._index, scope)
        if len(parts) == 1:
            return parts[0]
        table: dict[str, list[Symbol]] = {}
        for part in parts:
            for name, symbols in part.items():
                table.setdefault(name, []).extend(symbols)
        return table

    def declared(self, scope: str, name: str) -> Sequence[Symbol]:
        if scope.startswith(ir.ROOT):
            key = f"{scope} {name}"
            return self._index.cached(key, entries.NAMES.items, self._index, key)
        parts = self._index.get_for(entries.TABLES.key(scope), name)
        if len(parts) == 1:
            symbols: Sequence[Symbol] = parts[0].value.get(name, ())
            return symbols
        return [symbol for part in parts for symbol in part.value.get(name, ())]

    def suited(self, symbols: Sequence[Symbol], use: int) -> Sequence[Symbol]:
        """The namesakes that can be meant by this use."""
        if use == AS_EXTENSION:
            return [symbol for symbol in symbols if symbol.receiver]
        if self._language.extension_functions:
            symbols = [symbol for symbol in symbols if not symbol.receiver]
        if use == AS_TYPE:
            types = [symbol for symbol in symbols if symbol.kind in (ir.TYPE, ir.MODULE)]
            return types or [s for s in symbols if s.kind == ir.FIELD and self._language.types_are_values]
        functions = [symbol for symbol in symbols if symbol.kind == ir.FUNCTION]
        if use == AS_CALLEE:
            others = [symbol for symbol in symbols if symbol.kind == ir.TYPE]
            return functions + others or (() if self._language.methods_apart else symbols)
        others = [symbol for symbol in symbols if symbol.kind != ir.FUNCTION]
        return others or (() if self._language.methods_apart else functions)

    def lookup(self, frame: Frame, name: str, use: int) -> Found:
        """What a name means where it is written."""
        return self._program.questions.ask((frame, name, use), None, self._lookup, frame, name, use)

    def _lookup(self, start: Frame, name: str, use: int) -> Found:
        frame: Frame | None = start
        gathered: list[Member] = []  # extensions: those of every level compete
        while frame:
            if name in frame.type_parameters and use != AS_EXTENSION:
                return Variable(name, frame, frame.type_parameters[name])
            if frame.shape is not None:
                dotted = shapes.dotted(frame.shape, name)
                if any(symbol.kind == ir.TYPE for symbol in shapes.named(self._index, dotted)):
                    return External(dotted)
            for found in self._levels(frame, name, use):
                if use != AS_EXTENSION and found:
                    return found
                if found and isinstance(found, list):
                    gathered = gathered + found if gathered else found
            frame = frame.outer
        return gathered or self._language.undeclared(self._program, start, name, use) or self._builtin(name, use)

    def directly(self, frame: Frame | None, name: str) -> Found:
        """A module or type in view without the help of a wildcard. That is how a wildcard finds its own source."""
        while frame:
            for scope in frame.scopes:
                if found := self.declared_in(scope, name, AS_TYPE, frame.path):
                    return found
            frame = frame.outer
        return None

    def _levels(self, frame: Frame, name: str, use: int) -> Iterator[Found]:
        if frame.owner and (use in self._language.implicit_members or name == ir.SELF_TYPE):
            yield self._program.members.from_within(frame, name, use)
        for scope in frame.scopes:
            yield self.declared_in(scope, name, use, frame.path)
        for scope in frame.scopes:
            yield self._through_wildcards(scope, name, use, frame.path, {scope})

    def _builtin(self, name: str, use: int) -> Found:
        return found_of(self._language.library.members(GLOBAL, name)) if use in (AS_CALLEE, AS_VALUE) else None

    def declared_in(self, scope: str, name: str, use: int, path: str) -> Found:
        symbols = self.declared(scope, name)
        if not symbols:
            return None
        if len(symbols) == 1 and symbols[0].kind == ir.IMPORTED and not scope.startswith(ir.ROOT):
            return self.imported(symbols[0], use)
        if len(symbols) > crowds.MANY and self._index.cached(("same", scope, name), self._same_for_all, scope, symbols):
            return self._index.cached(("crowd", scope, name, use), self._crowd, symbols, use)
        own = [symbol for symbol in symbols if symbol.kind != ir.IMPORTED]
        if own and scope.startswith(ir.ROOT):
            own = list(self._language.visible(self._program, path, own))
        suited = self.suited(own, use)
        imports = [symbol for symbol in symbols if symbol.kind == ir.IMPORTED]
        # A variable beside an import is the fallback of `try: import … except: … = None`.
        if suited and not (imports and suited[0].kind == ir.FIELD):
            return found_of(suited)
        if scope.startswith(ir.ROOT):
            imports = list(self._language.visible(self._program, path, imports))
        return _merged([self.imported(symbol, use) for symbol in imports]) or found_of(suited)

    def _same_for_all(self, scope: str, symbols: Sequence[Symbol]) -> bool:
        """Whether these namesakes are functions that every file sees alike."""
        if any(symbol.kind != ir.FUNCTION for symbol in symbols):
            return False
        return not scope.startswith(ir.ROOT) or all(map(self._language.is_seen_by_all, symbols))

    def _crowd(self, functions: Sequence[Symbol], use: int) -> Found:
        return crowds.gathered([Member(symbol, NO_BINDINGS) for symbol in self.suited(functions, use)]) or None

    def _through_wildcards(self, scope: str, name: str, use: int, path: str, seen: set[str]) -> Found:
        found: list[Found] = []
        wildcards = self.declared(scope, ir.WILDCARD)
        if not wildcards:
            return None
        if scope.startswith(ir.ROOT):
            wildcards = self._language.visible(self._program, path, wildcards)
        elif len(wildcards) > crowds.MANY and self._language.lowerer.files_are_modules:
            many = self._index.cached((Wildcards, scope), Wildcards, self._program, scope, wildcards)
            wildcards = many.bringing(name)
        for wildcard in wildcards:
            source = self.imported(wildcard, AS_TYPE)
            if isinstance(source, External) and self._language.packages:
                source = Module(ir.ROOT + source.name)
            if not isinstance(source, Module):
                found.append(self.within(source, name, use, path) if isinstance(source, list) else None)
            elif source.scope not in seen and self._language.exports(self._program, source, name):
                seen.add(source.scope)
                inner = self.declared_in(source.scope, name, use, path)
                found.append(inner or self._through_wildcards(source.scope, name, use, path, seen))
        return _merged(found)

    def imported(self, symbol: Symbol, use: int) -> Found:
        return self._program.questions.ask((symbol, use), None, self.follow, symbol, use)

    def follow(self, symbol: Symbol, use: int) -> Found:
        """What an import leads to."""
        return self.walk(self._language.module(self._program, symbol), symbol.target[1:], use, symbol.path)

    def walk(self, found: Found, names: Sequence[str], use: int, path: str) -> Found:
        for place, name in enumerate(names, 1):
            found = self.within(found, name, use if place == len(names) else AS_TYPE, path)
        return found

    def qualified(self, frame: Frame, names: Sequence[str], use: int) -> Found:
        """What a dotted name means. One that starts with an empty name starts at the root."""
        if not names[0]:
            head: Found = External("") if self._language.packages else Module(ir.ROOT)
        else:
            head = self.lookup(frame, names[0], AS_TYPE if len(names) > 1 else use) or External(names[0])
        return self.walk(head, names[1:], use, frame.path)

    def within(self, container: Found, name: str, use: int, path: str) -> Found:
        """A name in a module, a package or a type, as seen from a file."""
        if isinstance(container, Module):
            scope = container.scope
            return (
                self.declared_in(scope, name, use, path)
                or self._through_wildcards(scope, name, use, path, {scope})
                or self._language.submodule(self._program, container, name)
            )
        if isinstance(container, External):
            found = self._language.packages and self.declared_in(ir.ROOT + container.name, name, use, path)
            return found or External(f"{container.name}.{name}" if container.name else name)
        type: Type | None = self._program.types.of_found(container, ())
        return (type and self._program.members.find(type, name, use)) or None


def _merged(options: list[Found]) -> Found:
    """What several imports of one name offer. The repository's own symbols come first."""
    if len(offers := [found for found in options if found]) == 1:
        return offers[0]
    members = {member.symbol: member for found in options if isinstance(found, list) for member in found}
    return list(members.values()) or next((found for found in options if found), None)
