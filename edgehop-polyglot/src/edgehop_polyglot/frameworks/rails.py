"""Rails' controllers, callbacks, jobs and models."""

from edgehop import (
    BoundCall,
    BoundDeclaration,
    BoundType,
    CallPattern,
    DeclarationPattern,
    Fragment,
    Framework,
    Reference,
    Text,
    facts,
)
from edgehop_polyglot.frameworks.inflection import camel_case
from edgehop_polyglot.frameworks.routing import listed_texts

_EVENTS = ["action", "validation", "save", "create", "update", "destroy", "commit", "rollback", "initialize", "find"]
_EVENTS += ["touch", "perform", "enqueue"]
_EVENTS += [f"{event}_commit" for event in ("create", "update", "destroy", "save")]
_CALLBACKS = [f"{time}_{event}" for time in ("before", "after", "around", "prepend_before") for event in _EVENTS]
_CALLBACKS += ["validate", "rescue_from"]
_ENQUEUEING = ("perform_later", "perform_now", "perform_async", "perform_in", "perform_at")
_FINDERS = "find find_by find_by! first first! last take create create! find_or_create_by find_or_initialize_by"
# A relation stands for its model, which has the same finders and scopes.
_QUERIES = "all where order includes joins preload limit unscoped lock"


class Rails(Framework):
    language = "ruby"
    calls = (CallPattern("*", (*_CALLBACKS, *_ENQUEUEING)),)
    declarations = (DeclarationPattern(name="*Controller"),)
    shapes = "\n".join(
        [
            "module ActiveRecord\nclass Base",
            *(f"def self.{name}(*given) = new" for name in _FINDERS.split()),
            *(f"def self.{name}(*given) = self.class" for name in _QUERIES.split()),
            "def reload = new\nend\nend\nclass ApplicationRecord < ActiveRecord::Base\nend\n",
        ]
    )

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        methods = {each.name: each for each in reversed(declaration.as_type().members()) if each.kind == "method"}
        for name, method in methods.items():
            if method.key and "static" not in method.modifiers:
                out.report(
                    method.key, declaration.line, facts.HttpHandler(f"{declaration.qualified_name}#{name}".lower())
                )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee:
            return
        if call.name in _ENQUEUEING:  # perhaps after `set(wait: …)`
            edge_type = "CALLS" if call.name == "perform_now" else "MESSAGE_CALLS"
            for job in call.chain()[-1].receiver.types():
                _reach(call, edge_type, job, "perform", "job", out)
        elif call.caller.kind in ("class", "interface") and not call.receiver:
            given = [each for each in call.arguments if isinstance(each, Text) and call.name != "rescue_from"]
            for value in [*given, *(call.argument(None, option) for option in ("if", "unless", "with"))]:
                for name in listed_texts(value):
                    _reach(call, "CALLS", call.caller.as_type(), name, "callback", out)


class Associations(Framework):
    """`belongs_to :writer` makes a method that gives a `Writer`, so `writer.thank` calls that class's."""

    language = "ruby"
    calls = (CallPattern("?", "*"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for reader in call.receiver.known_calls():
            model = reader.receiver_type
            if model and not reader.callee and (name := _associated_class(model, reader.name)):
                target = Reference("ruby", f"{name}.{call.name}", ("Method",), partial=True)
                out.edge("CALLS", call.source, target, call.line, "inferred", "association")


def _reach(call: BoundCall, edge_type: str, type: BoundType, name: str, rule: str, out: Fragment) -> None:
    methods = [each.key for each in type.members(name) if each.key and "static" not in each.modifiers]
    for key in methods[:1]:
        out.edge(edge_type, call.source, key, call.line, "inferred", rule)


def _associated_class(model: BoundType, name: str) -> str | None:
    for ancestor in model.ancestors():
        for macro in ancestor.declaration.calls("belongs_to", "has_one"):
            if macro.argument(0).text() == name and not macro.argument(None, "polymorphic"):
                return (macro.argument(None, "class_name").text() or camel_case(name)).replace("::", ".").strip(".")
    return None
