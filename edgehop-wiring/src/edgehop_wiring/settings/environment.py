"""Reads of a variable of the environment, in each language's standard library."""

import re

from edgehop import BoundCall, CallPattern, Fragment, Framework
from edgehop_wiring.settings.facts import LANGUAGES, Read

_NAME = re.compile(r"[\w.:-]+")


class Environment(Framework):
    language = LANGUAGES
    calls = (
        CallPattern("System.Environment", "GetEnvironmentVariable"),
        CallPattern(("process.env", "import.meta.env", "Bun.env", "os.environ", "ENV"), ("[]", "get", "fetch")),
        CallPattern(("Deno.env", "@nestjs/config.ConfigService"), ("get", "getOrThrow")),
        CallPattern(("os", "System", "std", ""), ("getenv", "Getenv", "LookupEnv")),
        CallPattern(("std.env", "env"), ("var", "var_os")),
        CallPattern("", "env"),  # Laravel's
    )

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        for name in call.argument(0).texts():
            if _NAME.fullmatch(name):
                out.report(call.source, call.line, Read(name, is_exact=True))
