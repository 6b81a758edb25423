"""The libraries that we know, one module each, on the public API alone."""

from collections.abc import Sequence

from edgehop import EdgeType, LazyFramework


def _framework(target: str, languages: str, *signs: str, edge_types: Sequence[EdgeType] = ()) -> LazyFramework:
    """It runs only in a repository whose files in one of the languages hold one of the signs."""
    return LazyFramework(f"{__name__}.{target}", languages.split(), signs, edge_types)


FRAMEWORKS = [
    _framework("celery:Celery", "python", "celery"),
    _framework("django:Django", "python", "from django", "import django"),
    _framework("django_rest:DjangoRest", "python", "rest_framework"),
    _framework("fastapi:FastApi", "python", "fastapi"),
    _framework("flask:Flask", "python", "flask"),
    _framework("go_routers:GoRouters", "go", "gin-gonic/gin", "labstack/echo", "go-chi/chi", "gofiber/", "gorilla/mux"),
    _framework("grpc_classes:GrpcClasses", "python java kotlin", "_pb2_grpc", "io.grpc", "Grpc."),
    _framework("grpc_go:GoGrpc", "go", "google.golang.org/grpc"),
    _framework("laravel:LaravelRoutes", "php", "Route::"),
    _framework("laravel_types:LaravelTypes", "php", "Illuminate\\"),
    _framework("net_http:NetHttp", "go", '"net/http"'),
    _framework("python_clients:PythonClients", "python", "requests", "httpx", "TestClient"),
    _framework("python_links:PythonLinks", "python", "from django", "url_for"),
    _framework("rails:Associations", "ruby", "belongs_to ", "has_one "),
    _framework("rails:Rails", "ruby", "< Application", "< ActionController", "< ActiveRecord", "Sidekiq::"),
    _framework("rails_routes:RailsRoutes", "ruby", ".routes.draw"),
    _framework("spring:Spring", "java kotlin", "springframework", "Controller", "@FeignClient"),
    _framework("spring_clients:SpringClients", "java kotlin", "RestTemplate", "RestClient", "WebClient"),
    _framework("spring_data:KotlinSpringData", "kotlin", "springframework.data"),
    _framework("spring_data:SpringData", "java", "springframework.data"),
]
