"""Blazor's interop, both ways."""

from edgehop import BoundCall, BoundDeclaration, BoundFile, CallPattern, Fragment, Framework, facts

_DEPTH = 4  # of `a.b.c.d`
_PER_ROOT = 2000  # names under one export or global


class CallsOfDotNet(Framework):
    language = "js"
    calls = (CallPattern("*", ("invokeMethod", "invokeMethodAsync")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if not call.is_on("DotNet"):
            for name in call.argument(0).texts():
                out.report(call.source, call.line, facts.DotNetCall(name))
            return
        for name in call.argument(1).texts():
            for assembly in call.argument(0).texts():
                out.report(call.source, call.line, facts.DotNetCall(name, assembly))


class CallsFromDotNet(Framework):
    """.NET can reach a module's exports and the globals by name, with their dotted members."""

    language = "js"
    files = ("*",)

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        if not (file.project and file.project.hosts):
            return
        for name, exported in file.exports.items():
            is_global = name == "globalThis"
            for root in exported.members() if is_global else [exported]:
                for dotted, key in _functions(root):
                    out.report(key, 1, facts.ScriptExport(dotted, None if is_global else file.path, is_global))


def _functions(root: BoundDeclaration) -> list[tuple[str, str]]:
    """Each dotted name, with the key of its function."""
    reached = [(root.name, root)]
    for dotted, declaration in reached:
        if dotted.count(".") + 1 < _DEPTH and len(reached) < _PER_ROOT:
            reached += [(f"{dotted}.{member.name}", member) for member in declaration.members()]
    return list(dict.fromkeys((dotted, each.key) for dotted, each in reached if each.key and each.kind == "method"))
