"""Foundatio's queues, and the jobs that work them off."""

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework
from edgehop_roslyn.frameworks import messages

BUS = "foundatio"
_JOB = "Foundatio.Jobs.QueueJobBase"


class FoundatioQueues(Framework):
    language = "csharp"
    calls = (CallPattern("Foundatio.Queues.IQueue", "EnqueueAsync"),)
    declarations = (DeclarationPattern(base=_JOB),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        # A queue holds one type, whatever derives from it.
        held = call.receiver_type.arguments[:1] if call.receiver_type else ()
        types = [each for each in held if not each.is_parameter] or messages.types_of(call, call.argument(0))
        for send in messages.sends(call, types, BUS, reaches_bases=False):
            out.report(call.source, call.line, send)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for key, _, message in messages.handlers(declaration, "ProcessQueueEntryAsync", _JOB):
            out.report(key, declaration.line, messages.handled(message, BUS))
