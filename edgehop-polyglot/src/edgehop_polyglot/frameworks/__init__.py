"""The libraries that we know, one module each, on the public API alone."""

from collections.abc import Sequence

from edgehop import EdgeType, LazyFramework


def _framework(target: str, languages: str, *signs: str, edge_types: Sequence[EdgeType] = ()) -> LazyFramework:
    """It runs only in a repository whose files in one of the languages hold one of the signs."""
    return LazyFramework(f"{__name__}.{target}", languages.split(), signs, edge_types)


FRAMEWORKS = [
    _framework("fastapi:FastApi", "python", "fastapi"),
    _framework("flask:Flask", "python", "flask"),
    _framework("net_http:NetHttp", "go", '"net/http"'),
    _framework("python_clients:PythonClients", "python", "requests", "httpx", "TestClient"),
    _framework("spring:Spring", "java kotlin", "Mapping"),
]
