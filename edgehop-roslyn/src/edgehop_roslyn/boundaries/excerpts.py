"""What a file publishes of its members' code, so that other files can evaluate a URL or an identifier.

An excerpt holds only the statements that its value depends on, and no positions. So an edit changes an entry only if
it may change a value, and then rebinds only the files that followed that value to a boundary.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from edgehop_roslyn.boundaries import vocabulary
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.ir import Code, TypeSyntax
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.members import Declared, Outline, Signature, lower_member

_LONGEST_HELPER: Final = 4000  # bytes of source
_HELPER_RESULTS: Final = vocabulary.CARRIERS | vocabulary.ROUTE_BUILDERS | vocabulary.SCRIPT_OBJECTS | {"HttpClient"}
_SURELY_FORWARDED: Final = re.compile(r"(?i:ur[il]|endpoint|route|identifier)$")
_NEAR_A_BOUNDARY: Final = (b"Http", b"JS", b"Js", b"RouteBuilder", b"RouteGroup")
# How the names of the calls begin that send a message, or may lead to one that does.
_SENDING: Final = (*vocabulary.MESSAGE_SENDERS, "Dispatch", "Raise")
_MENTIONS_SENDING: Final = re.compile("|".join(_SENDING).encode())
_BUILDING: Final = ("Append", "Replace")  # the calls that change a StringBuilder
_SETTER: Final = re.compile(rb"(?<!private )\b(?:set|init)\b")


class Excerpt(NamedTuple):
    """Statements to be bound as if they were the body of a member."""

    owner_name: str
    owner_key: str
    name: str
    tag: int
    code: tuple[Code, ...]


def values_key(type_key: str, name: str) -> str:
    """The entry of the excerpts that return a member's value, or store it from another member."""
    return f"v:{type_key}.{name}"


def wrappers_key(name: str) -> str:
    """The entry of the methods of this name that may hand a parameter on to a boundary."""
    return "w:" + name


class Excerpts:
    """Collects one file's."""

    def __init__(self, source: bytes) -> None:
        self.entries: dict[str, list[Any]] = defaultdict(list)
        self._is_near = any(word in source for word in _NEAR_A_BOUNDARY)
        self._may_send = bool(_MENTIONS_SENDING.search(source))
        self._imports_scripts = self._is_near and b"ObjectReference" in source

    def offer(
        self,
        cx: Lowering,
        owner: records.TypeHeader,
        tag: int,
        outline: Outline,
        signature: Signature,
        declared: Declared,
    ) -> None:
        """Publish what others may need of a member. `cx` lowers without positions."""
        if not (declared.code or declared.initializer):
            return

        def unplaced() -> Declared:
            return next(found for found in lower_member(cx, cx, outline, signature) if found.name == declared.name)

        def publish(key: str, code: tuple[Code, ...]) -> None:
            if code:
                self.entries[key].append(tuple(Excerpt(owner.name, owner.key, declared.name, tag, code)))

        if declared.initializer and _keeps_initial_value(outline, signature, declared):
            publish(values_key(owner.key, declared.name), ((ir.RETURN, unplaced().initializer),))
        if not declared.code:
            return
        if _is_helper(signature, declared):
            publish(values_key(owner.key, declared.name), _slice(unplaced().code, lambda code: code[0] == ir.RETURN))
        if self._is_near and (declared.flavor == "constructor" or self._imports_scripts):
            code = unplaced().code if any(_stored_names(declared)) else ()
            for name in dict.fromkeys(_stored_names(declared)):
                publish(values_key(owner.key, name), _slice(code, _stores(name)))
        if declared.flavor == "method":
            carriers = {name for name, written, *_ in signature.parameters if _name_of(written) in vocabulary.CARRIERS}
            objects = {name for name, written, *_ in signature.parameters if _may_be_message(written)}
            if self._forwarding(declared.code, carriers) or (self._may_send and _sending(declared.code, objects)):
                code = unplaced().code
                forwarding = self._forwarding(code, carriers) | _sending(code, objects)
                publish(wrappers_key(declared.name), _slice(code, lambda statement: id(statement) in forwarding))

    def _forwarding(self, code: tuple[Code, ...], carriers: set[str]) -> set[int]:
        """The ids of the statements that pass something made of a parameter to what may be a boundary.

        Only names can tell as yet. The less a parameter's name says, the more the call's has to.
        """
        sure = {name for name in carriers if _SURELY_FORWARDED.search(name)}
        if not (sure or (carriers and self._is_near)):
            return set()
        likely = {name for name in carriers if vocabulary.PATH_LIKE.search(name)} | sure
        possible = set(carriers) if self._is_near else set()
        found = set()
        for statement in _statements(code):
            for part in _parts(statement):
                if part[0] == ir.CALL and len(part) == 5 and (passed := _names(part[4])):
                    is_crossing = part[1] in vocabulary.FORWARDED or part[1].startswith(("Invoke", "Send", "Call"))
                    suspects = sure | (possible if is_crossing else likely if part[1].endswith("Async") else sure)
                    if passed & suspects:
                        found.add(id(statement))
            if variable := _variable_set_by(statement):
                used = _names(statement)
                for group in (sure, likely, possible):
                    if group & used:
                        group.add(variable)
        return found


