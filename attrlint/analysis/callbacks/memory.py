"""Which slots an address in memory stands for.

Every struct of one type shares a slot for each field, so an address that is stored in one
function is found in another without following the struct itself. Memory whose type the IR does
not show is reached through the objects that its pointer can hold.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from zlib import crc32

from attrlint.analysis.callbacks.slots import Slot
from attrlint.analysis.symbols import link_name
from attrlint.analysis.unit import Unit
from attrlint.flow import FunctionFlow, indexed_types
from attrlint.ir.model import LOCAL_LINKAGES, Instruction, Type, Variable
from attrlint.ir.values import global_name, integer
from attrlint.support.regexes import regex

# LLVM numbers the types that share a name, and clang marks a base class without its padding.
_STRUCT_NAME = regex(r'%"?(?:(struct|class|union)\.)?(.*?)(?:\.base)?(?:\.[0-9]+)?"?')
_MANGLED_NAME = regex(r"_ZTS[0-9]+(\w+)")
_TAGGED_POINTER = regex(r'"(?:any pointer|any p[0-9]+ pointer|p[0-9]+ .*)"')
# With fewer, two structs of one size may well have them in the same places.
_TELLING_POINTERS = 4
_SEQUENCES = ("array", "vector")


def struct_of(field: Slot) -> str:
    """The name of a field's struct; empty for a table whose type has none."""
    return field.name.rpartition("#")[0]


def without_struct_name(field: Slot) -> Slot:
    """The same field in a table of the same layout whose type has no name."""
    return field._replace(name=field.name[field.name.rindex("#") :])


def local_name(flow: FunctionFlow, value: str) -> str:
    """What a value or an object of one function goes by in its module."""
    return f"{flow.function.name}\n{value}"


