"""Next.js, Nuxt and SvelteKit, in which the path of a file is its route."""

import posixpath
import re

from edgehop import BoundDeclaration, BoundFile, Fragment, Framework, facts
from edgehop_oxc.frameworks.http import VERBS

_SCRIPTS = ("js", "mjs", "ts", "jsx", "tsx")
_PARAMETER = re.compile(r"\[(?P<optional>\[)?(?P<rest>\.\.\.)?(?P<name>[\w-]*)(?:=\w+)?\]\]?")


class Next(Framework):
    language = "js"
    files = tuple(f"{name}.{suffix}" for name in ("route", "page", "pages/*") for suffix in _SCRIPTS)

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        if (path := _below(file, "next", "app")) is not None:
            folder, name = posixpath.split(path)
            if "/_" in f"/{folder}":  # a private folder
                return
            if name == "route":
                _serve_exported_verbs(file, folder, out)
            elif name == "page":
                _show(file, folder, out)
        elif (path := _below(file, "next", "pages")) and not path.startswith("_"):
            if path.startswith("api/"):
                _serve(file, file.exports.get("default"), "*", _without_index(path), out)
            else:
                _show(file, _without_index(path), out)


class Nuxt(Framework):
    language = "js"
    files = ("server/api/*", "server/routes/*", "pages/*.vue")

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        if path := _below(file, "nuxt", "server"):
            stem, _, suffix = path.rpartition(".")
            path, verb = (stem, suffix.upper()) if suffix in VERBS else (path, "*")
            _serve(file, file.exports.get("default"), verb, _without_index(path.removeprefix("routes/")), out)
        elif path := _below(file, "nuxt", "pages") or _below(file, "nuxt", "app/pages"):
            _show(file, _without_index(path), out)


class SvelteKit(Framework):
    language = "js"
    files = ("+server.*", "+page.server.*", "+page.svelte")

    def on_file(self, file: BoundFile, out: Fragment) -> None:
        folder, name = posixpath.split(_below(file, "@sveltejs/kit", "routes") or "")
        if name == "+server":
            _serve_exported_verbs(file, folder, out)
        elif name == "+page":
            _show(file, folder, out)
        elif name:  # a form picks one by its query
            _serve(file, file.exports.get("actions"), "POST", folder, out)


def _below(file: BoundFile, package: str, folder: str) -> str | None:
    """The file's path under that folder of its project, without its suffix, if the project uses the package."""
    if not (file.project and package in file.project.packages):
        return None
    path = file.path.removeprefix(posixpath.dirname(file.project.path)).lstrip("/").removeprefix("src/")
    return posixpath.splitext(path[len(folder) + 1 :])[0] if path.startswith(folder + "/") else None


def _without_index(path: str) -> str:
    return f"/{path}".removesuffix("/index")


def _template(path: str) -> str:
    def parameter(found: re.Match[str]) -> str:
        name = found["name"] or "rest"
        if found["rest"]:
            return f"{{*{name}}}"
        return f"{{{name}?}}" if found["optional"] else f"{{{name}}}"

    segments = [each for each in path.split("/") if not re.fullmatch(r"\(.*\)|@.*|", each)]  # groups and slots
    return "/" + _PARAMETER.sub(parameter, "/".join(segments))


def _serve_exported_verbs(file: BoundFile, path: str, out: Fragment) -> None:
    for verb in map(str.upper, VERBS):
        _serve(file, file.exports.get(verb), verb, path, out)


def _serve(file: BoundFile, handler: BoundDeclaration | None, verb: str, path: str, out: Fragment) -> None:
    if handler and (key := handler.key or file.key):
        out.report(key, handler.line or 1, facts.HttpEndpoint(verb, _template(path)))


def _show(file: BoundFile, path: str, out: Fragment) -> None:
    component = file.exports.get("default")
    if key := (component and component.key) or file.key:
        out.report(key, 1, facts.Page(_template(path), is_served=True))
