"""A call that is half typed, or given what its library would refuse, leaves the other routes of its file."""

import pytest

from edgehop.testing import graph_of

# The file, with one good route and a place for the rest; what is called; and each list of arguments.
LANGUAGES = {
    "go": (
        "a.go",
        'package a\nimport "github.com/gin-gonic/gin"\nfunc own() {}\n'
        'func f(r *gin.Engine) {\nr.GET("/ok", own)\n%s\n}',
        "r.GET r.Handle r.Match r.Mount r.Route r.Group r.Handler",
        ("", "nil", "nil, 1", "own, own, own"),
    ),
    "python": (
        "urls.py",
        "from django.urls import path, re_path, include, reverse\n"
        "from rest_framework.routers import SimpleRouter\ndef own(): ...\n"
        "urlpatterns = [path('ok', own), path('a', include(urlpatterns))]\n%s",
        "path re_path reverse SimpleRouter().register",
        ("", "None", "'(', include()", "1, own.as_view({})", "'a', include(([], 1))"),
    ),
    "php": (
        "routes/web.php",
        "<?php class A { function own() {} }\nRoute::get('ok', [A::class, 'own']);\n%s",
        "Route::get Route::match Route::group Route::resource Route::resources Route::fallback",
        ("", "null", "[], []", "'', [1, 2, 3]", "'a', ['uses' => 1], 1"),
    ),
    "ruby": (
        "config/routes.rb",
        "Rails.application.routes.draw do\nget 'ok', to: 'a#b'\n%s\nend",
        "get root match resources resource",
        ("", "nil", "{}", "'', to: nil", "1, only: 2, on: 3"),
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_odd_arguments(language):
    path, text, callees, arguments = LANGUAGES[language]
    calls = "\n".join(f"{callee}({given});" for callee in callees.split() for given in arguments)
    nodes = graph_of({path: text % calls}, [language])[0]
    assert any(endpoint.route.endswith("/ok") for node in nodes for endpoint in node.endpoints)
