"""Requests made with `requests`, `httpx` and Starlette's test client."""

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_polyglot.frameworks.routing import VERBS, report_request

_CLIENTS = (
    "requests",
    "requests.Session",
    "requests.sessions.Session",
    "httpx",
    "httpx.Client",
    "httpx.AsyncClient",
    "fastapi.testclient.TestClient",
    "starlette.testclient.TestClient",
)


class PythonClients(Framework):
    language = "python"
    calls = (CallPattern(_CLIENTS, ("request", "stream", *(verb.lower() for verb in VERBS))),)
    shapes = """
# module requests
class Session: ...
def session() -> Session: ...
# module requests.sessions
class Session: ...
# module httpx
class Client: ...
class AsyncClient: ...
# module fastapi.testclient
class TestClient: ...
# module starlette.testclient
class TestClient: ...
"""

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name.upper() in VERBS:
            verbs, url = [call.name], call.argument(0, "url")
        else:
            verbs, url = call.argument(0, "method").texts(), call.argument(1, "url")
        bases = [base for client in call.receiver.known_calls() for base in client.argument(None, "base_url").texts()]
        for base in bases or [""]:
            for verb in verbs or ["*"]:
                report_request(call, out, verb, url, base)
