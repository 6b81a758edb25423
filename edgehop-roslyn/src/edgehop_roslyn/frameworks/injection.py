"""Microsoft's dependency injection container."""

from collections.abc import Iterator
from typing import NamedTuple

from edgehop import BoundCall, BoundType, CallPattern, Fragment, Framework, Function, Registration, TypeValue, Value

_LIFETIMES = ("Singleton", "Scoped", "Transient")
_KEYED = ("", "Keyed")
_ADDING = [f"{verb}{keyed}{lifetime}" for verb in ("Add", "TryAdd") for keyed in _KEYED for lifetime in _LIFETIMES]
_DESCRIBING = [f"{keyed}{lifetime}" for keyed in _KEYED for lifetime in _LIFETIMES]
# Their arguments configure the class, and don't make it.
_CONFIGURING = {
    "AddHttpClient": "transient",
    "AddTypedClient": "transient",
    "AddDbContext": "scoped",
    "AddDbContextPool": "scoped",
}


class _Provider(NamedTuple):
    type: BoundType | None  # None: a factory or an instance of a class that we cannot tell
    is_constructed: bool  # by the container


class Injection(Framework):
    language = "csharp"
    calls = (
        CallPattern(("IServiceCollection", "IHttpClientBuilder", "?"), (*_ADDING, *_CONFIGURING, "AddHostedService")),
        CallPattern("ServiceDescriptor", (*_DESCRIBING, "Describe", "DescribeKeyed")),
        CallPattern("Microsoft.Extensions.DependencyInjection", "ServiceDescriptor"),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return  # the repository's own method of that name, whose registrations are found inside it
        given, types = call.arguments, call.type_arguments
        if not types and given and call.name not in _CONFIGURING:
            types = given.pop(0).types()[:1]
        if not types or types[0].name == "Type":
            return
        lifetime = _lifetime(call, given)
        is_keyed = "Keyed" in call.name or (call.is_new and len(given) > 1)
        key = _key(given.pop(0)) if is_keyed and given else None
        if call.name in _CONFIGURING:
            given = [each for each in given if _is_client_factory(each, types[0])]
        for provider in _providers(types, given):
            _register(call, types[0], provider, lifetime, key, out)


def _lifetime(call: BoundCall, given: list[Value]) -> str:
    """Takes a `ServiceLifetime` out of the arguments."""
    stated = [each for each in given if _member_name(each).partition(".")[0] == "ServiceLifetime"]
    for each in stated:
        given.remove(each)
    for spelled in (*map(_member_name, stated), call.name):
        if found := next((each for each in _LIFETIMES if spelled.endswith(each)), None):
            return found.lower()
    if call.name == "AddHostedService":
        return "hosted"
    if call.is_new and not stated:
        return "singleton"  # an instance
    return "" if stated else _CONFIGURING.get(call.name, "")


def _member_name(value: Value) -> str:
    """`Color.Red`, for a member of an enum."""
    option = next(iter(value.options()), None)
    if option is None or option.type is None or option.type.declaration.kind != "enum":
        return ""
    return f"{option.type.name}.{getattr(option, 'name', '') or option.text()}"


def _key(value: Value) -> str | None:
    if isinstance(value, TypeValue):
        return f"typeof({value.type.name})"
    return _member_name(value) or value.text()


def _is_client_factory(value: Value, client: BoundType) -> bool:
    results = (made for option in value.options() if isinstance(option, Function) for made in option.result().types())
    return any(made.is_a(client.declaration.qualified_name) for made in results)


def _providers(types: list[BoundType], given: list[Value]) -> Iterator[_Provider]:
    if not given:
        yield _Provider(types[-1], is_constructed=True)
        return
    if len(types) == 1 and not given[0]:
        return
    for option in given[0].options():
        made = option.result() if isinstance(option, Function) else option
        is_activated = any(call.name == "CreateInstance" for call in made.known_calls())
        classes = [each for each in made.types() if not each.is_abstract or each.is_parameter]
        for each in classes:
            yield _Provider(each, isinstance(option, TypeValue) or is_activated)
        if not classes:
            yield _Provider(None if types[-1].is_abstract else types[-1], is_constructed=False)


def _register(
    call: BoundCall, service: BoundType, provider: _Provider, lifetime: str, key: str | None, out: Fragment
) -> None:
    made = provider.type
    if service.is_parameter or (made and made.is_parameter):
        return  # each caller says which
    name = "IHostedService" if lifetime == "hosted" else _spelled(service)
    registration = Registration(name, _spelled(made) if made else None, lifetime or None, key, line=call.line)
    for node in dict.fromkeys(filter(None, (service.key, made and made.key))):
        out.registration(node, registration)
    if made and made.key and service.key not in (None, made.key):
        out.edge("PROVIDES", made.key, service.key, call.line, "inferred", "registration")
    if made and provider.is_constructed:
        for constructor in made.declaration.constructors():
            if constructor.key and ("public" in constructor.modifiers or constructor.owner != made.declaration):
                out.entry_point(constructor.key, "is called by the dependency injection container")


def _spelled(named: BoundType) -> str:
    """The arguments of an open generic type are left out."""
    arguments = ["" if each.is_parameter or each.name == "?" else _spelled(each) for each in named.arguments]
    return f"{named.name}<{', '.join(arguments)}>".replace(", >", ",>") if arguments else named.name
