"""The frameworks of JavaScript that are built in. Each is a module that uses EdgeHop's public API alone."""

from edgehop import LazyFramework


def _lazy(target: str, *signs: str) -> LazyFramework:
    return LazyFramework(f"{__name__}.{target}", "js", signs)


def _imported(*packages: str) -> list[str]:
    return [f"{quote}{package}{quote}" for package in packages for quote in "\"'"]


# As the headers of their files name them.
_GENERATORS = ("openapi-ts", "openapi-typescript-codegen", "openapi-generator", "swagger-typescript-api", "NSwag")

BUILT_IN = (
    _lazy("angular_http:AngularHttp", "@angular/common/http"),
    _lazy("angular_router:AngularRouter", "@angular/router"),
    _lazy("angularjs:AngularJs", "$http(", "$resource("),
    _lazy("angularjs:Restangular", "Restangular"),
    _lazy("axios:Axios", "axios"),
    _lazy("dotnet:CallsFromDotNet"),
    _lazy("dotnet:CallsOfDotNet", "invokeMethod"),
    _lazy("express:Express", '"express"', "'express'", "app.get(", "app.post(", "router.get(", "router.post("),
    _lazy("fastify:Fastify", '"fastify"', "'fastify'", "fastify-plugin", "(fastify"),
    _lazy("fetch:BrowserRequests", "XMLHttpRequest", "sendBeacon", "EventSource("),
    _lazy("fetch:Fetch", "fetch"),
    _lazy("fetch_clients:FetchClients", *_imported("ky", "ky-universal", "got", "ofetch"), "$fetch", "useFetch"),
    _lazy("file_routes:Next", '"next', "'next", "/route.", "pages/api/", "/page."),
    _lazy("file_routes:Nuxt", "nuxt.config", "defineEventHandler"),
    _lazy("file_routes:SvelteKit", "/+server.", "/+page."),
    _lazy("generated_clients:GeneratedClients", *_GENERATORS),
    _lazy("generated_clients:KiotaClients", "@microsoft/kiota-abstractions"),
    _lazy("grpc:NodeGrpc", "@grpc/", '"grpc"', "'grpc'", "grpc-web", "_grpc_", "ClientGrpc", "@Grpc"),
    _lazy("hono:Hono", '"hono', "'hono", "@hono/"),
    _lazy("jquery:JQuery", "$.ajax", "$.get", "$.post", "jQuery.ajax", "jQuery.get", "jQuery.post", ").load("),
    _lazy("koa:Koa", "@koa/router", "koa-router"),
    _lazy("markup:Forms", "<form", "<Form", " hx-"),
    _lazy("markup:MarkupLinks", "href", "location"),
    _lazy("nest:NestControllers", "@nestjs/common"),
    _lazy("other_clients:OtherClients"),
    _lazy("providers:Providers", "@angular/core", "@nestjs/common"),
    _lazy("query_libraries:RtkQuery", "@reduxjs/toolkit/query"),
    _lazy("query_libraries:Swr", '"swr', "'swr"),
    _lazy("react_router:FileRouters", "next/navigation", "next/router", "$app/navigation", "@sveltejs/kit"),
    _lazy("react_router:ReactRouter", "react-router", "@remix-run/"),
    _lazy("signalr:SignalR", "HubConnection"),
    _lazy("vue_router:VueRouter", "vue-router", "nuxt.config"),
)
