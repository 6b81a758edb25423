"""Calls into JavaScript, and the methods that it may call back."""

from msgspec.structs import replace

from edgehop import BoundCall, BoundDeclaration, CallPattern, DeclarationPattern, Fragment, Framework, facts

_INVOKERS = ("Invoke", "InvokeAsync", "InvokeVoid", "InvokeVoidAsync", "InvokeConstructor", "InvokeConstructorAsync")
_RUNTIMES = ("IJSRuntime", "IJSInProcessRuntime")
_OBJECTS = ("IJSObjectReference", "IJSInProcessObjectReference")


class JsInterop(Framework):
    language = "csharp"
    calls = (CallPattern((*_RUNTIMES, *_OBJECTS), _INVOKERS), CallPattern("?", "InvokeVoidAsync"))
    declarations = (DeclarationPattern(attribute=("JSInvokable", "JSImport")),)

    def on_call(self, call: BoundCall, out: Fragment) -> None:
        if call.callee and call.callee.key:
            return  # the repository's own method of that name
        hosts = call.caller.project.hosts if call.caller.project else ()
        for name in call.argument(0).texts():
            if name != "import":
                plain = facts.ScriptCall(name, passes=_passed_types(call), hosts=hosts)
                for fact in _on_objects(call, plain) if call.is_on(*_OBJECTS) else [plain]:
                    out.report(call.source, call.line, fact)

    def on_declaration(self, declaration: BoundDeclaration, out: Fragment) -> None:
        key, line, project = declaration.key or "", declaration.line, declaration.project
        if declaration.kind != "method" or not (project and declaration.owner):
            return
        for attribute in declaration.attributes("JSInvokable"):
            name = attribute.argument(0, "identifier").text() or declaration.name
            is_static = "static" in declaration.modifiers
            out.report(key, line, facts.DotNetInvokable(name, project.name, is_static, declaration.owner.key))
        for attribute in declaration.attributes("JSImport"):
            if name := attribute.argument(0, "functionName").text() or "":
                on_object = not name.startswith("globalThis.")
                out.report(key, line, facts.ScriptCall(name, on_object=on_object, hosts=project.hosts))


def _on_objects(call: BoundCall, plain: facts.ScriptCall) -> list[facts.ScriptCall]:
    """With what is known of the object on which a function is called."""
    modules: dict[str, None] = {}
    is_result = False
    for maker in call.receiver.known_calls():
        if maker.name in _INVOKERS and maker.argument(0).texts() != ["import"]:
            is_result = True
        elif maker.name in _INVOKERS:
            for path in maker.argument(-1).items()[:1]:  # the first of the `params` that come last
                modules |= dict.fromkeys(path.texts())
    return [replace(plain, module=module) for module in modules] or [
        replace(plain, on_result=is_result, on_object=not is_result)
    ]


def _passed_types(call: BoundCall) -> list[str]:
    """The types whose instances the script is given, by this call or by those of the wrappers around it."""
    references = [each for each in call.argument_types if each.name == "DotNetObjectReference" and each.arguments]
    passed = [base for reference in references for base in reference.arguments[0].ancestors()]
    return sorted({each.key for each in passed if each.key and each.declaration.kind != "interface"})
