"""Finds the members of a file that touch a boundary, and writes their facts."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final

from edgehop import Fragment
from edgehop_roslyn.binding.binder import Invocation
from edgehop_roslyn.binding.file import Part, SourceFile
from edgehop_roslyn.binding.findings import Finding, How
from edgehop_roslyn.boundaries import (
    attributes,
    controllers,
    endpoints,
    library,
    messages,
    requests,
    scripts,
    vocabulary,
)
from edgehop_roslyn.boundaries.evaluation import Frame, Report
from edgehop_roslyn.boundaries.tracing import trace
from edgehop_roslyn.boundaries.values import Call, is_a
from edgehop_roslyn.symbols.members import Member
from edgehop_roslyn.symbols.source import SourceDefinition
from edgehop_roslyn.syntax import ir, records
from edgehop_roslyn.syntax.records import MemberBody

_MOST_WRAPPERS: Final = 6  # around one call
_MOST_PATHS: Final = 32  # from one wrapper to boundaries
_ATTRIBUTES: Final = controllers.ROUTING | requests.REFIT_VERBS | scripts.ATTRIBUTES
_RECEIVERS: Final = frozenset(
    ("IServiceCollection", "IHttpClientBuilder", "IRouteBuilder", vocabulary.TOKEN_TRANSFORMER)
).union(
    requests.CLIENTS,
    vocabulary.ROUTE_BUILDERS,
    vocabulary.SCRIPT_RUNTIMES,
    vocabulary.SCRIPT_OBJECTS,
    messages.MEDIATORS,
    messages.BUSES,
)

CallPath = tuple[tuple[Member, Call], ...]  # calls, each in the member that the one before it runs; the last crosses


class Reporter:
    def __init__(self, file: SourceFile, out: Fragment) -> None:
        self._file, self._out = file, out
        self._leads_on: dict[Member, bool] = {}
        self._controllers: set[SourceDefinition] = set()

    def type(self, part: Part) -> None:
        definition = part.definition
        self._write(part, None, part.body.place[0], messages.handlers(definition))
        if controllers.is_controller(definition):
            self._controller(part)

    def declaration(self, part: Part, member: Member, at: int) -> None:
        if member.flavor != "method":
            return
        self._write(part, member, at, endpoints.declared_mounts(member))
        if member.header.attributes and (found := attributes.of_member(member, _ATTRIBUTES)):
            self._write(part, member, at, scripts.declared(member, found, self._file.project.assembly))
            if member.owner.kind == "interface":
                self._write(part, member, at, requests.refit_requests(member, found))
            elif any(attribute.name.startswith("Http") for attribute in found):
                self._controller(part)  # its base is a package's

    def code(self, part: Part, member: Member, body: MemberBody, findings: list[Finding]) -> None:
        sets_up_client = member.flavor == "constructor" and any(
            parameter.type.definition.name == "HttpClient" for parameter in member.parameters
        )
        if not (sets_up_client or self._may_cross(findings)):
            return
        code = (*body.code, (ir.RETURN, body.initializer)) if body.initializer else body.code
        traced = trace(part.binder, member, code)
        if sets_up_client:
            self._write(part, member, body.place[0], requests.assigned_bases(traced, part.definition.node or ""))
        is_wrapper = any(wrapper.member is member for wrapper in library.wrappers_of(member))
        for call in traced.calls:
            reports = [report for path in _paths(member, call, _MOST_WRAPPERS) for report in _crossings(path)]
            if is_wrapper:
                reports = [report for report in reports if not report.is_open or "fallback" in report.details]
            self._write(part, member, call.at, reports)
            self._write(part, member, call.at, _in_place(call, member, self._file.project.visible))

    def _may_cross(self, findings: list[Finding]) -> bool:
        for finding in findings:
            subject = finding.subject
            if finding.how is How.INVOCATION:
                if _may_be_boundary(subject):
                    return True
            elif type(subject) is Member and subject.parameters:
                if subject not in self._leads_on:
                    self._leads_on[subject] = bool(
                        endpoints.builder_positions(subject) or _open_paths(subject, _MOST_WRAPPERS)
                    )
                if self._leads_on[subject]:
                    return True
        return False

    def _controller(self, part: Part) -> None:
        if part.definition not in self._controllers:
            self._controllers.add(part.definition)
            self._write(part, None, part.body.place[0], controllers.actions(part.definition))

    def _write(self, part: Part, member: Member | None, at: int, reports: Iterable[Report]) -> None:
        for kind, details, _, subject in reports:
            subject = subject or member
            if subject and subject.node and part.sees(at):
                line = self._file.positions.line
                if "lines" in details:
                    details["lines"] = [line(offset) for offset in details["lines"]]
                if kind == "js.call":
                    entries = self._file.universe.index.get(f"hosts:{self._file.context}")
                    details["hosts"] = [folder for entry in entries for folder in entry.value]
                if condition := part.condition(at) or subject.condition:
                    details["condition"] = condition
                self._out.fact(kind, subject.node, line(at), **details)


def _may_be_boundary(invocation: Invocation) -> bool:
    receiver, method = invocation.receiver, invocation.method
    if method and method.flags & records.EXTENSION:  # it may be called as a static method
        receiver = method.parameters[0].type
    return receiver is not None and (receiver.kind == "unknown" or is_a(receiver, _RECEIVERS))


def _in_place(call: Call, member: Member, apps: Iterable[str]) -> Iterator[Report]:
    """The facts of a call that no wrapper is looked through for."""
    yield from endpoints.passed_mounts(call, member)
    if call.name in vocabulary.CLIENT_REGISTRARS:
        yield from requests.registered_bases(call)
    elif call.name in vocabulary.CONVENTIONS:
        yield from controllers.conventions(call, apps)


def _paths(member: Member, call: Call, depth: int) -> list[CallPath]:
    paths: list[CallPath] = []
    is_own = bool(call.member and call.member.node)
    # A repository may hold its own copy of a mediator's interfaces.
    if call.name in vocabulary.MESSAGE_SENDERS or (call.name in vocabulary.FORWARDED and not is_own):
        paths.append(((member, call),))
    if call.member and is_own:
        paths += [((member, call), *rest) for rest in _open_paths(call.member, depth)]
    return paths


def _open_paths(method: Member, depth: int) -> list[CallPath]:
    """The ways from a wrapper to the boundaries that its callers are to report."""
    wrappers = library.wrappers_of(method) if depth else []
    if not wrappers or not isinstance(method.owner, SourceDefinition):
        return []

    def search() -> list[CallPath]:
        calls = [(traced.member, call) for traced in wrappers for call in traced.calls if traced.member]
        paths = (path for member, call in calls for path in _paths(member, call, depth - 1))
        return list(islice((path for path in paths if any(r.is_open for r in _crossings(path))), _MOST_PATHS))

    return method.owner.universe.index.cached((_open_paths, method, depth), search)


def _crossings(path: CallPath) -> Iterator[Report]:
    frame = None
    for _, wrapper_call in path[:-1]:
        frame = Frame.of(wrapper_call, frame)
    holder, call = path[-1]
    if call.name in vocabulary.MESSAGE_SENDERS:
        yield from messages.sends(call, frame, [wrapper for wrapper, _ in path[1:]])
    if call.name not in vocabulary.FORWARDED or (call.member and call.member.node):
        return
    if call.name in vocabulary.ENDPOINT_VERBS:
        yield from endpoints.endpoints(call, frame, path[0][0])
    elif call.name in vocabulary.SCRIPT_INVOKERS:
        yield from scripts.script_calls(call, frame)
    else:
        yield from requests.requests(call, frame, holder.owner)
