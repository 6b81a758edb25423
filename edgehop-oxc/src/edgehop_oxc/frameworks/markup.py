"""Forms and links, in pages, templates and JSX; htmx's attributes; and the browser's `location`."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, facts
from edgehop_oxc.frameworks import http
from edgehop_oxc.frameworks.navigation import element_of

_HTMX = {f"hx-{verb}=": verb.upper() for verb in ("get", "post", "put", "patch", "delete")}
_NO_LINKS = ("<link>", "<base>", "<use>", "<image>")
_OWN_PAGE = re.compile(r"(?:\{\})?/(?!/)")


class Forms(Framework):
    language = "js"
    calls = (CallPattern("*", ("action=", *_HTMX)),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        element, target = element_of(call), call.argument(0)
        if element is None or not any(http.written_texts(target)):  # React's `action` may be a function
            return
        urls = [url for url in target.urls() if not url.startswith(("#", "?", "javascript:", "mailto:", "@"))]
        if call.name in _HTMX:
            http.report_requests(call, [_HTMX[call.name]], urls, out)
        elif element.name.lower() == "<form>":
            http.report_requests(call, http.verbs(element.argument(0).field("method")), urls, out)


class MarkupLinks(Framework):
    """Only those from the root count. Most others lead to a file or another site."""

    language = "js"
    calls = (CallPattern("*", ("href=", "location=")), CallPattern("location", ("assign", "replace")))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "href=" and not call.is_on("location", "document.location"):
            element = element_of(call)
            if element is None or element.name in _NO_LINKS:
                return
        if call.name == "location=" and (element_of(call) or not call.is_on("window", "document", "globalThis", "")):
            return
        for url in http.written_texts(call.argument(0)):
            if _OWN_PAGE.match(url):
                out.report(call.source, call.line, facts.Navigation(url))
            elif url.startswith(http.NAMED_ROUTE) and url != f"{http.NAMED_ROUTE}static":
                out.report(call.source, call.line, facts.Link(url.removeprefix(http.NAMED_ROUTE)))
