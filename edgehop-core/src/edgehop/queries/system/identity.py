"""The requests of OpenID Connect, which packages make at both ends, so that no edge of the graph stands for them.

A client signs its users in at its `Authority`, and an API that checks bearer tokens fetches that authority's keys. The
address is nearly always configuration. So where the repository hosts an authority, that one is taken to be meant,
unless the code spells out another host.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

from edgehop.model import CALLS_OUTSIDE, Unbound
from edgehop.queries.engine.reading import Reading
from edgehop.queries.system.parts import Part
from edgehop.queries.system.shapes import TrafficSite
from edgehop.queries.system.usage import Usage

_SERVES: Final = ("AddIdentityServer", "UseIdentityServer", "SetTokenEndpointUris")  # the last is OpenIddict's
_SIGNS_IN: Final = ("AddOpenIdConnect", "AddOidcAuthentication", "OidcClientOptions")
_CHECKS_TOKENS: Final = ("AddJwtBearer", "AddIdentityServerAuthentication")
_AUTHORITY: Final = re.compile(r"^(?!\s*//).*?\b(?:Authority|MetadataAddress)\s*=(?!=)\s*(.*)", re.MULTILINE)
_ANOTHER_HOST: Final = re.compile(r'[$@]*"https?://(?!localhost\b|127\.0\.0\.1\b)')


@dataclass
class IdentityRequest:
    sender: Part
    site: TrafficSite
    authorities: list[Part]  # the applications that it may go to


def identity_requests(reading: Reading, usage: Usage) -> Iterator[IdentityRequest]:
    providers: set[Part] = set()
    clients: dict[str, list[tuple[int, Unbound]]] = defaultdict(list)  # by the member that sets them up
    for row in (*reading.graph.unbound(type="CALLS"), *reading.graph.unbound(type=CALLS_OUTSIDE)):
        if _called(row) in _SERVES:
            providers.update(usage.runners(row.source))
        elif _called(row) in _SIGNS_IN + _CHECKS_TOKENS:
            clients[row.source] += [(line, row) for line in row.lines]
    for member, calls in sorted(clients.items()):
        for line, row in calls:
            signs_in = _called(row) in _SIGNS_IN
            authority = _authority(reading, row, line, [other for other, _ in calls if other > line])
            if authority is None and not signs_in:
                continue  # it checks tokens with a key of its own
            label = "OpenID Connect: sign-in" if signs_in else "OpenID Connect: keys for bearer tokens"
            site = TrafficSite(member, row.source_doc, line, label)
            is_elsewhere = bool(_ANOTHER_HOST.match(authority or ""))
            for sender in usage.runners(member):
                if is_elsewhere or (signs_in and sender in providers):  # an authority offers sign-in by another
                    yield IdentityRequest(sender, site, [])
                elif sender not in providers:
                    yield IdentityRequest(sender, site, sorted(providers, key=lambda part: part.name))


def _called(row: Unbound) -> str:
    """The method, or the class that is made. With restored packages a row has the full name."""
    return row.name.rpartition(".")[2]


def _authority(reading: Reading, row: Unbound, line: int, later_calls: list[int]) -> str | None:
    """What is assigned between this call and the member's next, or else its end."""
    end = min(later_calls) - 1 if later_calls else reading.snapshot.node(row.source).end_line
    options = reading.source_text(row.source_doc).split("\n")[line - 1 : end]
    found = _AUTHORITY.search("\n".join(options))
    return found[1] if found else None