class Memory:
    """The slots of one module's memory."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._types = unit.types
        self._fields: dict[tuple[str, int, int, bool], tuple[Slot, ...]] = {}
        self._layouts: dict[str, str] = {}
        self._tagged: dict[str, tuple[Slot, ...]] = {}
        self._offsets: dict[str, tuple[int, ...]] = {}

    def struct_names(self) -> set[str]:
        """The names of all the structs whose fields the module may touch."""
        metadata = self._unit.module.metadata
        tagged = map(_source_name, metadata.aliasing_type_names())
        return {*(_written_name(name)[1] for name in self._types.names()), *tagged}

    def at(
        self, flow: FunctionFlow, pointer: str, access: Instruction | None = None, offset: int = 0
    ) -> tuple[Slot, ...]:
        """The slots at some bytes past a pointer, which an instruction may read or write."""
        near = access.offset if access else 0
        base, start, stride = flow.address(pointer, near).plus(offset)
        fields = self.fields(flow, pointer, access, offset)
        if variable := self._unit.module.variables.get(global_name(base) or ""):
            return self.in_variable(variable, start, stride, fields)
        if local := flow.body.definition(base, near, ["alloca"]):
            cell = Slot("memory", local_name(flow, base), True, 0, start, stride)
            return cell, *(fields or self._fields_in(local.types[0], start, stride))
        return fields or self.in_objects(flow, pointer, access, offset)

    def fields(
        self, flow: FunctionFlow, pointer: str, access: Instruction | None, offset: int
    ) -> tuple[Slot, ...]:
        """The field that the address or the instruction names, if either does."""
        if access and access.opcode in ("load", "store"):
            whole = access.types[0] if access.types else access.operands[0].type
            if whole.kind == "named" and (fields := self._fields_in(whole, offset, 0)):
                return fields
        for indexed, inside in indexed_types(flow, pointer, access.offset if access else 0):
            if fields := self._fields_in(indexed, inside.offset + offset, inside.stride):
                return fields
        # The optimiser drops struct types from addresses, and then only `!tbaa` names them.
        tag = flow.body.aliasing_tag(access) if access and not offset else ""
        if tag and tag not in self._tagged:
            self._tagged[tag] = self._tagged_field(tag)
        return self._tagged.get(tag, ())

    def in_objects(
        self, flow: FunctionFlow, pointer: str, access: Instruction | None, offset: int
    ) -> tuple[Slot, ...]:
        """The same bytes in whichever objects the pointer can lead to."""
        base, start, stride = flow.address(pointer, access.offset if access else 0).plus(offset)
        elements = self._unit.module.metadata.elements
        tag = flow.body.aliasing_tag(access) if access else ""
        # clang tags an access to a union as one of `char`.
        types = elements(tag)[:1] if tag else []
        is_in_union = any('"omnipotent char"' in elements(node)[:1] for node in types)
        holder = Slot("value", local_name(flow, base), True)
        return (Slot("behind", "", True, 0, start, stride, holder, is_in_union),)

    def in_variable(
        self, variable: Variable, offset: int, stride: int = 0, fields: tuple[Slot, ...] = ()
    ) -> tuple[Slot, ...]:
        """The slots that code reaches at some bytes of a global."""
        cell = self._cell(variable, offset, stride)
        fields = fields or self._fields_in(variable.type, offset, stride)
        if any(field.stride or field.is_in_union for field in fields):
            # Only the field knows where its array ends, or that it is a union.
            return fields
        # Nothing that is stored in another struct of its type can be in a constant.
        return (cell,) if variable.is_constant else (cell, *fields)

    def initialised(self, variable: Variable, offset: int) -> tuple[Slot, ...]:
        """The slots that an initialiser fills at some bytes."""
        return self._cell(variable, offset, 0), *self._fields_in(variable.type, offset, 0, True)

    def pointer_offsets(self, of: Type) -> tuple[int, ...]:
        """Where a value can hold an address. Some ABIs pass a struct's pointers as integers."""
        if of.text not in self._offsets:
            resolved = self._types.resolve(of)
            found = (
                start + offset
                for start, member in self._members(resolved)
                for offset in self.pointer_offsets(member)
            )
            is_word = (
                resolved.kind == "int" and resolved.number == self._types.layout.pointer_bits()
            )
            self._offsets[of.text] = (0,) if resolved.kind == "ptr" or is_word else tuple(found)
        return self._offsets[of.text]

    def may_hold_pointers(self, of: Type) -> bool:
        resolved = self._types.resolve(of)
        if resolved.kind in ("struct", *_SEQUENCES) and self._types.size(of) is not None:
            return any(map(self.may_hold_pointers, resolved.members))
        return resolved.kind not in ("int", "float")

    def _cell(self, variable: Variable, offset: int, stride: int) -> Slot:
        is_local = variable.linkage in LOCAL_LINKAGES or variable.name.isdecimal()
        name = variable.name if is_local else link_name(variable.name, self._unit)
        return Slot("memory", name, is_local, 0, offset, stride)

    def _fields_in(
        self, of: Type, offset: int, stride: int, is_initialiser: bool = False
    ) -> tuple[Slot, ...]:
        """The field of the innermost named struct that holds some bytes of an object.

        clang gives an initialiser a type without a name where it spells the padding out, so for
        one of those there is also a field of each such type further in.
        """
        # Every element of a table has the same fields.
        resolved = self._types.resolve(of)
        if resolved.kind == "array" and (size := self._types.size(resolved.members[0])):
            return self._fields_in(
                resolved.members[0], offset % size, stride % size, is_initialiser
            )
        key = of.text, offset, stride, is_initialiser
        if key not in self._fields:
            self._fields[key] = self._find_fields(of, offset, stride, is_initialiser)
        return self._fields[key]

    def _find_fields(
        self, of: Type, offset: int, stride: int, is_initialiser: bool
    ) -> tuple[Slot, ...]:
        struct = self._types.resolve(of)
        members = [entry for entry in self._members(struct) if entry[0] <= offset]
        if struct.kind != "struct" or not members or offset >= (self._types.size(of) or 0):
            return ()
        named = of if of.kind == "named" or not is_initialiser else self._named_like(of)
        keyword, name = _written_name(named.text) if named.kind == "named" else ("", "")
        if keyword == "union":
            return (Slot("field", f"{name}#", offset=offset, stride=stride, is_in_union=True),)
        start, member = members[-1]
        inner = self._fields_in(member, offset - start, stride, is_initialiser)
        is_in_union = any(field.is_in_union for field in inner)
        is_own_type = named.kind == "named" and name != "anon"
        if not is_in_union and any(map(struct_of, inner)):
            return inner
        if not (is_own_type or (is_initialiser and not struct.flagged)):
            return inner
        name = f"{name * is_own_type}{self._layout(of)}+{start}"
        own = Slot("field", name, False, 0, offset - start, stride, None, is_in_union)
        return (own,) if is_in_union else (own, *inner)

    def _named_like(self, literal: Type) -> Type:
        """The module's one named struct that a type without a name must stand for, or that type."""
        pointers = sum(member.kind == "ptr" for member in literal.members)
        key = self._layout(literal), self._types.size(literal)
        alike = self._by_layout.get(key, []) if pointers >= _TELLING_POINTERS else []
        return alike[0] if len(alike) == 1 and not literal.flagged else literal

    @cached_property
    def _by_layout(self) -> dict[tuple[str, int | None], list[Type]]:
        structs = defaultdict(list)
        for named in (Type("named", name) for name in self._types.names()):
            structs[self._layout(named), self._types.size(named)].append(named)
        return structs

    def _layout(self, struct: Type) -> str:
        if struct.text not in self._layouts:
            members = self._members(self._types.resolve(struct))
            starts = (start for start, member in members if member.kind == "ptr")
            self._layouts[struct.text] = _layout_name(starts)
        return self._layouts[struct.text]

    def _members(self, resolved: Type) -> Iterator[tuple[int, Type]]:
        """Each with its offset."""
        if resolved.kind == "struct" and self._types.size(resolved) is not None:
            yield from zip(self._types.field_offsets(resolved), resolved.members, strict=True)
        elif resolved.kind in _SEQUENCES and self.pointer_offsets(element := resolved.members[0]):
            size = self._types.size(element) or 0
            yield from ((index * size, element) for index in range(resolved.number))

    def _tagged_field(self, tag: str) -> tuple[Slot, ...]:
        """The field that a type-based alias tag names.

        A tag is a struct, the accessed type and an offset; a struct lists types and offsets.
        """
        elements = self._unit.module.metadata.elements
        node, accessed, written, *_ = (*elements(tag), "", "", "")
        offset, seen = integer(written) or 0, {accessed}
        fields: tuple[Slot, ...] = ()
        while node not in seen:
            seen.add(node)
            name, *listed = elements(node) or [""]
            members = [
                (integer(at) or 0, of) for of, at in zip(listed[::2], listed[1::2], strict=False)
            ]
            if not (name.startswith('"') and members):
                return ()
            start, node = max((m for m in members if m[0] <= offset), default=members[0])
            offset -= start
            if name != '""':
                is_pointer = _TAGGED_POINTER.fullmatch
                starts = (at for at, of in members if is_pointer((elements(of) or [""])[0]))
                field_name = f"{_source_name(name[1:-1])}{_layout_name(starts)}+{start}"
                fields = (Slot("field", field_name, offset=offset),)
        return fields


def _written_name(text: str) -> tuple[str, str]:
    """The keyword and the name in the source, of a type such as `%struct.point.3`."""
    match = _STRUCT_NAME.fullmatch(text)
    return (match[1] or "", match[2]) if match else ("", text)


def _source_name(tagged: str) -> str:
    match = _MANGLED_NAME.fullmatch(tagged)
    return match[1] if match else tagged


def _layout_name(pointer_offsets: Iterable[int]) -> str:
    """A suffix for the offsets of a struct's pointers, since two structs may share a name."""
    return f"#{crc32(repr(list(pointer_offsets)).encode()):x}"
