"""Celery's tasks, which are started through their function or by their name."""

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, Function, facts

BUS = "celery"
_TASKS = ("shared_task", "task")
_STARTING = ("delay", "apply_async", "apply", "delay_on_commit", "apply_async_on_commit", "s", "si", "signature")


class Celery(Framework):
    language = "python"
    calls = (CallPattern("*", (*_STARTING, "send_task")),)
    declarations = (DeclarationPattern(attribute=_TASKS),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee:
            return  # the repository's own method of that name
        if call.name == "send_task" or call.is_named("celery.signature"):
            for name in call.argument(0, "name").texts():
                out.report(call.source, call.line, facts.MessageSend(name, name.rpartition(".")[-1], BUS))
            return
        is_own_word = call.name.startswith(("delay", "apply_async"))
        for function in call.receiver.functions() if is_own_word else call.receiver.options():
            task = function.declaration if isinstance(function, Function) else None
            if task and task.key and task.attributes(*_TASKS):
                out.edge("MESSAGE_CALLS", call.source, task.key, call.line, "inferred", "job")

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for mark in declaration.attributes(*_TASKS) if declaration.key else ():
            name = mark.argument(None, "name").text() or declaration.qualified_name
            out.report(declaration.key or "", declaration.line, facts.MessageHandler(name, BUS, rule="job"))
