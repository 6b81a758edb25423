"""Tells the frameworks of a file's declarations, and of the calls in those members that may matter to one."""

from collections.abc import Hashable

from edgehop import BoundFile, Fragment, Frameworks, terms
from edgehop_roslyn.binding.file import Part, SourceFile
from edgehop_roslyn.binding.findings import Finding, Invocation
from edgehop_roslyn.hosting import tracing
from edgehop_roslyn.hosting.tracer import Placing
from edgehop_roslyn.hosting.views import MemberView, TypeView, Views
from edgehop_roslyn.symbols.types import Member, Type
from edgehop_roslyn.syntax import records
from edgehop_roslyn.syntax.records import MemberBody


class Reporter:
    def __init__(self, file: SourceFile, out: Fragment) -> None:
        self._file, self._views = file, Views.of(file.universe)
        self._frameworks = Frameworks(file.universe.index, out, self._views.find, shares_code=True)
        self.names = self._frameworks.names  # of the calls that the binder must keep
        self.wants_only_facts = self._frameworks.wants_only_facts()
        self._callees: dict[Member, bool] = {}  # see `_leads_on`
        self._idle_attributes: set[Hashable] = set()  # lists of them that no framework wants on a member
        self._wanted: dict[Hashable, bool] = {}
        self._types: list[TypeView] = []

    def type(self, part: Part) -> None:
        if self._frameworks:
            view, at = TypeView(self._views, part.definition), part.body.place.at
            view.line, view.path = self._file.positions.line(at), self._file.path
            self._types.append(view)
            self._frameworks.declaration(view, part.condition(at) or part.definition.condition)

    def declaration(self, part: Part, member: Member, at: int) -> None:
        if not self._frameworks:
            return
        attributes = member.header.attributes
        listed = (member.owner, *[each.type for each in attributes]) if attributes else None
        if (listed and listed not in self._idle_attributes) or self._takes_wanted_type(member):
            view = MemberView(self._views, member)
            view.line = self._file.positions.line(at)
            if not self._frameworks.declaration(view, part.condition(at) or member.condition):
                self._idle_attributes.add(listed)

    def code(self, part: Part, member: Member, body: MemberBody, findings: list[Finding]) -> None:
        if self._frameworks and self._may_matter(member, findings):
            self._trace(part, member, body)

    def code_again(self, part: Part, member: Member, body: MemberBody) -> None:
        """When only facts are wanted, core knows which members matter, and no findings are needed to tell."""
        if member.node and not self._frameworks.may_pass_over(member.node):
            self._trace(part, member, body)

    def _trace(self, part: Part, member: Member, body: MemberBody) -> None:
        placing = Placing(self._file.positions.line, part.condition)
        sites = tracing.trace(self._views, part.binder, member, tracing.code_of(body), placing).code.calls
        sites = [site for site in sites if self._may_interest(site) and (site.condition or not part.variant.regions)]
        for site in sites:
            site.condition = site.condition or member.condition
        self._frameworks.calls(self._views.member(member), sites)

    def finish(self) -> None:
        outermost = [view for view in self._types if view.owner is None]
        if outermost and self._frameworks.wants_file(self._file.path):
            project = self._views.project(self._file.context)
            self._frameworks.file(BoundFile(self._file.path, outermost[0].key, outermost, project=project))

    def _may_matter(self, member: Member, findings: list[Finding]) -> bool:
        for finding in findings:
            subject = finding.subject
            if type(subject) is Invocation:
                if self._may_be_wanted(member, subject):
                    return True
            elif type(subject) is Member and subject.is_method and self._leads_on(subject):
                return True
        return False

    def _may_interest(self, site: terms.Invoke) -> bool:
        return site.name in self.names or (isinstance(site.callee, MemberView) and self._leads_on(site.callee.member))

    def _leads_on(self, callee: Member) -> bool:
        """Whether its calls are wanted whatever its name."""
        found = self._callees.get(callee)
        if found is None and callee.node:
            is_wanted = self._views.index.cached((Reporter, callee), self._is_wanted_callee, callee)
            found = self._callees[callee] = is_wanted or self._frameworks.is_wrapper(callee.node)
        return bool(found)

    def _is_wanted_callee(self, callee: Member) -> bool:
        return self._takes_wanted_type(callee) or self._frameworks.wants_callee(self._views.member(callee))

    def _may_be_wanted(self, caller: Member, invocation: Invocation) -> bool:
        if invocation.name.endswith("="):
            return True  # only tracing finds what a setter is on
        receiver = invocation.receiver or caller.owner.instance
        sort = invocation.name, receiver.definition, invocation.method, invocation.is_new
        if sort not in self._wanted:
            self._wanted[sort] = self._is_wanted(caller, invocation, receiver)
        return self._wanted[sort]

    def _is_wanted(self, caller: Member, invocation: Invocation, receiver: Type) -> bool:
        method, views = invocation.method, self._views
        site = terms.Invoke(
            invocation.name, terms.Opaque(), is_new=invocation.is_new, type=views.type(invocation.result)
        )
        site.callee = views.member(method) if method else None
        receivers = [receiver, method.parameters[0].type] if method and method.flags & records.EXTENSION else [receiver]
        for each in receivers:
            site.receiver_type = views.type(each)
            if self._frameworks.wants_call(views.member(caller), site):
                return True
        return False

    def _takes_wanted_type(self, member: Member) -> bool:
        taken = self._frameworks.taken
        for parameter in member.parameters if taken else ():
            declared = parameter.type
            bounds = declared.definition.bases() if declared.kind == "parameter" else ()
            if declared.definition.name in taken or any(bound.definition.name in taken for bound in bounds):
                return True
        return False
