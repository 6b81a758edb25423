"""The names under which an Aspire host runs its projects, which service discovery takes for hosts."""

import posixpath

from edgehop import BoundCall, CallPattern, Fragment, Framework, facts


class Aspire(Framework):
    language = "csharp"
    calls = (CallPattern("*", "AddProject"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        path = (call.argument(1).text() or "").replace("\\", "/")
        if call.type_arguments:
            project = call.type_arguments[0].name.rpartition(".")[-1]
        elif path.endswith(".csproj"):
            project = posixpath.basename(path).removesuffix(".csproj")
        else:
            return
        for name in call.argument(0).texts():
            out.report(call.source, call.line, facts.HttpService(name, project))
