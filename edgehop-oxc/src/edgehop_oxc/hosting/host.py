"""Tells core's `Frameworks` of one file."""

from __future__ import annotations

from edgehop import BoundDeclaration, BoundFile, BoundProject, BoundType, External, Fragment, Frameworks, terms
from edgehop_oxc import keys
from edgehop_oxc import rows as r
from edgehop_oxc.body import Body, Role, Site
from edgehop_oxc.checker.context import Checker
from edgehop_oxc.checker.types import Table
from edgehop_oxc.hosting import calls
from edgehop_oxc.hosting.declarations import node_symbol
from edgehop_oxc.hosting.exports import Exports
from edgehop_oxc.hosting.imports import Foreign, foreign
from edgehop_oxc.hosting.script import CALL_LIKE, BoundScript, bound_scripts
from edgehop_oxc.hosting.translation import Translator
from edgehop_oxc.project.paths import join
from edgehop_oxc.project.resolution import package_of

_READS: frozenset[Role] = frozenset(("read", "passed", "updated", "computed key"))


class Host:
    """The `Program` of one file. It lasts no longer than that file's binding, so every lookup is recorded."""

    def __init__(self, checker: Checker, path: str, scripts: list[BoundScript], out: Fragment) -> None:
        self.checker = checker
        self._frameworks = Frameworks(checker.index, out, self._find)
        self._scripts = {path: scripts}
        self._by_table = {script.table: script for script in scripts}
        self._foreign: dict[tuple[Table, int], Foreign | None] = {}
        self._translators: dict[Table, Translator] = {}
        self._is_wanted: dict[tuple[Table, type[r.Row], int], bool] = {}

    def report(self, bound: BoundScript) -> bool:
        """Gives whether any framework wanted one of its calls."""
        frameworks, path, script = self._frameworks, bound.table.path, bound.script
        wanted: dict[str, list[terms.Invoke]] = {}
        declared, wants_reads = [], "[]" in frameworks.names
        for site in script.sites:
            if site.role in CALL_LIKE:
                if sites := self._wanted_at(bound.table, site.row):
                    wanted.setdefault(site.owner, []).extend(sites)
            elif wants_reads and site.role in _READS:
                if read := self._read(bound, site):
                    wanted.setdefault(site.owner, []).append(read)
            elif site.role == "derived" and site.owner.startswith("NamedType:"):
                declared.append(site.owner)
        for owner, sites in wanted.items():
            frameworks.calls(node_symbol(self, bound, owner), sites)
        declared += [decorator.node for decorator in script.decorators]
        if frameworks.taken:
            declared += [node_id for node_id in bound.nodes if node_id.startswith("Method:")]
        for node_id in dict.fromkeys(declared):
            frameworks.declaration(node_symbol(self, bound, node_id))
        if frameworks.wants_file(path) and not script.is_page:
            top = [node_symbol(self, bound, node.id) for node in script.nodes if node.container == script.id]
            frameworks.file(BoundFile(path, script.id, top, Exports(self, bound), self.project(path)))
        return bool(wanted)

    def wanted(self, script: BoundScript, owner: str) -> list[terms.Invoke]:
        found = [site for index in script.by_owner.get(owner, ()) for site in self._wanted_at(script.table, index)]
        if "[]" in self._frameworks.names:
            keyed = (site for site in script.script.sites if site.role == "computed key" and site.owner == owner)
            found += filter(None, (self._read(script, site) for site in keyed))
        return found

    def _read(self, script: BoundScript, site: Site) -> terms.Invoke | None:
        """A member of a global or of a package's export, such as `process.env.HOST`, as a call of its indexer."""
        table, row = script.table, script.table.rows[site.row]
        if not (isinstance(row, r.Get) or (isinstance(row, r.Index) and site.role == "computed key")):
            return None
        if (table, row.owner) not in self._foreign:
            self._foreign[table, row.owner] = foreign(self.checker, table, row.owner)
        owner = self._foreign[table, row.owner]
        if owner is None:
            return None
        key = terms.Constant(row.name) if isinstance(row, r.Get) else self.translation(table).term(row.key)
        return terms.Invoke(
            "[]", terms.Named(BoundType(External(owner.dotted))), [key], line=script.lines.at(site.offset)
        )

    def _wanted_at(self, table: Table, index: int) -> list[terms.Invoke]:
        row = table.rows[index]
        if isinstance(row, r.Invocation):
            is_wanted = self._wants_call(table, row)
        elif isinstance(row, r.Store):
            is_wanted = f"{row.name}=" in self._frameworks.names
        else:
            return self._wanted_of_element(table, index)
        return [self.translation(table).invoke(index)] if is_wanted else []

    def _wants_call(self, table: Table, row: r.Invocation) -> bool:
        key, frameworks = (table, type(row), row.callee), self._frameworks
        if key not in self._is_wanted:
            callee = calls.callee_of(self, table, row)
            is_ours = callee.key is not None and (frameworks.is_wrapper(callee.key) or bool(frameworks.taken))
            self._is_wanted[key] = is_ours or callee.name in frameworks.names
        return self._is_wanted[key]

    def _wanted_of_element(self, table: Table, index: int) -> list[terms.Invoke]:
        row, names, found = table.at(index, r.Markup), self._frameworks.names, []
        if calls.element_name(self, table, row)[0] in names:
            found.append(self.translation(table).invoke(index))
        attributes = table.at(row.attributes, r.Object)
        for name, value in zip(attributes.names, attributes.values, strict=True):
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
            body: Body | None = self.checker.index.body(path, "")
            self._scripts[path] = bound_scripts(path, body) if body else []
            self._by_table |= {script.table: script for script in self._scripts[path]}
        return next((each for each in self._scripts[path] if node_id == each.script.id or node_id in each.nodes), None)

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
        return BoundProject(join(home, "package.json"), packages=index.names(keys.dependencies(home)), hosts=hosts)

    def release(self) -> None:
        for table in self._by_table:
            table.release()
