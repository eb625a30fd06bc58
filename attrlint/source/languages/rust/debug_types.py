"""What rustc's debug info means beyond plain DWARF. MSVC targets spell much of it differently."""

import re
from dataclasses import replace

from attrlint.ir.layout import DataLayout
from attrlint.ir.metadata import Metadata, Node
from attrlint.model.source_types import Enumerator, Member, SourceType
from attrlint.source.debug_types import DebugTypes
from attrlint.support.regexes import regex

_SIGILS = {
    "*const ": "*const ", "ptr_const$": "*const ", "*mut ": "*mut ", "ptr_mut$": "*mut ",
    "&mut ": "&mut ", "ref_mut$": "&mut ", "&": "&", "ref$": "&",
}  # fmt: skip
_VOIDS = {"tuple$<>": "()", "never$": "!", "()": "()", "!": "!"}
_FUNCTION = regex(r'(?:unsafe )?(?:extern "(\w+)(?:-unwind)?" )?fn\(')
_MSVC_ENUM = regex(r"enum2\$<([^<]*?)(<.*>)? ?>")
_NUMBER = regex(r"-?\b[0-9]+$")
_NAMED_CONVENTIONS = (
    "C",
    "Rust",
    "stdcall",
    "fastcall",
    "thiscall",
    "vectorcall",
    "win64",
    "sysv64",
)


class RustcTypes(DebugTypes):
    address_integers = ("usize", "isize")

    def __init__(self, nodes: Metadata, layout: DataLayout, triple: str) -> None:
        super().__init__(nodes, layout)
        self._is_32_bit_x86 = re.match(r"i\d86-", triple) is not None
        self._is_x86_64 = triple.startswith("x86_64")
        self._is_windows = "-windows" in triple or "-uefi" in triple

    def _convert(self, node: Node) -> SourceType:
        name = node.text("name")
        if name in _VOIDS:
            return SourceType("void", _VOIDS[name])
        found = super()._convert(node)
        if name == "c_void" and found.is_enum:
            return SourceType("void", name, bits=found.bits)
        return found

    def _alias(self, node: Node) -> SourceType:
        """The only aliases left are MSVC's, such as `u32` for `unsigned __int32`."""
        alias = super()._alias(node)
        if not (alias.name and alias.bare.is_scalar):
            return alias
        return replace(alias.bare, name=alias.name, holds_address=alias.holds_address)

    def _pointer(self, node: Node) -> SourceType:
        pointer, name = super()._pointer(node), node.text("name")
        sigils = (sigil for start, sigil in _SIGILS.items() if name.startswith(start))
        pointer.name = next(sigils, "*mut ")
        return pointer

    def _target(self, pointer: Node) -> SourceType:
        """What a pointer points to.

        Only the pointer's name has a function's convention and its `...`.
        """
        target, name = super()._target(pointer), pointer.text("name")
        if target.kind != "function":
            return target
        written = _FUNCTION.match(name)
        params = _first_list(name) if written else name
        return replace(
            target,
            is_variadic=params.endswith("...)"),
            convention=self.convention(written[1] or "Rust") if written else "",
        )

    def convention(self, abi: str) -> str:
        abi = abi.removesuffix("-unwind")
        if abi == "system":
            abi = "stdcall" if self._is_windows else "C"
        if abi == "efiapi":
            abi = "win64" if self._is_x86_64 else "C"
        own = "win64" if self._is_windows else "sysv64"
        if abi in ("cdecl", own) or (abi in ("stdcall", "fastcall") and not self._is_32_bit_x86):
            return "C"
        return abi if abi in _NAMED_CONVENTIONS else ""

    def _record(self, node: Node) -> SourceType:
        """An enum with data is a union of its variants, or an alias if it fits in a niche."""
        record = super()._record(node)
        record.is_aligned_explicitly = False
        if record.name.startswith("Symbol<"):
            # libloading keeps a bare address, and only its type argument says of what.
            arguments = self.nodes.nodes_in(node.text("templateParams"))
            record.inner = self._type(arguments[0].text("type")) if arguments else None
        variants = self._variants(node, record)
        if variants is None:
            return record
        filled = [
            variant for variant in variants if any(field.bits for field in variant.type.members)
        ]
        if len(filled) == 1 and (payload := filled[0].type.wrapped):
            name = record.name.partition("<")[0]
            return replace(
                record, kind="alias", name=name, inner=payload, members=(), is_wrapper=True
            )
        whole = Member("", SourceType("opaque", bits=record.bits), 0, record.bits)
        members, tag = (whole, *filled), self._tag(node, variants)
        return replace(record, kind="union", members=members, variants=(*variants,), tag=tag)

    def _variants(self, node: Node, record: SourceType) -> list[Member] | None:
        if enum := _MSVC_ENUM.fullmatch(record.name):
            *scope, name = enum[1].split("::")
            record.scope, record.name = tuple(scope), name + (enum[2] or "")
            values = (value for variant in record.members for value in variant.type.members)
            return [value._replace(name=value.type.name.partition("<")[0]) for value in values]
        part = self._variant_part(node)
        return [self._member(field) for field in self._fields(part)] if part else None

    def _variant_part(self, node: Node) -> Node | None:
        elements = self.nodes.nodes_in(node.text("elements"))
        return next((part for part in elements if part.text("tag") == "DW_TAG_variant_part"), None)

    def _tag(self, node: Node, variants: list[Member]) -> Member | None:
        """None unless each variant has a value of its own."""
        if part := self._variant_part(node):
            tags, values = [self.nodes[part.text("discriminator")]], self._fields(part)
        else:
            fields = self._fields(node)
            tags = [field for field in fields if field.text("name") == "tag"]
            values = [
                static
                for field in fields
                for static in self.nodes.nodes_in(
                    self.nodes[field.text("baseType")].text("elements")
                )
                if static.text("name") == "DISCR_EXACT"
            ]
        numbers = [_NUMBER.search(value.text("extraData")) for value in values]
        known = [int(number[0]) for number in numbers if number]
        if not (tags and tags[0].kind and len(known) == len(variants)):
            return None
        tag = self._member(tags[0])
        listed = tuple(map(Enumerator, (variant.name for variant in variants), known))
        return tag._replace(
            type=replace(tag.type, is_signed=None, is_enum=True, enumerators=listed)
        )


def _first_list(name: str) -> str:
    """A function type's name, up to the end of its parameter list."""
    depth = 0
    for match in re.finditer(r"[()]", name):
        depth += 1 if match[0] == "(" else -1
        if not depth:
            return name[: match.end()]
    return name
