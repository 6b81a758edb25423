"""The .NET libraries that we know, one module each, on the public API alone."""

from collections.abc import Sequence

from edgehop import EdgeType, LazyFramework


def _framework(target: str, *signs: str, edge_types: Sequence[EdgeType] = ()) -> LazyFramework:
    """It runs only in a repository whose C# or Razor holds one of the signs."""
    return LazyFramework(f"{__name__}.{target}", "csharp", signs, edge_types)


_OF_A_BUS = ("<T", "<in T")  # a repository's own has no name that we know, but it is generic

FRAMEWORKS = [
    _framework("api_versions:ApiVersions", "ApiVersion", "NewVersionedApi"),
    _framework("aspire:Aspire", "DistributedApplication"),
    _framework("aspnet_conventions:AspNetConventions", "Startup", "HttpContext", "PageModel"),
    _framework("authorization:ApplicationAuthorization", "FallbackPolicy", "AuthorizeFilter", "Conventions.A"),
    _framework("controllers:Controllers", "Controller", "[Http"),
    _framework("conventional_routes:ConventionalRoutes", "ControllerRoute", "MapRoute", "MapAreaRoute", "RouteToken"),
    _framework(
        "endpoint_conventions:EndpointConventions",
        "RequireAuthorization",
        ".AllowAnonymous",
        "ApiVersion(",
        ".WithName(",
    ),
    _framework("fast_endpoints:FastEndpoints", "FastEndpoints"),
    _framework("forwarders:Forwarders", "MapForwarder"),
    _framework("foundatio:FoundatioQueues", "Foundatio.Queues", "Foundatio.Jobs"),
    _framework("grpc:Grpc", ".proto", "Grpc.Core"),
    _framework("hangfire:Hangfire", "BackgroundJob", "RecurringJob"),
    _framework("http_client:HttpClient", "Http", "JsonAsync", "Client("),
    _framework("injection:Injection", "Singleton", "Scoped", "Transient", "ServiceCollection", "Services.Add"),
    _framework("js_interop:JsInterop", "IJS", "JSInvokable", "JSImport", "InvokeVoidAsync"),
    _framework("links:Links", ".cshtml", ".razor", "Redirect", "Url.", "LinkGenerator", "edAt", "NavigateTo"),
    _framework("masstransit:MassTransit", "IConsumer", "MassTransit", "IBus", "Endpoint", "IRequestClient"),
    _framework("mediatr:MediatR", "Mediator", "ISender", "IPublisher", "Handler<"),
    _framework("minimal_apis:MinimalApis", ".Map", "RouteBuilder", "RouteGroupBuilder"),
    _framework("own_bus:OwnBus", *_OF_A_BUS),
    _framework("own_handlers:OwnHandlers", *_OF_A_BUS),
    _framework("quartz:Quartz", "Quartz"),
    _framework("queued_messages:QueuedMessages", "INotification", "Event>", "Event(", "Outbox"),
    _framework("razor_pages:RazorPages", "@page", "ComponentBase"),
    _framework("razor_views:RazorViews", ".cshtml"),
    _framework("razor_views:ViewLocations", "ViewLocation"),
    _framework("refit:Refit", "Refit", "[Get(", "[Post("),
    _framework("rest_clients:Flurl", "Flurl"),
    _framework("rest_clients:Kiota", "BaseRequestBuilder"),
    _framework("rest_clients:RestSharp", "RestSharp"),
    _framework("signalr:SignalRHubs", "SignalR", "MapHub"),
    _framework("signalr:TypedHubs", ": Hub<", ":Hub<"),
    _framework("signalr_client:SignalRClient", "HubConnection"),
    _framework("tag_helpers:TagHelpers", "TagHelperOutput", "HtmlTargetElement"),
    _framework("wolverine:Wolverine", "Wolverine", "Foundatio.Mediator"),
]
