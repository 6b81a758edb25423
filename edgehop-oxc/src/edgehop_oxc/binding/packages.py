"""Binds again, with the typings of installed packages, the sites that were left open without them."""

from collections.abc import Sequence

from msgspec.structs import replace

from edgehop_oxc import rows as r
from edgehop_oxc.binding.links import Link, Linker
from edgehop_oxc.body import Role
from edgehop_oxc.checker import targets
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import ANY, PACKAGE, Anonymous, Instance, Table, alternatives
from edgehop_oxc.hosting.imports import foreign
from edgehop_oxc.installed import PackageChecker
from edgehop_oxc.project.installed import homes, package_name_of
from edgehop_oxc.project.paths import is_in_package

OUTSIDE = "OUTSIDE"  # the type of a link whose target is the qualified name of a package's function
_CALLS: tuple[Role, ...] = ("invoked", "constructed")
_ACCESSES: tuple[Role, ...] = ("passed", "read", "written", "updated", "rendered")


class PackageLinker(Linker):
    def __init__(self, checker: Checker, table: Table) -> None:
        super().__init__(checker, table)
        self._typed_checker, self._typed_table = (
            PackageChecker(checker.index),
            Table(table.path, table.rows, is_body=True),
        )
        self._typed = Linker(self._typed_checker, self._typed_table)

    def release(self) -> None:
        self._typed_table.release()

    def links(self, role: Role, index: int) -> Sequence[Link]:
        links = super().links(role, index)
        if role not in _CALLS and role not in _ACCESSES:
            return links
        certain = [link for link in links if link.is_bound]
        if role in _CALLS and not certain and (name := self._imported_name(index)):
            return [Link(OUTSIDE, name)]
        if len(certain) == len(links) and (links or not self._is_of_package(index)):
            return links
        known = {(link.type, link.target) for link in certain}
        typed = self._typed.links(role, index)
        # A receiver may name a package's types, which are no nodes.
        added = [
            replace(link, receiver=None)
            for link in typed
            if link.is_bound and not is_in_package(link.target) and (link.type, link.target) not in known
        ]
        declared = [
            each for each in targets.named(self._typed_checker, self._typed_table, index) if is_in_package(each.path)
        ]
        if role in _CALLS and not certain:
            added += [Link(OUTSIDE, _qualified_name(each)) for each in declared[:1] if not each.is_variable]
        is_settled = (declared and not certain) or (added and all(link.is_bound for link in typed))
        return [*(certain if is_settled and not self._may_be_anything(index) else links), *added]

    def _imported_name(self, callee: int) -> str | None:
        """`axios.get`, for a callee that is an import or a member of one. No typings need be read for that."""
        imported = foreign(self._ch, self._table, callee)
        if (
            imported is None
            or not imported.package
            or not any(homes(self._ch.index, self._table.path, imported.package))
        ):
            return None
        return imported.dotted if imported.names else f"{imported.package}.default"

    def _may_be_anything(self, index: int) -> bool:
        """Whether it is a member of a union that has a part of no known type."""
        row = self._table.rows[index]
        return isinstance(row, r.Get) and ANY in alternatives(self._typed_checker.type_at(self._typed_table, row.owner))

    def _is_of_package(self, index: int) -> bool:
        """Whether it is a member of what a package exports, or of what one of our shapes outlines."""
        row = self._table.rows[index]
        if not isinstance(row, r.Get):
            return False
        owner = self._ch.type_at(self._table, row.owner)
        return owner is PACKAGE or (isinstance(owner, (Instance, Anonymous)) and owner.table.is_shape)


def _qualified_name(member: targets.Target) -> str:
    return f"{package_name_of(member.path)}.{member.id.partition('#')[-1].partition(' @')[0]}"
