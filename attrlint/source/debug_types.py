"""From debug info to source types. This reads plain DWARF, as clang writes it for C."""

from collections.abc import Callable
from pathlib import Path

from attrlint.ir.layout import DataLayout
from attrlint.ir.metadata import Metadata, Node
from attrlint.model.findings import Location
from attrlint.model.source_types import VOID, Enumerator, Kind, Member, SourceType

_POINTERS = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")
_SIGNS = {
    "DW_ATE_signed": True,
    "DW_ATE_signed_char": True,
    "DW_ATE_unsigned": False,
    "DW_ATE_unsigned_char": False,
}
_CONVENTIONS = {
    "": "C",
    "DW_CC_BORLAND_stdcall": "stdcall",
    "DW_CC_BORLAND_msfastcall": "fastcall",
    "DW_CC_BORLAND_thiscall": "thiscall",
    "DW_CC_LLVM_vectorcall": "vectorcall",
    "DW_CC_LLVM_Win64": "win64",
    "DW_CC_LLVM_X86_64SysV": "sysv64",
}
_WIDEST_PLAIN_SCALAR = 64

# From a file, a line and the name that is declared there.
Locate = Callable[[str, int, str], Location]


class DebugTypes:
    address_integers: tuple[str, ...] = ("uintptr_t", "intptr_t", "size_t", "ssize_t", "ptrdiff_t")

    def __init__(self, nodes: Metadata, layout: DataLayout, locate: Locate | None = None) -> None:
        self.nodes = nodes
        self._locate = locate
        self._layout = layout
        self._types: dict[str, SourceType] = {"": VOID}
        # Pointers wait for their targets, so that neither a cycle nor a long chain recurses.
        self._dangling: list[tuple[SourceType, Node]] = []

    def read(self, reference: str) -> SourceType:
        found = self._type(reference)
        while self._dangling:
            pointer, node = self._dangling.pop()
            pointer.inner = self._target(node)
        return found

    def named_types(self) -> list[SourceType]:
        """The records and enums that have been read."""
        return [found for found in self._types.values() if found.is_record or found.is_enum]

    def _place(self, node: Node) -> Location | None:
        if not (self._locate and node.number("line")):
            return None
        file = self.nodes[node.text("file")]
        path = Path(file.text("directory"), file.text("filename"))
        return self._locate(str(path), node.number("line"), node.text("name"))

    def _type(self, reference: str) -> SourceType:
        if reference not in self._types:
            self._types[reference] = self._convert(self.nodes[reference])
        return self._types[reference]

    def _convert(self, node: Node) -> SourceType:
        tag = node.text("tag")
        if node.kind == "DIBasicType":
            return self._basic(node)
        if node.kind == "DISubroutineType":
            return self._function(node)
        if tag in _POINTERS:
            return self._pointer(node)
        if node.kind == "DIDerivedType":
            return self._alias(node)
        if tag == "DW_TAG_array_type":
            return self._array(node)
        if node.has_flag("DIFlagFwdDecl"):
            return self._named("opaque", node)
        if tag == "DW_TAG_enumeration_type":
            return self._enumeration(node)
        return self._record(node)

    def _named(self, kind: Kind, node: Node) -> SourceType:
        name, bits = node.text("name"), node.number("size")
        return SourceType(
            kind, name, self.nodes.namespaces_around(node), bits, place=self._place(node)
        )

    def _basic(self, node: Node) -> SourceType:
        name, bits, encoding = node.text("name"), node.number("size"), node.text("encoding")
        if not bits:
            return SourceType("void", name)
        if encoding == "DW_ATE_complex_float":
            part = self._float({64: "float", 128: "double"}.get(bits, "long double"), bits // 2)
            pair = SourceType("array", bits=bits, align=part.align, inner=part, count=2)
            return _alias_of(pair, f"{part.name} _Complex")
        if encoding == "DW_ATE_float":
            return self._float(name, bits)
        return SourceType(
            "int",
            name,
            bits=bits,
            align=8 * self._layout.int_align(bits),
            is_signed=None if name == "char" else _SIGNS.get(encoding),
            holds_address=name in self.address_integers,
        )

    def _float(self, name: str, bits: int) -> SourceType:
        # A wider one may be x87's 80 bits, padded.
        align = self._layout.float_align(min(bits, _WIDEST_PLAIN_SCALAR))
        return SourceType("float", name, bits=bits, align=8 * align)

    def _pointer(self, node: Node) -> SourceType:
        bits = node.number("size") or self._layout.pointer_bits()
        pointer = SourceType("pointer", bits=bits, align=8 * self._layout.pointer_align())
        self._dangling.append((pointer, node))
        return pointer

    def _target(self, pointer: Node) -> SourceType:
        return self._type(pointer.text("baseType"))

    def _alias(self, node: Node) -> SourceType:
        alias = _alias_of(self._type(node.text("baseType")), node.text("name"))
        alias.place = self._place(node)
        alias.is_const |= node.text("tag") == "DW_TAG_const_type"
        alias.holds_address |= alias.name in self.address_integers
        if node.number("align"):
            alias.align, alias.is_aligned_explicitly = node.number("align"), True
        return alias

    def _function(self, node: Node) -> SourceType:
        result, *params = self.nodes.references_in(node.text("types")) or [""]
        return SourceType(
            "function",
            inner=self._type(result),
            params=tuple(self._type(param) for param in params if param),
            is_variadic=params[-1:] == [""],
            convention=_CONVENTIONS.get(node.text("cc"), ""),
        )

    def _array(self, node: Node) -> SourceType:
        array = self._type(node.text("baseType"))
        for dimension in reversed(self.nodes.nodes_in(node.text("elements"))):
            count = dimension.number("count")
            array = SourceType(
                "array", bits=count * array.bits, align=array.align, inner=array, count=count
            )
        if node.has_flag("DIFlagVector"):
            array.bits = node.number("size")
        return array

    def _enumeration(self, node: Node) -> SourceType:
        enumeration = self._named("int", node)
        enumeration.is_enum = True
        enumeration.enumerators = tuple(
            Enumerator(element.text("name"), element.signed_number("value"))
            for element in self.nodes.nodes_in(node.text("elements"))
            if element.kind == "DIEnumerator"
        )
        enumeration.align = 8 * self._layout.int_align(enumeration.bits)
        return enumeration

    def _record(self, node: Node) -> SourceType:
        is_union = node.text("tag") == "DW_TAG_union_type"
        record = self._named("union" if is_union else "struct", node)
        fields = self._fields(node)
        record.members = tuple(sorted(map(self._member, fields), key=lambda member: member.offset))
        asked = max(part.number("align") for part in (node, *fields))
        record.align = node.number("align") or max(asked, _inferred_align(record))
        # `#pragma pack` states one too, but only to lower it.
        record.is_aligned_explicitly = asked > _inferred_align(record) or any(
            member.type.is_aligned_explicitly for member in record.members
        )
        return record

    def _fields(self, record: Node) -> list[Node]:
        return [
            element
            for element in self.nodes.nodes_in(record.text("elements"))
            if element.text("tag") in ("DW_TAG_member", "DW_TAG_inheritance")
            and not element.has_flag("DIFlagStaticMember")
        ]

    def _member(self, node: Node) -> Member:
        of, is_bit_field = self._type(node.text("baseType")), node.has_flag("DIFlagBitField")
        bits = node.number("size") if is_bit_field else of.bits
        return Member(
            node.text("name"), of, node.number("offset"), bits, is_bit_field, self._place(node)
        )


def _alias_of(target: SourceType, name: str) -> SourceType:
    return SourceType(
        "alias",
        name,
        bits=target.bits,
        align=target.align,
        inner=target,
        is_const=target.is_const,
        holds_address=target.holds_address,
        is_aligned_explicitly=target.is_aligned_explicitly,
    )


def _inferred_align(record: SourceType) -> int:
    """A record's alignment.

    Debug info does not say that a record is packed, but its offsets and size may show it.
    """
    align = max((member.type.align for member in record.members), default=8)
    plain = [member for member in record.members if not member.is_bit_field]
    while align > 8 and (
        record.bits % align
        or any(member.offset % min(align, member.type.align) for member in plain)
    ):
        align //= 2
    return align
