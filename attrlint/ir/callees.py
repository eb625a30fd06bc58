"""Prove which functions an indirect call can reach."""

from collections.abc import Iterator

from attrlint.ir.body import Body
from attrlint.ir.instructions import Instruction
from attrlint.ir.model import Type
from attrlint.ir.module import Module
from attrlint.ir.pointers import Address, access, base_object, definition, origin, uses
from attrlint.ir.signatures import global_name
from attrlint.ir.tokens import Tokens
from attrlint.ir.types import TypeTable

_PASS_THROUGH = ("bitcast", "addrspacecast", "freeze", "inttoptr", "ptrtoint")
_FOLLOWED = (*_PASS_THROUGH, "select", "phi", "load", "extractvalue")
_NO_FUNCTION = ("null", "undef", "poison", "zeroinitializer")
_REPLACEABLE = ("weak", "linkonce", "common", "extern_weak", "external")
_MAX_VALUES = 256


class CalleeFinder:
    """None among the answers stands for a function that could not be named."""

    def __init__(self, module: Module, types: TypeTable) -> None:
        self._module = module
        self._types = types
        self._tables: dict[str, list[tuple[int, str]] | None] = {}

    def callees(self, value: str, body: Body, near: int) -> set[str | None]:
        found: set[str | None] = set()
        pending, seen = [value], {value}
        while pending:
            value = pending.pop()
            if _is_loaded_from_elsewhere(value, body, near):
                found.add(None)
                continue
            step = definition(value, body, _FOLLOWED)
            if step is None or len(seen) > _MAX_VALUES:
                if value not in _NO_FUNCTION:
                    found.add(global_name(value))
                continue
            for source in self._sources(step, body):
                if source not in seen:
                    seen.add(source)
                    pending.append(source)
        return found

    def _sources(self, step: Instruction, body: Body) -> list[str]:
        """The values that an instruction can yield; an empty string for an unknown one."""
        values = [operand.value for operand in step.operands]
        if step.opcode == "load":
            return self._stored(step, body) if "volatile" not in step.flags else [""]
        if step.opcode == "extractvalue":
            return [_inserted(values[0], values[1:], body)]
        if step.opcode == "select":
            return {"true": values[1:2], "false": values[2:]}.get(values[0], values[1:])
        return values

    def _stored(self, load: Instruction, body: Body) -> list[str]:
        address = origin(load.operands[0].value, body, self._types)
        if body.opcode(address.base) == "alloca":
            return self._in_slot(load, address, body)
        return self._in_constant(address)

    def _in_constant(self, address: Address) -> list[str]:
        name = global_name(address.base)
        if name is not None and name not in self._tables:
            self._tables[name] = self._read_table(name)
        table = self._tables.get(name or "")
        if table is None:
            return [""]
        return [value for offset, value in table if _may_meet(address, Address("", offset))]

    def _in_slot(self, load: Instruction, address: Address, body: Body) -> list[str]:
        stores: list[tuple[Instruction, list[str], bool]] = []
        for use in uses(address.base, body, self._types):
            touched = access(use, self._types)
            if touched is None:
                return [""]
            if not touched.writes:
                continue
            user, start = touched.instruction, touched.address
            inside = Address("", address.offset - start.offset, address.stride)
            if user.opcode == "store" and user.operands[0].type.kind in ("ptr", "int"):
                if _may_meet(address, start):
                    exact = not (address.stride or start.stride)
                    stores.append((user, [user.operands[0].value], exact))
            elif (
                start.stride
                or touched.size is None
                or inside.stride
                or 0 <= inside.offset < touched.size
            ):
                stores.append((user, self._copied(user, inside, start, body), False))
        block = next(each for each in body.blocks if load in each.instructions)
        first = block.instructions[0].offset
        nearby = [store for store in stores if first <= store[0].offset < load.offset]
        if nearby and (latest := max(nearby, key=lambda store: store[0].offset))[2]:
            return latest[1]
        return [value for _, values, _ in stores for value in values]

    def _copied(self, write: Instruction, inside: Address, start: Address, body: Body) -> list[str]:
        """What a `memcpy` from a constant leaves at an offset into its destination."""
        if start.stride or not (write.call and (write.call.callee or "").startswith("llvm.memcpy")):
            return [""]
        source = origin(write.operands[1].value, body, self._types)
        if source.stride:
            return [""]
        return self._in_constant(Address(source.base, source.offset + inside.offset, inside.stride))

    def _read_table(self, name: str) -> list[tuple[int, str]] | None:
        variable = self._module.variable(name)
        if not (variable and variable.is_constant) or variable.linkage in _REPLACEABLE:
            return None
        return list(self._pointers(Tokens(self._module.source, variable.type_offset), 0))

    def _pointers(self, tokens: Tokens, offset: int) -> Iterator[tuple[int, str]]:
        """The offset and value of each pointer in the typed constant at the cursor."""
        of = self._types.resolve(tokens.type())
        if of.kind not in ("struct", "array") or tokens.token not in ("{", "[", "<"):
            value = tokens.value()
            if of.kind == "ptr":
                yield offset, value
            return
        packed = tokens.accept("<")
        tokens.take()
        for start in self._member_offsets(of):
            yield from self._pointers(tokens, offset + start)
            tokens.accept(",")
        tokens.take()
        if packed:
            tokens.expect(">")

    def _member_offsets(self, of: Type) -> Iterator[int]:
        if of.kind == "struct":
            return self._types.field_offsets(of)
        size = self._types.size(of.members[0]) or 0
        return (index * size for index in range(of.number))


def _is_loaded_from_elsewhere(value: str, body: Body, near: int) -> bool:
    """The usual case, a field of some object on the heap, is settled without parsing."""
    if body.opcode(value, near) != "load":
        return False
    base = base_object(body.first_operand(value), body, near)
    return base.startswith("%") and body.opcode(base) != "alloca"


def _may_meet(one: Address, other: Address) -> bool:
    stride = one.stride or other.stride
    distance = one.offset - other.offset
    return distance % stride == 0 if stride else distance == 0


def _inserted(aggregate: str, indices: list[str], body: Body) -> str:
    for _ in range(_MAX_VALUES):
        step = definition(aggregate, body, ("insertvalue",))
        if step is None:
            break
        path = [operand.value for operand in step.operands[2:]]
        if path == indices:
            return step.operands[1].value
        if path == indices[: len(path)]:
            aggregate, indices = step.operands[1].value, indices[len(path) :]
        else:
            aggregate = step.operands[0].value
    return ""