def _may_be_message(written: TypeSyntax) -> bool:
    name = _name_of(written)
    return name == "object" or bool(name and name[0].isupper() and name != "CancellationToken")


def _sending(code: tuple[Code, ...], parameters: set[str]) -> set[int]:
    """The ids of the statements that pass one of the parameters, as it is, to what may send it."""
    found, names = set(), set(parameters)
    for statement in _statements(code) if names else ():
        for part in _parts(statement):
            is_sender = part[0] == ir.CALL and len(part) == 5 and part[1].startswith(_SENDING)
            if is_sender and any(_variable_in(argument) in names for argument in part[4]):
                found.add(id(statement))
        if statement[0] == ir.LOCAL and statement[3] and _variable_in(statement[3]) in names:
            names.add(statement[2])
    return found


def _variable_in(code: Code) -> str | None:
    while code[0] in (ir.ARGUMENT, ir.CAST):
        code = code[1] if code[0] == ir.ARGUMENT else code[2]
    return code[1] if code[0] == ir.NAME else None


def _is_helper(signature: Signature, declared: Declared) -> bool:
    if declared.flags & records.VIRTUAL or declared.name == "ToString" or declared.flavor not in ("method", "property"):
        return False
    return declared.end - declared.at < _LONGEST_HELPER and _result_name(signature.type) in _HELPER_RESULTS


def _keeps_initial_value(outline: Outline, signature: Signature, declared: Declared) -> bool:
    """Whether the initializer tells the value: a setting or a model's property is given its real one elsewhere."""
    if declared.value is not None or _result_name(signature.type) not in _HELPER_RESULTS:
        return False
    accessors = outline.parts.get("accessor_list")
    if declared.flags & records.READONLY or (accessors and not _SETTER.search(accessors.text)):
        return not declared.flags & records.VIRTUAL
    if declared.flags & records.ACCESS & ~records.PRIVATE and not declared.flags & records.STATIC:
        return False
    texts = [part for code in _parts(declared.initializer) for part in _texts(code)]
    return any(texts) if declared.flags & records.STATIC else any("/" in text for text in texts)


def _texts(code: Code) -> Iterable[str]:
    parts = code[1:] if code[0] == ir.STRING else code[1] if code[0] == ir.INTERPOLATED else ()
    return [part for part in parts if isinstance(part, str)]


def _name_of(written: TypeSyntax) -> str | None:
    if not isinstance(written, tuple):
        return written  # type: ignore[no-any-return]
    if written[0] == ir.NULLABLE_TYPE:
        return _name_of(written[1])
    return written[1] if written[0] in (ir.NAME, ir.QUALIFIED) else None


