"""ky, got and ofetch, with Nuxt's `$fetch` and `useFetch`. Each takes a URL and options, and derives instances."""

from edgehop import BoundCall, CallPattern, Fragment, Framework, Record, Value
from edgehop_oxc.frameworks import http
from edgehop_oxc.frameworks.http import VERBS

_PACKAGES = ("ky", "ky-universal", "got", "ofetch", "ofetch.ofetch", "ofetch.$fetch", "$fetch")
_TYPES = ("ky.KyInstance", "got.Got", "ofetch.$Fetch")
_FUNCTIONS = ("$fetch", "ofetch", "useFetch", "useLazyFetch")
_BASES = ("prefixUrl", "prefix", "baseUrl", "baseURL")


class FetchClients(Framework):
    language = "js"
    calls = (
        CallPattern((*_PACKAGES, *_TYPES, "create()", "extend()"), (*VERBS, "default", "raw")),
        CallPattern(("", "ofetch", "#app", "#imports", "nuxt/app", "@vueuse/core"), _FUNCTIONS),
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        chain, target, options = call.chain(), call.argument(0), call.argument(1)
        if not target or not (call.name in _FUNCTIONS or chain[-1].is_on(*_PACKAGES, *_TYPES)):
            return
        methods = [call.name.upper()] if call.name in VERBS else http.verbs(options.field("method"))
        getters = target.functions() if call.name.startswith("use") else []
        urls = [url for getter in getters for url in getter.result().urls()] or target.urls()
        settings = [options, *(maker.argument(0) for maker in chain[1:])]
        unset = [http.UNKNOWN if chain[-1].is_on(*_TYPES) else ""]
        bases = next(filter(None, map(_bases, settings)), unset)
        http.report_requests(call, methods, [http.joined(base, url) for base in bases for url in urls], out)


def _bases(options: Value) -> list[str]:
    records = [each for each in options.options() if isinstance(each, Record)]
    written = [name for record in records for name in record.names() if name in _BASES]
    return options.field(written[0]).urls() if written else []
