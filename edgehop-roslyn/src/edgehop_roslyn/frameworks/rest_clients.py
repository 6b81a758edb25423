"""The requests of RestSharp and Flurl, and of the clients that Kiota generates."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework, Value, facts, lazy_pattern

_VERBS = ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")
_VERB = lazy_pattern("|".join(_VERBS))
_PLACEHOLDER = lazy_pattern(r"\{[^{}:][^{}]*\}")


def _verb_in(name: str) -> str | None:
    found = _VERB.search(name)
    return found[0].upper() if found else None


def _verbs_of(method: Value) -> list[str]:
    """Of an enum's member, such as `Method.Post`, or of an `HttpMethod`."""
    names = [getattr(option, "name", "") or option.text() or "" for option in method.options()]
    if any(name.capitalize() not in _VERBS for name in names):
        method.texts()  # it may be a caller's to give
        method.calls()
    return [name.upper() if name.capitalize() in _VERBS else "*" for name in names]


def _base_of(receiver: Value, name: str) -> str | None:
    """The address that a client is made with, as text or in its options."""
    for made in receiver.known_calls():
        if made.is_new and made.name == name and made.argument(0):
            options = [each for each in made.argument(0).known_calls() if each.is_new]
            return (options[0].assigned("BaseUrl") or options[0].argument(0) if options else made.argument(0)).text()
    return None


def _under(base: str | None, url: str) -> str:
    """Both libraries append even a rooted path to the client's address."""
    return url if "://" in url else f"{(base or '{}').rstrip('/')}/{url.lstrip('/')}"


class RestSharp(Framework):
    language = "csharp"
    calls = (
        CallPattern(
            ("RestSharp.IRestClient", "RestSharp.RestClient"),
            [
                *(f"{start}{verb}{end}" for start in ("", "Execute") for verb in _VERBS for end in ("", "Async")),
                *(f"{verb}Json{end}" for verb in _VERBS for end in ("", "Async")),
                *("Execute", "ExecuteAsync", "ExecuteTaskAsync", "DownloadData", "DownloadDataAsync"),
                *("DownloadStream", "DownloadStreamAsync", "StreamJsonAsync"),
            ],
        ),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        base, resource, method = _base_of(call.receiver, "RestClient"), call.argument(0), call.argument(None)
        # `AddJsonBody` and its like give back the request.
        requests = [each for made in resource.calls() for each in made.chain() if each.name == "RestRequest"]
        for request in [*requests] if requests else (None,):
            if request:
                is_bare = len(request.arguments) == 1 and any(map(_is_method, request.argument(0).options()))
                resource = request.assigned("Resource") or request.argument(None if is_bare else 0)
                method = request.assigned("Method") or request.argument(0 if is_bare else 1)
            if any(map(_is_method, call.argument(1).options())):
                method = call.argument(1)
            verb = _verb_in(call.name)
            for each in [verb] if verb else _verbs_of(method) or ["GET" if request else "*"]:
                for url in resource.urls() if resource else [""]:
                    out.report(
                        call.source, call.line, facts.HttpRequest(each, _under(base, _PLACEHOLDER.sub("{}", url)))
                    )


def _is_method(value: Value) -> bool:
    return any(holder.type and holder.type.name == "Method" for holder in getattr(value, "holder", value).options())


class Flurl(Framework):
    language = "csharp"
    calls = (
        CallPattern(
            ("System.String", "System.Uri", "Flurl.Url", "Flurl.Http.IFlurlRequest", "?"),
            [
                f"{verb}{body}Async"
                for verb in (*_VERBS, "Send")
                for body in ("", "Json", "JsonList", "String", "Stream", "Bytes", "UrlEncoded", "Multipart")
            ],
        ),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return
        verb = _verb_in(call.name)
        for url in _flurl_urls(call.receiver, call.is_on("String", "Uri", "Url", "IFlurlRequest")):
            for each in [verb] if verb else _verbs_of(call.argument(0)):
                out.report(call.source, call.line, facts.HttpRequest(each, url))


def _flurl_urls(subject: Value, is_sure: bool, depth: int = 32) -> list[str]:
    """Nothing if no part of the chain shows that it is Flurl's."""
    made = next(iter(subject.known_calls()), None)
    if made is None or not depth:
        return subject.urls() if is_sure or any("/" in url for url in subject.urls()) else []
    added = ""
    if made.name in ("Request", "AppendPathSegment", "AppendPathSegments"):
        added = "".join("/" + item.urls()[0].strip("/") for each in made.arguments for item in each.items())
    if made.name == "Request":
        return [_under(_base_of(made.receiver, "FlurlClient"), added.lstrip("/"))]
    if made.is_new and made.name in ("Url", "FlurlRequest"):
        return made.argument(0).urls()
    if not (
        added or re.match(r"With|Allow|(?:Set|Append)(?:Query|Fragment)|ConfigureRequest|Before|After|On", made.name)
    ):
        return ["{}"] if is_sure else []
    return [url.rstrip("/") + added for url in _flurl_urls(made.receiver, is_sure or bool(added), depth - 1)]


class Kiota(Framework):
    """A request builder hands its URL template to its base, and has a method for each verb."""

    language = "csharp"
    calls = (CallPattern("*", "BaseRequestBuilder"),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        builder, template = call.caller.owner, call.argument(1).text()
        if not (builder and template) or call.caller != builder.constructors()[0]:
            return
        url = _PLACEHOLDER.sub("{}", re.sub(r"\{[?&].*", "", template))
        for method in builder.members():
            verb = re.fullmatch(rf"({_VERB.pattern})(?:As\w+Response)?Async", method.name)
            if verb and method.key:
                out.report(method.key, call.line, facts.HttpRequest(verb[1].upper(), url))