def _result_name(written: TypeSyntax) -> str | None:
    """The name of a type, or of what it yields when it is awaited or first needed."""
    while (name := _name_of(written)) in ("Task", "ValueTask", "Lazy"):
        arguments = (written[1] if written[0] == ir.NULLABLE_TYPE else written)[3]
        written = arguments[0] if arguments else None
    return name


def _stored_names(declared: Declared) -> Iterator[str]:
    """The members that may be given a text in a constructor, or a script's object anywhere."""
    for statement in _statements(declared.code):
        if statement[0] == ir.ASSIGN and (name := _variable_set_by(statement)):
            parts = list(_parts(statement[3]))
            if declared.flavor == "constructor":
                if any(part[0] in (ir.STRING, ir.INTERPOLATED) for part in parts):
                    yield name
            elif any(part[0] == ir.CALL and _may_give_script_object(part) for part in parts):
                yield name


def _may_give_script_object(call: Code) -> bool:
    if len(call) != 5:
        return False
    return "Import" in call[1] or "Module" in call[1] or any(_name_of(t) in vocabulary.SCRIPT_OBJECTS for t in call[3])


def _stores(name: str) -> Callable[[Code], bool]:
    return lambda statement: statement[0] == ir.ASSIGN and _variable_set_by(statement) == name


def _slice(code: tuple[Code, ...], is_wanted: Callable[[Code], bool]) -> tuple[Code, ...]:
    """The wanted statements, and those before them that set the variables which they read."""
    needed: set[str] = set()

    def keep(statements: Iterable[Code]) -> tuple[Code, ...]:
        kept: list[Code] = []
        for statement in reversed(list(_statements(statements, into_branches=False))):
            if statement[0] == ir.BRANCHES:
                arms = tuple(map(keep, statement[1]))
                kept += [(ir.BRANCHES, arms)] if any(arms) else []
            elif is_wanted(statement) or _variable_set_by(statement) in needed:
                kept.append(statement)
                needed.update(_names(statement))
        return tuple(reversed(kept))

    return ((ir.BLOCK, kept),) if (kept := keep(code)) else ()


def _variable_set_by(statement: Code) -> str | None:
    if statement[0] == ir.LOCAL:
        return str(statement[2])
    if statement[0] == ir.ASSIGN:
        target = statement[1]
    elif statement[0] == ir.CHAIN and statement[2][0][0] == ir.CALL and statement[2][0][1].startswith(_BUILDING):
        target = statement
    else:
        return None
    if target[0] == ir.CHAIN:
        target = target[2][0] if target[1][0] == ir.THIS else target[1]
    return target[1] if target[0] in (ir.NAME, ir.MEMBER) else None


def _statements(code: Iterable[Code], *, into_branches: bool = True) -> Iterator[Code]:
    for statement in code:
        if statement[0] == ir.CASES:
            statement = (ir.BRANCHES, arms_of_switch(statement[2]))
        if statement[0] in (ir.SEQUENCE, ir.BLOCK):
            yield from _statements(statement[1], into_branches=into_branches)
        elif statement[0] == ir.FOREACH:
            yield from _statements(statement[4:5], into_branches=into_branches)
        elif statement[0] == ir.BRANCHES and into_branches:
            yield from _statements(inner for arm in statement[1] for inner in arm)
        else:
            yield statement


def arms_of_switch(sections: Sequence[Any]) -> list[tuple[Code, ...]]:
    """The sections of a `switch` statement, as the arms of BRANCHES."""
    arms = [(*filter(None, (pattern, guard)), *statements) for pattern, guard, statements in sections if statements]
    return arms if any(pattern is None for pattern, _, _ in sections) else [*arms, ()]


def _parts(code: Any) -> Iterator[Code]:
    """Every tuple within some code that starts with a number, as lowered code does."""
    pending = [code]
    while pending:
        part = pending.pop()
        if part and type(part[0]) is int:
            yield part
        pending += [inner for inner in part if type(inner) is tuple]


def _names(code: Any) -> set[str]:
    return {part[1] for part in _parts(code) if part[0] == ir.NAME and len(part) == 4}
