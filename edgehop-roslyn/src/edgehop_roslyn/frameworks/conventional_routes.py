"""The patterns that route the actions which have no template of their own."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Record, facts

_TRANSFORMER = "RouteTokenTransformerConvention"
_DEFAULT = "MapDefaultControllerRoute"
_MAPPERS = ("MapControllerRoute", "MapAreaControllerRoute", "MapRoute", "MapAreaRoute", _DEFAULT)


class ConventionalRoutes(Framework):
    language = "csharp"
    calls = (CallPattern(("IEndpointRouteBuilder", "IRouteBuilder", "?"), _MAPPERS), CallPattern("*", _TRANSFORMER))

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.name == _TRANSFORMER:
            out.report(call.source, call.line, facts.HttpTransformer())
            return
        area = call.argument(1).text() or "{}" if "Area" in call.name else None
        position = 2 if area else 1
        patterns = call.argument(position).texts()
        if call.name == _DEFAULT:
            patterns = ["{controller=Home}/{action=Index}/{id?}"]
        defaults = {}
        for given in call.argument(position + 1).options():
            if isinstance(given, Record):
                defaults = {name.lower(): given.field(name).text() or "{}" for name in given.names()}
        project = call.caller.project
        for app in (project.path, *project.references) if project else ():
            for pattern in patterns:
                out.report(call.source, call.line, facts.HttpConvention(app, pattern, defaults, area))
