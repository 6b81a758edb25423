"""Django's URL tables and models.

Each `path(…)` is a group of its own. An `include` of a list mounts those in it; any other is within its module's group.
"""

import re
from itertools import pairwise

from edgehop import BoundCall, CallPattern, Fragment, Framework, Text, TypeValue, Unknown, Value, facts
from edgehop_polyglot.frameworks.django_views import handlers
from edgehop_polyglot.frameworks.routing import report_endpoint

_CONVERTED = re.compile(r"<(?:(\w+):)?(\w+)>")
_GROUP = re.compile(r"\((?:\?P<(\w+)>)?((?:[^()]|\([^()]*\))*)\)(\?)?")
_CONSTRAINTS = {"int": ":int", "uuid": ":guid", r"\d+": ":int", "[0-9]+": ":int"}
_ENTRIES = ("path", "re_path", "url")


def _methods(result: str, names: str) -> str:
    return "\n".join(f"    def {name}(self, *args, **kwargs) -> {result}: ..." for name in names.split())


_FINDERS = _methods("T", "get create first last earliest latest")
_FILTERS = _methods(
    "QuerySet[T]", "all filter exclude order_by distinct annotate only using select_related prefetch_related"
)


class Django(Framework):
    language = "python"
    calls = (CallPattern(("django.urls", "django.urls.conf", "django.conf.urls"), _ENTRIES),)
    shapes = f"""
# module django.db.models
from typing import Iterator, Self
class QuerySet[T]:
    def __iter__(self) -> Iterator[T]: ...
    def get_or_create(self, *args, **kwargs) -> tuple[T, bool]: ...
    def update_or_create(self, *args, **kwargs) -> tuple[T, bool]: ...
{_FINDERS}
{_FILTERS}
class Manager[T](QuerySet[T]): ...
class Model:
    objects: Manager[Self]
def ForeignKey[T](to: type[T], *args, **kwargs) -> T: ...
def OneToOneField[T](to: type[T], *args, **kwargs) -> T: ...
def ManyToManyField[T](to: type[T], *args, **kwargs) -> Manager[T]: ...
# module django.shortcuts
def get_object_or_404[T](klass: type[T], *args, **kwargs) -> T: ...
def get_list_or_404[T](klass: type[T], *args, **kwargs) -> list[T]: ...
"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        view = call.argument(1, "view")
        if not (view and call.identity):
            return
        mount_in_module(call, call.identity, out)
        includes = [made.argument(0, "arg") for made in view.known_calls() if made.name == "include"]
        for route in call.argument(0, "route").texts():
            template = _CONVERTED.sub(_converted, route) if call.name == "path" else from_regex(route)
            for group in (group for included in includes for group in _groups(included)):
                out.report(call.source, call.line, facts.HttpMount(group, template, call.identity))
            served = [] if includes else handlers(view, call)
            for verb, key in served:
                endpoint = facts.HttpEndpoint(verb, template, None, call.source, call.identity, scopes=[call.identity])
                out.report(key, call.line, endpoint)
            if not (includes or served or isinstance(view, TypeValue)):  # the last is a package's whole site
                report_endpoint(call, out, "*", template, view, call.identity)


def mount_in_module(call: BoundCall, group: str, out: Fragment) -> None:
    """Where the import path starts is not known, so a module answers to each ending of its dotted path."""
    parts = (call.caller.path or "").removesuffix(".py").removesuffix("/__init__").split("/")
    names = [_module_group(".".join(parts[start:])) for start in range(max(len(parts) - 1, 1))]
    for inner, outer in pairwise([group, *names]):
        out.report(call.source, call.line, facts.HttpMount(inner, "", outer, fallback=True))


def _module_group(name: str) -> str:
    return f"django {name}"


def _groups(included: Value) -> list[str]:
    """Of a module, its name, a router's `urls`, a list of entries, or a pair of one of these and a namespace."""
    found: list[str] = []
    for position, item in enumerate(included.items()):
        if isinstance(item, Text):
            found += map(_module_group, item.texts() if position == 0 else [])
        elif isinstance(item, TypeValue):
            found.append(_module_group(item.type.declaration.qualified_name))
        elif makers := (item.holder if isinstance(item, Unknown) else item).known_calls():
            found += [maker.identity for maker in makers if maker.identity]
        elif item.items() != [item]:
            found += _groups(item)
    return found


def _converted(found: re.Match[str]) -> str:
    converter, name = found.groups("")
    return f"{{*{name}}}" if converter == "path" else f"{{{name}{_CONSTRAINTS.get(converter, '')}}}"


def from_regex(pattern: str) -> str:
    def parameter(found: re.Match[str]) -> str:
        name, inner, optional = found.groups("")
        if inner in (".*", ".+"):
            return f"{{*{name or 'rest'}}}"
        return f"{{{name or 'value'}{_CONSTRAINTS.get(inner, '')}{optional}}}"

    bare = pattern.removeprefix("^").removesuffix("$").removesuffix("/?")
    return _GROUP.sub(parameter, bare).replace("\\", "")
