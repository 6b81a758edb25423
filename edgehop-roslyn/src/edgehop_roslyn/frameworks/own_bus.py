"""The calls of a repository's own bus: `Publish<T>(T message)`, `Send(ICommand command)` and `Subscribe<T>(handler)`.

These are only presumed to be a bus's. The surface drops the sends of one on which no message reaches a handler.
"""

from msgspec.structs import replace

from edgehop import BoundCall, BoundDeclaration, BoundType, CallPattern, Fragment, Framework, Function, lazy_pattern
from edgehop_roslyn.frameworks import messages
from edgehop_roslyn.frameworks.own_handlers import BUS, gives_no_verdict, handling_method

_PUBLISHING = lazy_pattern(r"(Try)?(Publish|Dispatch|Raise|Emit|Broadcast|Fire)(?![a-z])")
_SENDING = lazy_pattern(r"(Try)?(Send|Push|Enqueue|Queue|Post|Submit|Schedule|Trigger|Notify|Tell|Ask)(?![a-z])")
_RUNNING = lazy_pattern(r"(Execute|Process|Invoke|Run|Handle|Query|Request)(?![a-z])")
_KEEPING_BOOKS = lazy_pattern("Subscri|Unsubscri|Register|Unregister|Add|Remove|Cancel|Ack|Valid|Log")
_BUS = lazy_pattern(r"(Bus|Dispatcher|Mediator|Aggregator|Broker|Messenger|Publisher|Processor|Executor|Invoker)$")
_SUBSCRIBING = lazy_pattern(r"(Subscribe|Listen|On|Register|AddListener|AddHandler)(To|Handler|Any|All)?(Async)?$")
_FOR_SUBTYPES = lazy_pattern("Any|All")


def _is_sender(method: BoundDeclaration) -> bool:
    """The less its parameter says, the more its name must."""
    owner, name = method.owner, method.name
    is_publishing, is_sending = _PUBLISHING.match(name), _SENDING.match(name)
    is_on_bus = owner and _BUS.search(owner.name)
    taken = _taken(method) if is_publishing or is_sending or is_on_bus else None
    if taken is None or owner is None or handling_method(owner):
        return False
    if not messages.is_marker(taken):  # a concrete root, or one of many overloads
        return bool(
            taken.key and (name.removesuffix("Async") == "Publish" or is_on_bus) and (is_publishing or is_sending)
        )
    has_marker = any(each.key for each in taken.ancestors())
    if is_on_bus and not (is_publishing or is_sending or _RUNNING.match(name)):
        is_offered = owner.kind == "interface" and gives_no_verdict(method.type, ())
        return has_marker and is_offered and not _KEEPING_BOOKS.match(name)
    # `SendUpdate(IContext context)` does not send its parameter, and `SendCommand(ICommand command)` does.
    noun = name[is_sending.end() :].removesuffix("Async") if is_sending else ""
    is_named = noun in ("Many", "All", "Batch", "Range") or any(noun in each.name for each in taken.ancestors())
    return bool(is_publishing or is_on_bus or (has_marker and is_named))


def _taken(method: BoundDeclaration) -> BoundType | None:
    """The type of the message, or of each in a batch. An extension method's first parameter is the bus."""
    types = [each.type for each in method.parameters if each.type]
    if "static" in method.modifiers and len(types) > 1 and _BUS.search(types[0].name):
        del types[0]
    if types and _is_batch(types[0]):
        return types[0].arguments[0]
    return next(iter(types), None)


def _is_batch(taken: BoundType | None) -> bool:
    return bool(taken and not taken.key and len(taken.arguments) == 1 and taken.is_a("IEnumerable"))


def _is_subscription(method: BoundDeclaration) -> bool:
    if not _SUBSCRIBING.match(method.name):
        return False
    types = [each.type for each in method.parameters if each.type]
    delegates = [each for each in types if each.declaration.kind == "delegate"]
    if method.type_parameters:
        return any(method.type_parameters[0] in _inputs(each) for each in delegates)
    return bool(delegates) and types[0].name == "Type" and method.name.startswith("Subscribe")


def _inputs(delegate: BoundType) -> tuple[BoundType, ...]:
    """The last type argument of a `Func` is its result, as in a container's `Register<T>(Func<T> make)`."""
    return delegate.arguments[:-1] if delegate.name == "Func" else delegate.arguments


def _is_handling(method: BoundDeclaration) -> bool:
    owner = method.owner
    return bool(owner and owner.kind == "interface" and owner.type_parameters and handling_method(owner))


def _is_wanted(call: BoundCall) -> bool:
    method = call.callee
    return method is not None and (_is_sender(method) or _is_subscription(method) or _is_handling(method))


class OwnBus(Framework):
    language = "csharp"
    calls = (CallPattern("*", where=_is_wanted),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        method, around = call.callee, call.written_in
        assert method and method.owner and around
        if _is_subscription(method):
            if not _is_subscription(around):  # else its own callers say more
                _subscribe(call, out)
        elif _is_sender(method):
            is_batch = any(_is_batch(each.type) for each in method.parameters[:1])
            read = messages.item_types if is_batch else messages.types_of
            _send(call, read(call, call.argument(0)), method.owner, out)
        elif _dispatches_for_callers(call, around):
            _send(call, call.argument(0).types(), method.owner, out)


def _dispatches_for_callers(call: BoundCall, around: BoundDeclaration) -> bool:
    """`Shout<T>(T news) => Find<IHandle<T>>().Handle(news)` is a sender, whatever its name."""
    declared = call.site.receiver_type
    is_generic = declared is not None and any(each in around.type_parameters for each in declared.arguments)
    return is_generic and not _is_sender(around)


def _send(call: BoundCall, types: list[BoundType], bus: BoundDeclaration, out: Fragment) -> None:
    channels = _channels(call)
    for send in messages.sends(call, types, BUS, reaches_bases=True, naming=messages.short_name):
        out.report(call.source, call.line, replace(send, presumed_bus=None if channels else bus.key, channels=channels))


def _subscribe(call: BoundCall, out: Fragment) -> None:
    functions = [each for argument in call.arguments for each in argument.options() if isinstance(each, Function)]
    for message in call.type_arguments[:1] or call.argument(0).types():
        is_exact = not (messages.is_marker(message) or _FOR_SUBTYPES.search(call.name))
        handler = replace(messages.handled(message, BUS), channels=_channels(call), is_exact=is_exact)
        for function in functions:
            is_wrappers = function.is_lambda and function.declaration != call.caller
            key = _subscriber(call) if is_wrappers else function.key
            out.report(key or call.source, call.line, replace(handler, lines=function.lines))
        if not functions:
            out.report(call.source, call.line, handler)


def _subscriber(call: BoundCall) -> str | None:
    """A base class that subscribes for its heirs hands them every message in one method, which they override."""
    base, heir = call.written_in and call.written_in.owner, call.caller.owner
    for member in heir.as_type().members() if heir else ():
        taken = member.parameters[0].type if member.parameters and "override" in member.modifiers else None
        if taken and taken.is_abstract and any(each.owner == base for each in member.overridden()):
            return member.key
    return None


def _channels(call: BoundCall) -> list[str]:
    """The types of a bus that has both sides. Where two types share the work, nothing shows which belong together."""
    bus = call.receiver_type
    members = bus.members() if bus and bus.key else []
    if bus and any(map(_is_sender, members)) and any(map(_is_subscription, members)):
        return [each.key for each in bus.ancestors() if each.key]
    return []
