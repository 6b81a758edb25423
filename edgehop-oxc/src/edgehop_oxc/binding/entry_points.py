"""The nodes that a package or the runtime may use, though nothing in the repository names them."""

from typing import NamedTuple

from edgehop import Fragment, lazy_pattern
from edgehop_oxc import rows as r
from edgehop_oxc.binding import attributes
from edgehop_oxc.body import Declared, Script
from edgehop_oxc.checker import hierarchy, members, symbols, targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import (
    Anonymous,
    Instance,
    Intersection,
    Ref,
    Table,
    Type,
    alternatives,
    conjuncts,
    is_unknown,
)
from edgehop_oxc.project.resolution import is_public_entry

_PROTOCOL = lazy_pattern(r"toString|toJSON|valueOf|then|handleEvent|\[Symbol\..*|\[.*inspect.*")
_LIFECYCLE = lazy_pattern(
    r"render|state|(UNSAFE_)?component(Did|Will)[A-Z]\w*|shouldComponentUpdate|getSnapshotBeforeUpdate"  # React
    r"|getDerivedStateFrom\w+|defaultProps|propTypes|displayName|contextTypes?|childContextTypes|getChildContext"
    r"|ng(On|Do|After)[A-Z]\w*"  # Angular
    r"|onModule(Init|Destroy)|(on|before)Application(Bootstrap|Shutdown)"  # NestJS
    r"|(connected|disconnected|adopted|attributeChanged|form[A-Z]\w+)Callback|observedAttributes|formAssociated"
)
# Interfaces that ask for one of the hooks above and no more.
_HOOK_INTERFACE = lazy_pattern(r"On(Init|Destroy|Changes|Module\w+|Application\w+)|DoCheck|After(View|Content)\w+")
_PRIVATE = lazy_pattern(r"private\b|(static |async |get |set |readonly )*#")
_OVERRIDE = lazy_pattern(r"(\w+ )*override ")
_ANCESTORS = 32


class _Surface(NamedTuple):
    """What some names stand for, and the types whose members come with them. A package's modules share most of it."""

    nodes: dict[str, None]
    types: dict[Type, None]


def report(ch: Checker, table: Table, script: Script, out: Fragment) -> None:
    for node_id, reason in script.hooks.items():
        out.entry_point(node_id, reason)
    members_of: dict[str, list[Declared]] = {}
    for node in script.nodes:
        members_of.setdefault(node.container, []).append(node)
        is_member = node.flavor != "function" and node.id.startswith(("Method:", "Property:"))
        if is_member and _PROTOCOL.fullmatch(node.name):
            out.entry_point(node.id, "may be called by the runtime")
    for decorator in script.decorators:  # it is handed what it decorates, and may register that anywhere
        if name := attributes.name_of(table, decorator):
            out.entry_point(decorator.node, f"has the decorator @{name}")
    decorated = {decorator.node for decorator in script.decorators}
    for site in script.sites:
        if site.role == "derived" and isinstance(table.rows[site.row], r.Class):
            _class(ch, table, site.row, members_of.get(site.owner, []), site.owner in decorated, out)
    if script.label == table.path and is_public_entry(ch.index, table.path):
        for node_id in _public(ch, table.path):
            out.entry_point(node_id, "is public in its package")


def _class(ch: Checker, table: Table, index: int, own: list[Declared], is_decorated: bool, out: Fragment) -> None:
    implemented = table.at(index, r.Class).implemented
    ancestors = _ancestors(ch, [ch.made_by(ch.type_at(table, index))])
    interfaces = [row for row in implemented if not _HOOK_INTERFACE.fullmatch(_name(table, row))]
    has_unknown_base = any(map(is_unknown, ancestors))
    is_open = has_unknown_base or any(map(is_unknown, _ancestors(ch, [ch.type_at(table, at) for at in interfaces])))
    foreign = [each for each in ancestors if isinstance(each, Instance) and not each.table.path]
    for node in own:
        signature = node.signature
        if node.flavor == "constructor":
            if is_decorated or has_unknown_base or foreign:
                out.entry_point(node.id, "may be constructed by a framework")
        elif _LIFECYCLE.fullmatch(node.name) and (is_decorated or is_open or foreign or implemented):
            out.entry_point(node.id, "is a lifecycle hook")
        elif any(members.slots(ch, base, node.name) for base in foreign) or (foreign and _OVERRIDE.match(signature)):
            out.entry_point(node.id, "overrides a member of a package's type")
        elif is_open and not _PRIVATE.match(signature):
            out.entry_point(node.id, "may override a member of a package's type")


def _name(table: Table, type: int) -> str:
    row = table.rows[type]
    name = table.rows[row.name] if isinstance(row, r.TypeName) else None
    return name.name if isinstance(name, (r.Symbol, r.Global, r.Get)) else ""


def _ancestors(ch: Checker, types: list[Type]) -> list[Type]:
    """The types, and all that they derive from."""
    found = list(types)
    for type in found:
        if len(found) > _ANCESTORS:
            break
        if isinstance(type, Instance):
            found += [base for base in hierarchy.bases(ch, type) if base not in found]
        elif isinstance(type, Intersection):
            found += [part for part in type.parts if part not in found]
    return found


def _public(ch: Checker, path: str) -> dict[str, None]:
    """The nodes that a module exports, and the members of those."""
    found: dict[str, None] = {}
    pending = [_surface(ch, [symbols.imported(ch, path, "", r.REQUIRED)])]
    seen: set[Type] = set()
    for surface in pending:
        found |= surface.nodes
        for type in surface.types:
            if type not in seen:
                seen.add(type)
                pending.append(ch.once((_Surface, type), _Surface({}, {}), _surface_of, type))
    return found


def _surface_of(ch: Checker, type: Type) -> _Surface:
    return _surface(ch, [members.declarations_of(ch, type, name) for name in members.names(ch, type)])


def _surface(ch: Checker, names: list[tuple[Ref, ...]]) -> _Surface:
    nodes = (target.id for declarations in names for target in targets.targets(ch, declarations))
    types = (type for declarations in names for type in _exposed(ch, symbols.with_originals(ch, declarations)))
    return _Surface(dict.fromkeys(nodes), dict.fromkeys(types))


def _exposed(ch: Checker, declarations: tuple[Ref, ...]) -> list[Type]:
    """The types whose members come with a name. What a function returns is not followed."""
    found: list[Type] = []
    for ref in declarations:
        table, row = ref.table, ref.row
        if not table.path or isinstance(row, r.Function):
            continue
        if isinstance(row, r.Structure):
            found.append(hierarchy.instance(ch, (ref,), ()))
        type = ch.type_at(table, row.type if isinstance(row, r.Alias) else ref.index)
        for part in alternatives(type):
            found += conjuncts(part)
    # With no type arguments, one that expands for ever is seen once.
    return [each for each in found if isinstance(each, Anonymous) and not each.arguments] + [
        Instance(each.declarations, ()) for each in found if isinstance(each, Instance) and each.table.path
    ]
