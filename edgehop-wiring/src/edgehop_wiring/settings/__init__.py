"""Settings: the keys of configuration files and of the environment, joined to the code that reads them.

These files hold secrets. So a value never leaves the parser, and their text is never shown.
"""

from edgehop import Extractor, LazyFramework, Surface, hookimpl
from edgehop_wiring.settings.facts import LANGUAGES
from edgehop_wiring.settings.files import SettingsFiles
from edgehop_wiring.settings.linking import SettingsSurface

EDGEHOP_API = 1


@hookimpl
def edgehop_extractors() -> list[Extractor]:
    return [SettingsFiles()]


@hookimpl
def edgehop_surfaces() -> list[Surface]:
    return [SettingsSurface()]


@hookimpl
def edgehop_frameworks() -> list[LazyFramework]:
    signs = ("GetEnvironmentVariable", ".env", "environ", "etenv", "LookupEnv", "ENV", "env::", "env(", "ConfigService")
    return [
        LazyFramework(f"{__name__}.dotnet:DotnetConfiguration", "csharp", ("onfiguration",)),
        LazyFramework(f"{__name__}.environment:Environment", LANGUAGES, signs),
    ]
