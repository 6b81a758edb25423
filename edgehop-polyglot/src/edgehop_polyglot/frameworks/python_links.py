"""The redirects of Django and Flask, the URLs that they make by name, and the names of Django's routes."""

from edgehop import BoundCall, BoundFile, CallPattern, Fragment, Framework, Text, Value, facts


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
        namespace = application.value().text() if application else None
        for entry in _entries(patterns.value()):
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


def _entries(patterns: Value) -> list[BoundCall]:
    """With those of the lists that it includes."""
    found = [call for item in patterns.items() for call in item.known_calls()]
    for entry in found:
        for include in (call for call in entry.argument(1).known_calls() if call.name == "include"):
            found += [call for item in include.argument(0).items() for call in item.known_calls()]
    return found
