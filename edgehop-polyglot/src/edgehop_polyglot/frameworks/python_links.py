"""The redirects of Django and Flask, the URLs that they make by name, and the names of Django's routes."""

from collections.abc import Iterator

from edgehop import BoundCall, BoundFile, CallPattern, Fragment, Framework, Text, Value, facts

_DEEPEST = 4  # lists within lists


class PythonLinks(Framework):
    language = "python"
    files = ("urls.py", "urls/*.py", "*_urls.py")
    calls = (
        CallPattern(("django.urls", "django.shortcuts"), ("reverse", "reverse_lazy", "redirect")),
        CallPattern("flask", ("url_for", "redirect")),
    )

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        """An application's routes are named within its `app_name`."""
        patterns, application = file.exports.get("urlpatterns"), file.exports.get("app_name")
        if not (patterns and file.key):
            return
        for entry, namespace in _entries(patterns.value(), application.value().text() if application else None):
            if entry.identity and (name := entry.argument(3, "name").text()):
                rule = facts.HttpRule(entry.identity, name=f"{namespace}:{name}" if namespace else name)
                out.report(file.key, patterns.line, rule)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for target in call.argument(0, "viewname", "to", "endpoint").options():
            for text in target.texts() if isinstance(target, Text) else ():
                if "/" in text:
                    out.report(call.source, call.line, facts.Navigation(text))
                elif text != "static":
                    out.report(call.source, call.line, facts.Link(text))


def _entries(patterns: Value, namespace: str | None, depth: int = 0) -> Iterator[tuple[BoundCall, str | None]]:
    """Each with its namespace, and those of the lists that it includes: `include(list)`, `include((list, "name"))`."""
    for entry in (call for item in patterns.items() for call in item.known_calls()) if depth < _DEEPEST else ():
        yield entry, namespace
        for included in (call.argument(0) for call in entry.argument(1).known_calls() if call.name == "include"):
            match included.items():
                case [listed, Text() as name]:
                    yield from _entries(listed, name.text(), depth + 1)
                case _:
                    yield from _entries(included, namespace, depth + 1)
