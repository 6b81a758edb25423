"""The frameworks of JavaScript that are built in. Each is a module that uses EdgeHop's public API alone."""

from edgehop import LazyFramework


def _lazy(target: str, *signs: str) -> LazyFramework:
    return LazyFramework(f"{__name__}.{target}", "js", signs)


BUILT_IN = (
    _lazy("angular_http:AngularHttp", "@angular/common/http"),
    _lazy("axios:Axios", "axios"),
    _lazy("dotnet:CallsOfDotNet", "invokeMethod"),
    _lazy("dotnet:CallsFromDotNet"),
    _lazy("express:Express", '"express"', "'express'", "app.get(", "app.post(", "router.get(", "router.post("),
    _lazy("fetch:Fetch", "fetch"),
    _lazy("nest:NestControllers", "@nestjs/common"),
)
