"""Quartz's jobs, which are scheduled by their class or by their key."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Value, facts

BUS = "quartz"
_NAMING_A_CLASS = ("Create", "OfType", "AddJob", "ScheduleJob")
_DEFAULT_GROUP = "DEFAULT"


class Quartz(Framework):
    language = "csharp"
    calls = (CallPattern("*", ("WithIdentity", "AddJob", "ScheduleJob", "TriggerJob", "ForJob")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return  # the repository's own method of that name
        if call.name == "WithIdentity":
            makers = [*call.chain(), *([call.enclosing] if call.enclosing and call.enclosing.name == "AddJob" else [])]
            _register(call, _jobs(makers), _keys(call), out)
        elif call.name == "AddJob":
            keys = [key for argument in call.arguments for key in _job_keys(argument)]
            _register(call, _jobs([call]), keys, out)
        elif jobs := _jobs([call, *(each for made in call.argument(0).known_calls() for each in made.chain())]):
            for job in jobs:
                out.edge("MESSAGE_CALLS", call.source, job, call.line, "inferred", "job")
        elif call.name != "ScheduleJob":
            for key in _keys(call) or ["{}"]:
                name = key.removeprefix(_DEFAULT_GROUP + ".")
                out.report(call.source, call.line, facts.MessageSend(key, name, BUS))


def _register(call: BoundCall, jobs: list[str], keys: list[str], out: Fragment) -> None:
    for job in jobs:
        for key in keys:
            if "{}" not in key:
                out.report(job, call.line, facts.MessageHandler(key, BUS, rule="job"))


def _jobs(calls: list[BoundCall]) -> list[str]:
    """The `Execute` of each job class that one of the calls names."""
    found = []
    for call in calls:
        if call.name in _NAMING_A_CLASS:
            for job in call.type_arguments or (call.argument(0).types() if call.name in ("Create", "OfType") else []):
                found += [each.key for each in job.members("Execute") if each.key and job.is_a("IJob")][:1]
    return found


def _keys(call: BoundCall) -> list[str]:
    """Of a call that takes a `JobKey`, or a name and a group."""
    given = call.argument(0)
    return _job_keys(given) or (_spelled(call) if not given.calls() else [])


def _job_keys(value: Value) -> list[str]:
    makers = [each for each in value.known_calls() if each.name == "JobKey" or each.is_named("JobKey.Create")]
    return [key for maker in makers for key in _spelled(maker)]


def _spelled(call: BoundCall) -> list[str]:
    groups = call.argument(1, "group").texts() if call.name != "TriggerJob" else []
    return [f"{group}.{name}" for group in groups or [_DEFAULT_GROUP] for name in call.argument(0, "name").texts()]
