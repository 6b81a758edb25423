"""Which member of a Django view serves each verb, with the generic views of Django and of its REST framework."""

from edgehop import BoundCall, BoundDeclaration, BoundType, Record, Value
from edgehop_polyglot.frameworks.routing import VERBS, listed_texts, unwrapped

ACTIONS = {
    "list": "GET",
    "create": "POST",
    "retrieve": "GET",
    "update": "PUT",
    "partial_update": "PATCH",
    "destroy": "DELETE",
}
_GENERIC = ("APIView", "ModelMixin", "ModelViewSet")
_REQUIRED = {"require_GET": "GET", "require_POST": "POST", "require_safe": "GET"}


def handlers(view: Value, entry: BoundCall) -> list[tuple[str, str]]:
    """Each verb, with the key of what serves it. A class stands for what it inherits from a package."""
    for _ in range(4):  # `login_required(View.as_view())`
        if made := next((call for call in view.known_calls() if call.name == "as_view"), None):
            return [each for type in made.receiver.types() if type.key for each in _of_class(type, made.argument(0))]
        inner = [call.argument(0) for call in view.known_calls() if call.arguments]
        view = inner[0] if inner else view
    functions = [
        each.declaration for each in unwrapped(view, entry).functions() if each.declaration and not each.is_lambda
    ]
    return [(verb, function.key) for function in functions if function.key for verb in _allowed(function)]


def inherited_actions(type: BoundType) -> list[str]:
    """The REST framework's classes are named for their actions: `ListCreateAPIView`, `DestroyModelMixin`."""
    names = " ".join(each.name for each in type.ancestors() if not each.key and each.name.endswith(_GENERIC))
    names = names.replace("ReadOnlyModelViewSet", "List Retrieve")
    return [each for each in ACTIONS if "ModelViewSet" in names or each.removeprefix("partial_").title() in names]


def member_key(type: BoundType, *names: str) -> str | None:
    return next((member.key for name in names for member in type.members(name) if member.key), None)


def _of_class(type: BoundType, actions: Value) -> list[tuple[str, str]]:
    own = type.key or ""
    if isinstance(actions, Record):
        return [(verb.upper(), member_key(type, *actions.field(verb).texts()) or own) for verb in actions.names()]
    served = {ACTIONS[action]: member_key(type, action) or own for action in inherited_actions(type)}
    bases = [each.name for each in type.ancestors() if not each.key]
    if any(name in ("FormView", "CreateView", "UpdateView", "DeleteView", "LoginView") for name in bases):
        served |= {"GET": own, "POST": member_key(type, "form_valid") or own}
    elif any(name in ("TemplateView", "ListView", "DetailView", "RedirectView") for name in bases):
        served["GET"] = own
    served |= {verb: key for verb in VERBS if (key := member_key(type, verb.lower()))}
    return list(served.items()) or [("*", member_key(type, "dispatch") or own)]


def _allowed(function: BoundDeclaration) -> list[str]:
    for decorator in function.attributes("api_view", "require_http_methods", *_REQUIRED):
        listed = listed_texts(decorator.argument(0, "http_method_names", "request_method_list"))
        return [verb.upper() for verb in listed] or [_REQUIRED.get(decorator.name, "GET")]
    return ["*"]
