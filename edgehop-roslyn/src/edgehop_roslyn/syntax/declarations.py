"""Walks a file's namespaces and types, collecting what it publishes and what its own binding needs."""

from functools import partial
from typing import NamedTuple
from zlib import crc32

from edgehop_roslyn.syntax import descriptions, ir, records
from edgehop_roslyn.syntax.annotations import is_for_property, lower_annotations
from edgehop_roslyn.syntax.chains import lower_arguments
from edgehop_roslyn.syntax.grammar import MALFORMED, Syntax, name_of
from edgehop_roslyn.syntax.handlers import HANDLERS
from edgehop_roslyn.syntax.ir import Code
from edgehop_roslyn.syntax.lowering import Lowering
from edgehop_roslyn.syntax.members import FLAVORS, Declaration, DeclaredMember, Signature, lower_member, lower_signature
from edgehop_roslyn.syntax.mentions import crefs, documentation_mentions, signature_mentions
from edgehop_roslyn.syntax.publication import Publication
from edgehop_roslyn.syntax.records import MemberBody, Place, Region, TypeBody, TypeHeader, Using, Variant
from edgehop_roslyn.syntax.signatures import lower_attributes, lower_parameter, lower_type
from edgehop_roslyn.syntax.statements import lower_scope
from edgehop_roslyn.syntax.text import ParsedText

_TYPES = {
    "class_declaration": "class",
    "struct_declaration": "struct",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "delegate_declaration": "delegate",
    "extension_declaration": "extension",
    "union_declaration": "struct",
}
_MEMBER_LISTS = ("declaration_list", "enum_member_declaration_list", "extension_body")


class _Owner(NamedTuple):
    header: TypeHeader
    members: list[MemberBody]


