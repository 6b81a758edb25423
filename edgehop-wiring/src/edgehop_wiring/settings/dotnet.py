"""Microsoft.Extensions.Configuration: keys, sections, and the options classes that are bound to them."""

import posixpath
from collections.abc import Iterator
from typing import Final

from edgehop import BoundCall, BoundDeclaration, BoundType, CallPattern, Fragment, Framework, Parameter, Value
from edgehop_wiring.settings.facts import Read

_CONFIGURATION: Final = "Microsoft.Extensions.Configuration.IConfiguration"
_SECTIONS: Final = ("GetSection", "GetRequiredSection")
_DEEPEST: Final = 6  # of sections, and of the classes inside an options class


class DotnetConfiguration(Framework):
    language = "csharp"
    calls = (
        CallPattern(_CONFIGURATION, ("[]", "GetValue", "GetConnectionString", "Get", "Bind", *_SECTIONS)),
        CallPattern("Microsoft.Extensions.DependencyInjection.IServiceCollection", "Configure"),
        CallPattern("Microsoft.Extensions.Options.OptionsBuilder", ("Bind", "BindConfiguration")),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        folders = _applications(call.caller)
        if call.name in ("Get", "Bind", "BindConfiguration", "Configure"):
            for section, options in _bindings(call):
                for node, key in _members(options, section, _DEEPEST):
                    out.report(node, 0, Read(key, folders, is_mapping=True))
            keys = call.argument(0).texts() if call.name == "BindConfiguration" else []
        else:
            keys = _keys(call, _DEEPEST)
        for key in keys:
            if key:  # even one with a hole, which tells a wrapper that it is not given the root
                is_section = call.name in (*_SECTIONS, "BindConfiguration")
                out.report(call.source, call.line, Read(key, folders, is_section=is_section))


def _applications(member: BoundDeclaration) -> list[str]:
    project = member.project
    return sorted({posixpath.dirname(project.path), *(host.rstrip("/") for host in project.hosts)}) if project else []


def _keys(call: BoundCall, depth: int) -> list[str]:
    """The whole keys that a call on a configuration or a section names."""
    position = 1 if call.name == "GetValue" and not call.type_arguments else 0
    middle = "ConnectionStrings" if call.name == "GetConnectionString" else ""
    names = call.argument(position).texts()
    return [_join(section, middle, name) for section in _sections(call.receiver, depth) for name in names]


def _sections(configuration: Value, depth: int) -> list[str]:
    """The keys of the sections that a value may be: "" for the root, and "{}" for one that is not known."""
    made_by = [call for call in configuration.known_calls() if call.name in _SECTIONS]
    if made_by and depth:
        return [key for call in made_by for key in _keys(call, depth - 1)]
    if any(each.type and each.type.is_a("IConfigurationSection") for each in configuration.options()):
        made_by = [call for call in configuration.calls() if call.name in _SECTIONS]  # the callers may know
        return [key for call in made_by if depth for key in _keys(call, depth - 1)] or ["{}"]
    # A section is an `IConfiguration` too. The root is only what holds where no caller is seen.
    for each in configuration.options():
        if isinstance(each, Parameter) and each.declared_by and not each.is_stored:
            each.note()
    return [""]


def _bindings(call: BoundCall) -> Iterator[tuple[str, BoundType]]:
    """The section and the class of `section.Get<T>()`, `section.Bind(options)`, `Configure<T>(section)` and so on."""
    if call.is_on(_CONFIGURATION):
        sections = _sections(call.receiver, _DEEPEST)
        if call.name == "Bind" and (keys := [key for key in call.argument(0).texts() if key != "{}"]):
            sections, types = [_join(section, key) for section in sections for key in keys], call.argument(1).types()
        else:
            types = call.type_arguments or call.argument(0).types()
    else:
        types = call.type_arguments or list(call.receiver_type.arguments if call.receiver_type else ())
        given = [each for each in call.arguments if any(type_.is_a(_CONFIGURATION) for type_ in each.types())]
        sections = [key for each in given for key in _sections(each, _DEEPEST)]
        if call.name == "BindConfiguration":
            sections = call.argument(0).texts()
    return ((section, type_) for section in sections for type_ in types)


def _members(options: BoundType, section: str, depth: int) -> Iterator[tuple[str, str]]:
    """The node and the key of a class, and of each property that the binder fills."""
    if not (options.key and depth) or options.declaration.kind == "enum":
        return
    if section:
        yield options.key, section
    for member in options.members():
        if (
            member.kind == "property"
            and member.key
            and "public" in member.modifiers
            and "static" not in member.modifiers
        ):
            renamed = [attribute.argument(0).text() for attribute in member.attributes("ConfigurationKeyName")]
            key = _join(section, next(filter(None, renamed), member.name))
            yield member.key, key
            if member.type:
                yield from _members(member.type, key, depth - 1)


def _join(*parts: str) -> str:
    return ":".join(filter(None, parts))
