"""The providers of Angular and NestJS, which are written alike."""

from collections.abc import Iterator
from typing import NamedTuple

from edgehop import (
    BoundCall,
    BoundDeclaration,
    BoundType,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Record,
    Registration,
    TypeValue,
    Unknown,
    Value,
)

_ANGULAR = "@angular/core"
_INJECTABLE = f"{_ANGULAR}.Injectable"
# Each decorator that lists providers, with what they live as long as.
_INJECTORS = {
    f"{_ANGULAR}.NgModule": "module",
    f"{_ANGULAR}.Component": "component",
    f"{_ANGULAR}.Directive": "component",
    "@nestjs/common.Module": "singleton",
}
_CALLED = {"configureTestingModule": "test", "createTestingModule": "test", "create": "injector"}
_DEEPEST = 6  # lists within lists


class _Site(NamedTuple):
    line: int
    lifetime: str


class _Service(NamedTuple):
    name: str
    key: str | None  # of its class, or of the constant that holds its token
    type: BoundType | None = None


class Providers(Framework):
    language = "js"
    declarations = (DeclarationPattern(attribute=(*_INJECTORS, _INJECTABLE)),)
    calls = (
        CallPattern("@angular/platform-browser", ("bootstrapApplication", "createApplication")),
        CallPattern(_ANGULAR, "makeEnvironmentProviders"),
        CallPattern(f"{_ANGULAR}.Injector", "create"),
        CallPattern("@angular/core/testing.TestBed", "configureTestingModule"),
        CallPattern("@nestjs/testing.Test", "createTestingModule"),
    )

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        for decorator in declaration.attributes(_INJECTABLE):
            options = decorator.argument(0)
            if isinstance(options, Record) and (where := options.field("providedIn")):
                lifetime = "module" if isinstance(where, TypeValue) else where.text() or ""
                _provide(_class(declaration.as_type()), options, _Site(declaration.line, lifetime), out)
        for name, lifetime in _INJECTORS.items():
            for decorator in declaration.attributes(name):
                # A module's static methods, such as `forRoot`, give it with further providers.
                configured = [each.value() for each in declaration.members() if _is_static_method(each)]
                for options in (decorator.argument(0), *configured):
                    _list(options, _Site(declaration.line, lifetime), out)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        site = _Site(call.line, _CALLED.get(call.name, "root"))
        if call.name == "makeEnvironmentProviders":
            _each(call.argument(0), site, out)
        else:
            _list(call.argument(1 if call.name == "bootstrapApplication" else 0), site, out)


def _is_static_method(member: BoundDeclaration) -> bool:
    return member.kind == "method" and "static" in member.modifiers


def _list(options: Value, site: _Site, out: Fragment) -> None:
    for record in options.options():
        if isinstance(record, Record):
            _each(record.field("providers"), site, out)
            _each(record.field("viewProviders"), site, out)


def _each(providers: Value, site: _Site, out: Fragment) -> None:
    for provider in _flattened(providers, 0):
        if isinstance(provider, TypeValue):
            _provide(_class(provider.type), None, site, out)
        elif isinstance(provider, Record):
            _provide(_service(provider), provider, site, out)


def _flattened(listed: Value, depth: int) -> Iterator[Value]:
    for item in listed.items() if depth < _DEEPEST else ():
        yield from [item] if item is listed else _flattened(item, depth + 1)


def _classes(value: Value) -> Iterator[BoundType]:
    """Those that it names, also through `forwardRef(() => Later)`."""
    deferred = [call.argument(0) for call in value.known_calls() if call.name == "forwardRef"]
    for each in (value, *(function.result() for given in deferred for function in given.functions())):
        yield from (option.type for option in each.options() if isinstance(option, TypeValue))


def _class(named: BoundType) -> _Service:
    return _Service(named.name, named.key, named)


def _service(provider: Record) -> _Service:
    """A class; a constant that holds a string, a symbol or an `InjectionToken`; or a string itself."""
    token = provider.field("provide")
    for named in _classes(token):
        return _class(named)
    if constant := provider.origin("provide"):
        return _Service(constant.name, constant.key)
    return _Service(token.name if isinstance(token, Unknown) else token.text() or "?", None)


def _provide(service: _Service, recipe: Value | None, site: _Site, out: Fragment) -> None:
    made, is_constructed = _made(service.type, recipe)
    classes: list[BoundType | None] = [*made] or [None]
    for each in classes:
        lifetime = _scope(recipe, each) or site.lifetime
        registration = Registration(service.name, each.name if each else None, lifetime, line=site.line)
        for node in dict.fromkeys(filter(None, (service.key, each and each.key))):
            out.registration(node, registration)
        if each and each.key and service.key and service.key != each.key:
            out.edge("PROVIDES", each.key, service.key, site.line, "inferred", "registration")
        for constructor in each.declaration.constructors() if each and is_constructed else ():
            if constructor.key:
                out.entry_point(constructor.key, "is called by the dependency injection container")


def _made(service: BoundType | None, recipe: Value | None) -> tuple[list[BoundType], bool]:
    """The classes that serve, and whether the injector constructs them."""
    for name in ("useClass", "useExisting", "useFactory", "useValue"):
        if recipe and (given := recipe.field(name)):
            if name in ("useClass", "useExisting"):
                return list(_classes(given)), name == "useClass"
            objects = [function.result() for function in given.functions()] if name == "useFactory" else [given]
            return [call.type for each in objects for call in each.known_calls() if call.is_new and call.type], False
    return [service] if service else [], True


def _scope(recipe: Value | None, made: BoundType | None) -> str | None:
    """NestJS's `scope: Scope.REQUEST`, on the provider or on its class."""
    decorators = made.declaration.attributes("@nestjs/common.Injectable") if made else []
    for options in (recipe, *(decorator.argument(0) for decorator in decorators)):
        for scope in options.field("scope").options() if isinstance(options, Record) else ():
            name = scope.type.name if isinstance(scope, TypeValue) else getattr(scope, "name", "")
            if name in ("REQUEST", "TRANSIENT"):
                return name.lower()
    return None
