"""Flask's routes and blueprints."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, Value, facts
from edgehop_polyglot.frameworks.routing import VERBS, known_texts, report_endpoint

_PARAMETER = re.compile(r"<(?:(\w+)(?:\([^)]*\))?:)?(\w+)>")
_CONSTRAINTS = {"int": ":int", "float": ":double", "uuid": ":guid"}


class Flask(Framework):
    language = "python"
    calls = (
        CallPattern(
            ("flask.Flask", "flask.Blueprint"),
            ("route", "add_url_rule", "register_blueprint", *(verb.lower() for verb in VERBS)),
        ),
    )
    shapes = """
# module flask
class Flask: ...
class Blueprint: ...
"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for group in [router.identity for router in call.receiver.calls()] or [None]:
            if call.name == "register_blueprint":
                _mount(call, out, group)
            else:
                _route(call, out, group)


def _mount(call: BoundCall, out: Fragment, parent: str | None) -> None:
    for blueprint in call.argument(0, "blueprint").calls():
        # A prefix that is given here replaces the blueprint's own.
        prefix = call.argument(None, "url_prefix").text() or blueprint.argument(None, "url_prefix").text() or ""
        if blueprint.identity:
            out.report(call.source, call.line, facts.HttpMount(blueprint.identity, _template(prefix), parent))


def _route(call: BoundCall, out: Fragment, group: str | None) -> None:
    handler = call.argument(2, "view_func") if call.name == "add_url_rule" else call.argument(None, "decorated")
    if not handler and call.name != "add_url_rule":
        return
    listed = [verb for item in call.argument(None, "methods").items() for verb in known_texts(item)]
    for verb in [call.name] if call.name.upper() in VERBS else listed or ["GET"]:
        for rule in known_texts(call.argument(0, "rule")):
            report_endpoint(call, out, verb, _template(rule), handler, group, _name(call, handler))


def _name(call: BoundCall, handler: Value) -> str | None:
    """As `url_for` has it."""
    functions = [each.declaration.name for each in handler.functions() if each.declaration]
    own = call.argument(1 if call.name == "add_url_rule" else None, "endpoint").text() or next(iter(functions), None)
    blueprints = [made.argument(0, "name").text() for made in call.receiver.known_calls() if made.name == "Blueprint"]
    return own and ".".join(filter(None, [*blueprints[:1], own]))


def _template(rule: str) -> str:
    def parameter(match: re.Match[str]) -> str:
        converter, name = match.groups("")
        return f"{{*{name}}}" if converter == "path" else f"{{{name}{_CONSTRAINTS.get(converter, '')}}}"

    return _PARAMETER.sub(parameter, rule)
