"""Tells core's `Frameworks` of one file."""

from __future__ import annotations

from edgehop import BoundDeclaration, BoundFile, BoundProject, Fragment, Frameworks, terms
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Body, Lines
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Table
from edgehop_oxc.hosting import calls
from edgehop_oxc.hosting.declarations import node_symbol
from edgehop_oxc.hosting.exports import Exports
from edgehop_oxc.hosting.script import CALL_LIKE, BoundScript
from edgehop_oxc.hosting.translation import Translator
from edgehop_oxc.project.paths import join
from edgehop_oxc.project.resolution import dependencies_of, package_of


class Host:
    """The `Program` of one file. It lasts no longer than that file's binding, so every lookup is recorded."""

    def __init__(self, checker: Checker, path: str, scripts: list[BoundScript], out: Fragment) -> None:
        self.checker = checker
        self._frameworks = Frameworks(checker.index, out, self._find)
        self._scripts = {path: scripts}
        self._by_table = {script.table: script for script in scripts}
        self._translators: dict[Table, Translator] = {}
        self._is_wanted: dict[tuple[Table, int, int], bool] = {}

    def report(self, script: BoundScript) -> bool:
        """Gives whether any framework wanted one of its calls."""
        frameworks, path, body = self._frameworks, script.table.path, script.body
        wanted: dict[str, list[terms.Invoke]] = {}
        for role, owner, index, _ in body.sites:
            if role in CALL_LIKE and (sites := self._wanted_at(script, index)):
                wanted.setdefault(owner, []).extend(sites)
        for owner, sites in wanted.items():
            frameworks.calls(node_symbol(self, script, owner), sites)
        declared = [
            owner for role, owner, _, _ in body.sites if role == r.SUBCLASSED and owner.startswith("NamedType:")
        ]
        declared += [node_id for node_id, _, _ in body.decorators]
        if frameworks.taken:
            declared += [node_id for node_id in script.nodes if node_id.startswith("Method:")]
        for node_id in dict.fromkeys(declared):
            frameworks.declaration(node_symbol(self, script, node_id))
        if frameworks.wants_file(path) and not body.is_page:
            top = [node_symbol(self, script, node.id) for node in script.nodes.values() if node.container == body.id]
            frameworks.file(BoundFile(path, body.id, top, Exports(self, script), self.project(path)))
        return bool(wanted)

    def wanted(self, script: BoundScript, owner: str) -> list[terms.Invoke]:
        return [site for index in script.by_owner.get(owner, ()) for site in self._wanted_at(script, index)]

    def _wanted_at(self, script: BoundScript, index: int) -> list[terms.Invoke]:
        table, names = script.table, self._frameworks.names
        row = table.rows[index]
        if row[0] == r.MARKUP:
            return self._wanted_of_element(table, index)
        is_wanted = f"{row[1]}=" in names if row[0] == r.STORE else self._wants_call(table, row)
        return [self.translation(table).invoke(index)] if is_wanted else []

    def _wants_call(self, table: Table, row: r.Row) -> bool:
        key, frameworks = (table, row[0], row[2]), self._frameworks
        if key not in self._is_wanted:
            callee = calls.callee_of(self, table, row)
            is_ours = callee.key is not None and (frameworks.is_wrapper(callee.key) or bool(frameworks.taken))
            self._is_wanted[key] = is_ours or callee.name in frameworks.names
        return self._is_wanted[key]

    def _wanted_of_element(self, table: Table, index: int) -> list[terms.Invoke]:
        row, names, found = table.rows[index], self._frameworks.names, []
        if calls.element_name(self, table, row)[0] in names:
            found.append(self.translation(table).invoke(index))
        _, written, _, *values = table.rows[row[3]]
        for name, value in zip(written, values, strict=True):
            if f"{name}=" in names:
                translation = self.translation(table)
                element = translation.invoke(index)
                found.append(terms.Invoke(f"{name}=", element, [translation.term(value)], line=element.line))
        return found

    def _find(self, address: str) -> BoundDeclaration | None:
        path, _, node_id = address.partition("\n")
        script = self.script_of(path, node_id)
        return node_symbol(self, script, node_id) if script else None

    def script_of(self, path: str, node_id: str) -> BoundScript | None:
        if path not in self._scripts:
            packed, bodies = self.checker.index.body(path, "") or (b"", ())
            self._scripts[path] = [
                BoundScript(Table(path, body.rows, is_body=True), body, Lines(packed))
                for body in map(Body._make, bodies)
            ]
            self._by_table |= {script.table: script for script in self._scripts[path]}
        return next((each for each in self._scripts[path] if node_id == each.body.id or node_id in each.nodes), None)

    def script_at(self, table: Table) -> BoundScript | None:
        return self._by_table.get(table)

    def translation(self, table: Table) -> Translator:
        if table not in self._translators:
            self._translators[table] = Translator(self, table)
        return self._translators[table]

    def project(self, path: str) -> BoundProject:
        """Any .NET application of the repository may be the host of a script."""
        index = self.checker.index
        home = package_of(index, path)
        hosts = ("",) if index.get(keys.DOTNET) else ()
        if home is None:
            return BoundProject("", hosts=hosts)
        return BoundProject(join(home, "package.json"), packages=dependencies_of(index, home), hosts=hosts)

    def release(self) -> None:
        for table in self._by_table:
            table.release()
