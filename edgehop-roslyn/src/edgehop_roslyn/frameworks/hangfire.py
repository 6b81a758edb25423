"""Hangfire, which stores the call in a lambda and makes it later."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Value

_OWNERS = ("BackgroundJob", "RecurringJob", "IBackgroundJobClient", "IRecurringJobManager")


class Hangfire(Framework):
    language = "csharp"
    calls = (CallPattern(_OWNERS, ("Enqueue", "Schedule", "ContinueJobWith", "AddOrUpdate")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return  # the repository's own method of that name
        jobs = [job for argument in call.arguments if _may_be_job(argument) for job in argument.functions()]
        for stored in (inner for job in jobs for inner in job.body()[-1:]):
            if stored.callee and stored.callee.key:
                out.edge("MESSAGE_CALLS", call.source, stored.callee.key, call.line, "inferred", "job")
            elif not stored.callee:
                out.unbound(call.source, stored.name, call.line, "MESSAGE_CALLS")


def _may_be_job(argument: Value) -> bool:
    """A method that passes on only an id or a delay is no wrapper."""
    return any(option.type is None or option.type.name == "Expression" for option in argument.options())