class DeclarationReader:
    """Reads one variant of a file. Past the first, it keeps only what touches that variant's regions."""

    def __init__(self, out: Publication, text: ParsedText, regions: tuple[Region, ...], mentions: bool) -> None:
        self._out, self._text, self._regions = out, text, regions
        self._wants_mentions = mentions
        characters = text.data.decode("latin-1")
        self._placed, self._unplaced = (
            Lowering(HANDLERS, characters, placed=True),
            Lowering(HANDLERS, characters, placed=False),
        )
        self._statements: list[Syntax] = []
        self._variant = Variant(regions, types=[], namespaces=[], annotations=[], mentions=[])

    def read(self, root: Syntax) -> Variant:
        imports = self._out.open_imports(None, "")
        self._out.imports[imports].usings.extend([Using(None, False, name) for name in self._text.usings])
        self._declarations([root] if root.is_error else root.named_children, imports, None)
        if self._statements:
            self._entry_point(imports)
        return self._variant

    def skipped(self) -> list[tuple[int, int]]:
        """The first and last offsets of what nests too deep to be read."""
        return self._placed.skipped + self._unplaced.skipped

    def _condition(self, at: int) -> str | None:
        return records.condition_at(self._regions, at)

    def _declarations(self, nodes: list[Syntax], imports: int, owner: _Owner | None) -> None:
        if not nodes or not self._placed.enter(nodes[0].parent):
            return
        depth = self._placed.depth
        for node in nodes:
            found = node.type
            is_read = not self._regions or any(
                r.start < node.end_byte and node.start_byte < r.end for r in self._regions
            )
            try:
                if found in FLAVORS:
                    if owner and is_read:
                        self._member(node, owner)
                elif found in _TYPES:
                    if is_read:
                        self._type(node, imports, owner)
                elif found == "using_directive":
                    self._using(node, imports)
                elif found == "file_scoped_namespace_declaration":
                    imports = self._namespace(node, imports)
                    self._declarations(node.named_children[1:], imports, None)
                elif found == "namespace_declaration":
                    inner = self._namespace(node, imports)
                    self._declarations(node.child_by_field_name("body").named_children, inner, None)
                elif found == "global_statement":
                    self._statements += node.named_children
                elif found == "global_attribute":
                    self._assembly_attributes(node, imports)
                elif found == "ERROR":
                    self._declarations(node.named_children, imports, owner)
            except MALFORMED:
                if not node.has_error:
                    raise
                self._placed.depth, self._unplaced.depth = depth, 0
        self._placed.leave()

    def _using(self, node: Syntax, imports: int) -> None:
        words = {part.type for part in node.children}
        alias, target = node.child_by_field_name("name") if "=" in words else None, node.named_children[-1]
        using = Using(alias and name_of(alias), "static" in words, lower_type(self._unplaced, target))
        if "global" not in words:
            self._out.imports[imports].usings.append(using)
        elif not self._regions:
            self._out.global_usings.append(using)
        if self._wants_mentions:
            self._variant.mentions.append((imports, lower_type(self._placed, target)))

    def _assembly_attributes(self, node: Syntax, imports: int) -> None:
        for attribute in lower_attributes(self._placed, node):
            self._variant.annotations.append((imports, attribute))
            if attribute.name == "InternalsVisibleTo" and attribute.arguments:
                friend = _leading_text(attribute.arguments[0]).split(",")[0].strip()
                self._out.friends += [friend] if friend else []
            elif attribute.name == "XmlnsDefinition" and len(attribute.arguments) > 1:
                self._out.xmlns.append((_leading_text(attribute.arguments[0]), _leading_text(attribute.arguments[1])))

    def _namespace(self, node: Syntax, imports: int) -> int:
        written = node.child_by_field_name("name")
        for part in written.text.decode().split("."):
            name, parent = part.strip().removeprefix("@"), self._out.imports[imports].namespace
            if parent:  # an unknown name is presumed to be a root namespace, so roots need no entry
                self._out.namespaces[name].add(parent)
            full = f"{parent}.{name}" if parent else name
            imports = self._out.open_imports(imports, full)
            self._variant.namespaces.append((full, written.start_byte))
        return imports

    def _type(self, node: Syntax, imports: int, outer: _Owner | None) -> None:
        declaration = Declaration(node, self._placed.text)
        parts, flavor, flags = declaration.parts, _TYPES[node.type], declaration.flags
        if "class" in parts and self._text.data.startswith(b"record", parts["class"].start_byte):
            flavor = "record"  # see `grammar.parse`
        elif flavor == "record" and "struct" in parts:
            flavor = "record struct"
        signature = lower_signature(self._unplaced, declaration)
        base_nodes = _base_nodes(parts.get("base_list"))
        receiver = None
        if flavor == "extension":
            written = parts["extension"]
            receiver = self._receiver(parts["receiver_parameter"])
            name = f"<{records.digest_of(outer and outer.header.key, receiver, signature.type_parameters):x}>"
        else:
            written = node.child_by_field_name("name")
            name = name_of(written)
        container = outer.header.key if outer else self._out.imports[imports].namespace
        key = f"{container}{'+' if outer else '.'}{name}" if container else name
        if signature.type_parameters:
            key += f"`{len(signature.type_parameters)}"
        if flags & records.FILE:
            key += f"@{records.digest(self._out.path):x}"
        header = TypeHeader(
            key=key,
            container=container,
            outer_name=outer.header.name if outer else None,
            name=name,
            flavor=flavor,
            flags=flags | (records.REF if "ref" in parts else 0),
            type_parameters=signature.type_parameters,
            bases=tuple(lower_type(self._unplaced, base) for base in base_nodes),
            attributes=signature.attributes,
            receiver=receiver,
            imports=imports,
            condition=self._condition(written.start_byte),
        )
        members = next((parts[name] for name in _MEMBER_LISTS if name in parts), None)
        signature_end = members.start_byte if members else node.end_byte
        place = self._place(declaration, name, written.start_byte, node.end_byte, signature_end)
        mentions = self._mentions(declaration)
        if self._wants_mentions:
            named = [*base_nodes, parts["receiver_parameter"].child_by_field_name("type")] if receiver else base_nodes
            mentions += tuple(ir.TypeExpression(lower_type(self._placed, written)) for written in named)
        # The parameters of any type but a delegate are its primary constructor's.
        annotated = [part for name, part in parts.items() if name != "parameter_list" or flavor == "delegate"]
        annotations = tuple(lower_annotations(self._placed, declaration.attributes + annotated))
        owner = self._open_type(header, place, annotations, mentions)
        if flavor == "delegate":
            self._publish(
                owner,
                DeclaredMember("Invoke", "method", records.PUBLIC, place.at, 0, 0),
                Signature(signature.type, signature.parameters),
            )
        elif "parameter_list" in parts:
            self._primary_constructor(declaration, owner, signature.parameters, place)
        if members:
            self._declarations(members.named_children, imports, owner)

    def _receiver(self, node: Syntax) -> ir.Parameter:
        if node.child_by_field_name("name"):
            return lower_parameter(self._unplaced, node.children)
        return ir.Parameter("", lower_type(self._unplaced, node.child_by_field_name("type")))

    def _open_type(
        self, header: TypeHeader, place: Place, annotations: tuple[Code, ...], mentions: tuple[Code, ...]
    ) -> _Owner:
        if not self._regions or header.condition:
            self._out.types[header.name].append(header)
        owner = _Owner(header, [])
        self._variant.types.append(
            TypeBody(header.key, header.name, header.imports, place, owner.members, annotations, mentions)
        )
        return owner

    def _primary_constructor(
        self, declaration: Declaration, owner: _Owner, parameters: tuple[ir.Parameter, ...], place: Place
    ) -> None:
        code: tuple[Code, ...] = ()
        if listed := declaration.parts.get("base_list"):
            parts = listed.named_children
            base, *rest = parts[0].named_children if parts[0].type == "primary_constructor_base_type" else parts
            if rest and rest[0].type == "argument_list":
                arguments = lower_arguments(self._placed, rest[0])
                code = (ir.Construct("base", base.start_byte, arguments, lower_type(self._placed, base)),)
        flags = records.PUBLIC | records.PRIMARY
        end = (listed if listed and code else declaration.parts["parameter_list"]).end_byte
        declared = DeclaredMember(records.CONSTRUCTOR, "constructor", flags, place.at, end, 0, code)
        written = declaration.parts["parameter_list"].named_children
        redirected = [code for node in written for code in self._property_attributes(node)]
        annotations = tuple(code for code in lower_annotations(self._placed, written) if code not in redirected)
        self._add(owner, declared, Signature(None, parameters), Place(place.at, end - 1, place.signature), annotations)
        if owner.header.flavor.startswith("record"):
            nodes = [
                n for n in declaration.parts["parameter_list"].named_children if n.type in ("parameter", "identifier")
            ]
            for parameter, node in zip(parameters, nodes[-len(parameters) :], strict=False):
                at = (node.child_by_field_name("name") or node).start_byte
                text = descriptions.signature(self._text.data, node.start_byte, node.end_byte)
                declared = DeclaredMember(parameter.name, "property", flags | records.AUTOMATIC, at, node.end_byte, 0)
                self._add(
                    owner,
                    declared,
                    Signature(parameter.type, attributes=parameter.attributes),
                    Place(at, node.end_byte - 1, text),
                    self._property_attributes(node),
                )

    def _property_attributes(self, parameter: Syntax) -> tuple[Code, ...]:
        return tuple(lower_annotations(self._placed, filter(is_for_property, parameter.children)))

    def _inner_annotations(self) -> tuple[Code, ...]:
        """Those of the lambdas and local functions in the code that was last lowered."""
        found, self._placed.annotations = self._placed.annotations, []
        return tuple(found)

    def _entry_point(self, imports: int) -> None:
        start, end = self._statements[0].start_byte, self._statements[-1].end_byte
        place = Place(start, end - 1)
        header = TypeHeader("Program", "", "Program", "class", imports, condition=self._condition(start))
        code = (lower_scope(self._placed, self._statements),)
        declared = DeclaredMember(records.ENTRY_POINT, "method", records.STATIC, start, end, 0, code)
        arguments = ir.Parameter("args", ir.ArrayType("string", 1))
        self._add(
            self._open_type(header, place, (), ()),
            declared,
            Signature("int", (arguments,)),
            place,
            self._inner_annotations(),
        )

    def _member(self, node: Syntax, owner: _Owner) -> None:
        declaration = Declaration(node, self._placed.text)
        signature = lower_signature(self._unplaced, declaration)
        mentions = self._mentions(declaration)
        own = tuple(lower_annotations(self._placed, [*declaration.attributes, *declaration.parts.values()]))
        for declared in lower_member(self._placed, self._unplaced, declaration, signature):
            place = self._place(declaration, owner.header.name, declared.at, declared.end, declared.signature_end)
            self._add(owner, declared, signature, place, own + self._inner_annotations(), mentions)

    def _add(
        self,
        owner: _Owner,
        declared: DeclaredMember,
        signature: Signature,
        place: Place,
        annotations: tuple[Code, ...],
        mentions: tuple[Code, ...] = (),
    ) -> None:
        assigned, self._placed.assigned = self._placed.assigned, []
        if declared.name:
            tag = self._publish(owner, declared, signature)
            if declared.code and assigned:
                self._out.assigns(owner.header.key, declared.name, assigned)
            if declared.code or declared.initializer:
                digest = crc32(self._text.data[declared.at : declared.end])
                self._out.digests[records.code_key(owner.header.key, declared.name)].append(digest)
            owner.members.append(
                MemberBody(declared.name, tag, place, declared.code, declared.initializer, annotations, mentions)
            )

    def _publish(self, owner: _Owner, declared: DeclaredMember, signature: Signature) -> int:
        """Publish a member's header, unless an earlier variant has, and return its tag."""
        out, name = self._out, declared.name
        condition = self._condition(declared.at) if self._regions else None
        if self._regions and not condition:
            return out.tags.get(declared.at, 0)
        tag = out.tags[declared.at] = _tag(declared, signature)
        header = records.MemberHeader(
            name=name,
            flavor=declared.flavor,
            flags=declared.flags,
            imports=owner.header.imports,
            type=signature.type,
            tag=tag,
            parameters=signature.parameters,
            attributes=signature.attributes,
            value=declared.value,
            type_parameters=signature.type_parameters,
            interface=signature.interface,
            condition=condition,
        )
        shard = out.members[records.members_key(owner.header.key, len(name) % records.MEMBER_SHARDS)]
        shard.setdefault(name, []).append(header)
        if declared.flags & records.EXTENSION or owner.header.receiver:
            out.extensions[name].add((owner.header.name, owner.header.key))
        if name == "op_Implicit":
            out.converting.add(owner.header.key)
        return tag

    def _place(self, declaration: Declaration, type_name: str, at: int, end: int, signature_end: int) -> Place:
        start, trivia = self._text.trivia(declaration.node.start_byte)
        signature = descriptions.signature(self._text.data, declaration.start, signature_end)
        named = tuple(crefs(trivia, type_name, partial(self._text.line_after, start))) if b"cref" in trivia else ()
        return Place(at, end - 1, signature, descriptions.documentation(trivia), named)

    def _mentions(self, declaration: Declaration) -> tuple[Code, ...]:
        if not self._wants_mentions:
            return ()
        written = signature_mentions(self._placed, declaration)
        return (*written, *documentation_mentions(*self._text.trivia(declaration.node.start_byte)))


def _leading_text(code: Code) -> str:
    """The literal with which a string starts: an assembly's name, before its public key."""
    match code:
        case ir.Binary(first):
            return _leading_text(first)
        case ir.String(str(text)) | ir.Interpolated((str(text), *_)):
            return text
    return ""


def _base_nodes(listed: Syntax) -> list[Syntax]:
    parts = [part for part in listed.named_children if part.type not in ("argument_list", "ERROR")] if listed else []
    return [part.child(0) if part.type == "primary_constructor_base_type" else part for part in parts]


def _tag(declared: DeclaredMember, signature: Signature) -> int:
    """A digest of what tells a member from its overloads."""
    if not (signature.parameters or signature.type_parameters or signature.interface):
        return 0
    parameters = [(parameter.type, parameter.modifiers) for parameter in signature.parameters]
    result = signature.type if declared.flavor == "conversion" else None
    # `T?` is another type where `T` is a struct.
    are_structs = [not {"struct", "unmanaged"}.isdisjoint(each.special) for each in signature.type_parameters]
    return records.digest_of(parameters, are_structs, signature.interface, result)
