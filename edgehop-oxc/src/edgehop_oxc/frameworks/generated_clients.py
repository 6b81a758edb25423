"""Clients that are generated from OpenAPI, where their own code hides the request from the wrapper rule.

orval's, and NSwag's for axios and Angular, are plain code. hey-api's and openapi-fetch have a shape that
`other_clients` knows.
"""

import re

from edgehop import BoundCall, BoundFile, CallPattern, Fragment, Framework, Record, facts
from edgehop_oxc.frameworks import http


class GeneratedClients(Framework):
    language = "js"
    calls = (CallPattern("*", ("request", "__request", "fetch", "toPathString")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == "toPathString":  # openapi-generator for axios returns `{ url, options }`
            url, method = call.argument(0), call.caller.value().field("options").field("method")
        elif call.name == "fetch" and call.receiver:  # NSwag: `this.http.fetch(url, options)`
            url, method = call.argument(0), call.argument(1).field("method")
        elif described := [each for each in call.arguments if isinstance(each, Record) and "method" in each.names()]:
            url = described[0].field("path" if "path" in described[0].names() else "url")
            method = described[0].field("method")
        else:
            return
        methods = [verb.upper() for verb in http.written_texts(method)]
        http.report_requests(call, methods, http.under_unknown_base(http.written_paths(url)), out)


class KiotaClients(Framework):
    """A request builder is an interface, and a constant beside it has the URL of each of its methods."""

    language = "js"
    files = ("index.ts", "*Client.ts")

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        declared = {each.name: each for each in file.declarations}
        for name, builder in declared.items():
            metadata = declared.get(f"{name}RequestsMetadata")
            for method in builder.members() if metadata else ():
                if metadata and method.key and method.name in http.VERBS:
                    for template in metadata.value().field(method.name).field("uriTemplate").texts():
                        url = re.sub(r"\{[^{}]*\}", "{}", re.sub(r"\{[?&][^{}]*\}", "", template))
                        out.report(method.key, metadata.line, facts.HttpRequest(method.name.upper(), url))
