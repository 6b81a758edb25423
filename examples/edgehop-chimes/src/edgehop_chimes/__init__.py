"""Chimes, a job scheduler for C#: links the code that schedules a job to the method that will run."""

from edgehop import (
    BoundCall,
    BoundDeclaration,
    CallPattern,
    DeclarationPattern,
    EdgeType,
    Fragment,
    Framework,
    hookimpl,
)

EDGEHOP_API = 1


class Chimes(Framework):
    language = "csharp"
    signs = ("Chimes",)
    calls = (CallPattern("Chimes.IScheduler", ("Later", "Every")),)
    declarations = (DeclarationPattern(attribute="Chimes.Hourly"),)
    edge_types = (EdgeType("SCHEDULES", "call", crosses=True),)
    shapes = """
        namespace Chimes;
        public interface IScheduler
        {
            void Later<T>(System.Action<T> job);
            void Every(string period, System.Action job);
        }
    """

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for job in call.argument(-1).functions():
            # The job is a method, or a lambda that ends by calling one.
            targets = [inner.callee for inner in job.body()[-1:]] if job.is_lambda else [job.declaration]
            for target in targets:
                if target and target.key:
                    out.edge("SCHEDULES", call.source, target.key, call.line, "inferred", "chimes")

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        if declaration.key:
            out.entry_point(declaration.key, "is run every hour by Chimes")


@hookimpl
def edgehop_frameworks() -> list[Framework]:
    return [Chimes()]
