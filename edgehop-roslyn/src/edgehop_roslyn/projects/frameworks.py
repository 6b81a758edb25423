"""Target framework monikers: their order, what they can consume, and the symbols that they define."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

CORE, STANDARD, FRAMEWORK = ".NETCoreApp", ".NETStandard", ".NETFramework"
DEFAULT = "net10.0"

_MONIKER = re.compile(r"(netcoreapp|netstandard|net)(\d{1,3}(?:\.\d{1,3})*)(?:-([a-z]+)[\d.]*)?")
_LONG_NAME = re.compile(r"\.(net[a-z]+),version=v([\d.]+)")
_RANKS = {FRAMEWORK: 1, STANDARD: 2, CORE: 3}
_RELEASES = {
    CORE: "1.0 1.1 2.0 2.1 2.2 3.0 3.1",
    STANDARD: "1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1",
    FRAMEWORK: "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1",
}
# From each version of a family on, the newest .NET Standard that it implements.
_STANDARDS = {
    CORE: (((3, 0), (2, 1)), ((2, 0), (2, 0)), ((1, 0), (1, 6))),
    FRAMEWORK: (((4, 6, 1), (2, 0)), ((4, 6), (1, 3)), ((4, 5, 1), (1, 2)), ((4, 5), (1, 1))),
}
# The versions that each platform's SDK knows, and the one that a major version of .NET implies.
_WINDOWS = ["7.0", "8.0", *(f"10.0.{build}.0" for build in (17763, 18362, 19041, 20348, 22000, 22621, 26100))]
_APPLE = [f"{major}.{minor}" for major in (*range(10, 19), 26) for minor in range(8)]
_APPLE_DEFAULTS = {6: "16.1", 7: "16.1", 8: "17.2", 9: "18.0", 10: "26.0"}
_PLATFORMS = {
    "windows": (_WINDOWS, dict.fromkeys(range(5, 20), "7.0")),
    "android": ([f"{level}.0" for level in range(21, 40)], {6: "31.0", 7: "33.0", 8: "34.0", 9: "35.0", 10: "36.0"}),
    "ios": (_APPLE, _APPLE_DEFAULTS),
    "maccatalyst": (_APPLE, _APPLE_DEFAULTS),
    "tvos": (_APPLE, _APPLE_DEFAULTS),
    "macos": (_APPLE, {6: "13.0", 7: "13.0", 8: "14.2", 9: "15.0", 10: "26.0"}),
}


class Framework(NamedTuple):
    family: str  # empty for a moniker that is not understood
    version: tuple[int, ...]
    platform: str = ""


def version(text: str) -> tuple[int, ...]:
    """The numbers of `v1.2.0-beta`, with no trailing zeros beyond the second place, so that versions compare."""
    match = re.match(r"\s*[vV]?(\d{1,9}(?:\.\d{1,9})*)", text)
    numbers = [int(part) for part in match[1].split(".")] if match else [0]
    numbers.append(0)
    while len(numbers) > 2 and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)


@lru_cache(maxsize=256)
def parse(moniker: str) -> Framework:
    short = _LONG_NAME.sub(r"\1\2", moniker.strip().lower()).replace("netframework", "net")
    match = _MONIKER.fullmatch(short)
    if not match:
        return Framework("", (0, 0))
    prefix, digits, platform = match.groups("")
    numbers = version(digits if "." in digits else ".".join(digits))
    if prefix == "net":
        return Framework(CORE, numbers, platform) if numbers >= (5, 0) else Framework(FRAMEWORK, numbers)
    return Framework(CORE if prefix == "netcoreapp" else STANDARD, numbers)


def newest(monikers: Sequence[str]) -> str:
    """.NET before .NET Standard before .NET Framework; of equals, the one for no platform, else the first."""

    def order(moniker: str) -> tuple[int, tuple[int, ...], bool]:
        framework = parse(moniker)
        return _RANKS.get(framework.family, 0), framework.version, not framework.platform

    return max(monikers, key=order)


def is_compatible(consumer: str, candidate: str) -> bool:
    ours, theirs = parse(consumer), parse(candidate)
    if ours.family == theirs.family:
        return bool(ours.family) and ours.version >= theirs.version and theirs.platform in ("", ours.platform)
    standards = _STANDARDS.get(ours.family, ()) if theirs.family == STANDARD else ()
    return any(ours.version >= since and standard >= theirs.version for since, standard in standards)


def symbols(moniker: str, siblings: Sequence[str], platform_version: str = "") -> list[str]:
    """What the SDK defines for a framework. A project built for several platforms has no platform symbol."""
    family, current, platform = parse(moniker)
    if not family:
        return []
    releases = [version(release) for release in _RELEASES[family].split()]
    found = [family[1:].upper(), _symbol(family, current)]
    if family == CORE and current >= (5, 0):
        releases += [(major, 0) for major in range(5, current[0] + 1)]
        found.append("NET")
    found += [f"{_symbol(family, release)}_OR_GREATER" for release in releases if release <= current]
    if platform and all(parse(sibling).platform in ("", platform) for sibling in siblings):
        written = moniker.strip().lower().partition(f"-{platform}")[-1]
        found += _platform_symbols(platform, written or platform_version, current[0])
    return found


def _platform_symbols(platform: str, written: str, dotnet: int) -> list[str]:
    """`WINDOWS`, `WINDOWS8_0`, `WINDOWS8_0_OR_GREATER` and `WINDOWS7_0_OR_GREATER`."""
    name = platform.upper()
    releases, defaults = _PLATFORMS.get(platform, ([], {}))
    own = written or defaults.get(dotnet)
    if not own:
        return [name]
    own = next((release for release in releases if version(release) == version(own)), own)
    reached = dict.fromkeys([own, *(release for release in releases if version(release) <= version(own))])
    return [name, name + own.replace(".", "_"), *(f"{name}{each.replace('.', '_')}_OR_GREATER" for each in reached)]


def _symbol(family: str, release: tuple[int, ...]) -> str:
    if family == FRAMEWORK:
        return "NET" + "".join(map(str, release))
    return ("NET" if release >= (5, 0) else family[1:].upper()) + "_".join(map(str, release))
