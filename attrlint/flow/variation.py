"""Whether a value will still be unknown once calls are inlined and counted loops unrolled."""

from collections.abc import Iterator
from operator import eq, ge, gt, le, lt, ne

from attrlint.flow.addresses import Access
from attrlint.flow.backward import COPIES, Source, sole_source, sources
from attrlint.flow.forward import uses
from attrlint.flow.inlined import Inlined, Reach, Read, Scope, Value, called, is_stepped
from attrlint.ir.model import LOCAL_LINKAGES, Instruction
from attrlint.ir.values import global_name, integer

_TARGET_INTRINSICS = ("llvm.nvvm.", "llvm.amdgcn.")
_FOLDED = ("llvm.is.constant", "llvm.objectsize", "llvm.nvvm.reflect", "__nvvm_reflect")
_WIDENED = COPIES | {"sext", "zext", "trunc"}
_PREDICATES = {
    "eq": eq, "ne": ne, "slt": lt, "ult": lt, "sle": le, "ule": le, "sgt": gt, "ugt": gt,
    "sge": ge, "uge": ge,
}  # fmt: skip
# No cast between bytes and wider integers changes a number up to this.
_SMALL = 127
_DEEPEST = 32

# True stands for something that only the running program knows.
_Node = Value | Read | bool


class Variation:
    """The answer is yes only with evidence: whatever cannot be followed may be a constant."""

    def __init__(self, inlined: Inlined, longest_unrolled: int | None = None) -> None:
        """`longest_unrolled` is the highest count of a loop that is unrolled without a pragma."""
        self._longest_unrolled = longest_unrolled
        self._inlined = inlined
        self._callers = {inlined.root.flow.function.offset: inlined.root}
        self._blocks: dict[Scope, set[int]] = {}
        self._loops: dict[tuple[Scope, int], bool] = {}
        self._known: dict[_Node, bool] = {True: True, False: False}

    def varies(self, value: Value) -> bool:
        pending: list[_Node] = [value]
        seen = set(pending)
        while pending and self._inlined.spend(value):
            node = pending.pop()
            if self._known.get(node):
                self._known[value] = True
                return True
            if isinstance(node, bool) or node in self._known:
                continue
            inputs = self._inputs(node) if isinstance(node, Value) else self._contents(node)
            fresh = [found for found in dict.fromkeys(inputs) if found not in seen]
            pending += fresh
            seen.update(fresh)
        self._known.update(dict.fromkeys(seen, False))
        return False

    def offset_varies(self, step: Reach) -> bool:
        """Whether the offset of a `getelementptr` varies at run time."""
        scope, instruction = step.scope, step.instruction
        if any(self.varies(Value(scope, index.value)) for index in instruction.operands[1:]):
            return True
        return is_stepped(scope.flow, instruction) and self._stays_a_loop(scope, instruction)

    def offset_is_fixed(self, step: Reach) -> bool:
        """Whether each index of a `getelementptr` is one constant, so that no loop is involved."""
        scope, instruction = step.scope, step.instruction
        pending = [Value(scope, index.value) for index in instruction.operands[1:]]
        seen = set(pending)
        while pending:
            scope, name = pending.pop()
            for source in sources(scope.flow, name):
                earlier = self._inlined.passed(Value(scope, source.value))
                made = scope.flow.body.definition(source.value) if source.value else None
                if earlier is None and source.kind == "computed" and made:
                    earlier = [Value(scope, operand.value) for operand in made.operands]
                if source.choice or (earlier is None and source.kind != "constant"):
                    return False
                pending += [value for value in earlier or () if value not in seen]
                seen.update(earlier or ())
        return not is_stepped(step.scope.flow, instruction)

    def can_run(self, use: Reach) -> bool:
        """Whether a use is still reached once the branches on constant arguments are decided."""
        steps = [(use.scope, use.instruction), *use.scope.calls()]
        return all(
            scope.flow.blocks.block_of(step.offset) in self._live(scope) for scope, step in steps
        )

    def _live(self, scope: Scope) -> set[int]:
        blocks = scope.flow.blocks

        def taken(block: int) -> list[int]:
            last = blocks.instructions[block][-1]
            is_choice = last.opcode == "br" and len(last.labels) == 2
            known = self._constant(Value(scope, last.operands[0].value)) if is_choice else None
            if known is None:
                return blocks.successors[block]
            return blocks.named([last.labels[not known]])

        if scope not in self._blocks:
            self._blocks[scope] = set(blocks.walk(onward=taken))
        return self._blocks[scope]

    def _constant(self, value: Value, depth: int = 0) -> int | None:
        """The value of a flag or a small count that is only passed on, widened or compared."""
        scope = value.scope
        found = sources(scope.flow, value.name, through=_WIDENED)
        if len(found) != 1 or depth > _DEEPEST:
            return None
        if found[0].kind == "constant":
            number = _literal(found[0].value)
            return number if number is not None and 0 <= number <= _SMALL else None
        if earlier := self._inlined.passed(Value(scope, found[0].value)):
            return self._constant(earlier[0], depth + 1) if len(earlier) == 1 else None
        test = scope.flow.body.definition(found[0].value, 0, ["icmp"]) if found[0].value else None
        if test is None:
            return None
        left, right = (
            self._constant(Value(scope, operand.value), depth + 1) for operand in test.operands
        )
        compare = next((_PREDICATES[flag] for flag in test.flags if flag in _PREDICATES), None)
        if compare is None or left is None or right is None:
            return None
        return int(compare(left, right))

    def _inputs(self, value: Value) -> Iterator[_Node]:
        scope = value.scope
        for source in sources(scope.flow, value.name, through=COPIES):
            found = Value(scope, source.value)
            if (earlier := self._inlined.passed(found)) is not None:
                yield from earlier
            elif source.kind == "parameter" and not scope.caller:
                yield from self._arguments(scope, source.value)
            elif source.kind == "load" and source.access:
                yield from _read_by(scope, source.access)
            elif source.kind in ("call", "computed"):
                yield from self._operands(scope, source)

    def _operands(self, scope: Scope, source: Source) -> Iterator[_Node]:
        step = scope.flow.body.definition(source.value)
        if step is None or step.opcode in ("extractvalue", "insertvalue"):
            return
        if step.call:
            callee = called(scope.flow, step)
            name = callee.name if callee else ""
            if name.startswith(_FOLDED):
                return
            yield name.startswith(_TARGET_INTRINSICS) or not name.startswith("llvm.")
        elif source.choice:
            yield self._stays_a_loop(scope, step)
        yield from (Value(scope, operand.value) for operand in step.operands)

    def _stays_a_loop(self, scope: Scope, step: Instruction) -> bool:
        """Whether the loop of a step has a bound that varies, or will not be unrolled."""
        key = scope, step.offset
        if key not in self._loops:
            self._loops[key] = False
            bounds = [
                Value(scope, use.instruction.operands[1 - use.operand].value)
                for use in uses(scope.flow, step.name, through=_WIDENED)
                if use.instruction.opcode == "icmp"
                and not scope.flow.blocks.always_leads(use.instruction.offset, step.offset)
            ]
            self._loops[key] = bool(bounds) and (
                all(map(self.varies, bounds)) or self._resists_unrolling(scope, step, bounds)
            )
        return self._loops[key]

    def _resists_unrolling(self, scope: Scope, step: Instruction, bounds: list[Value]) -> bool:
        flow, metadata = scope.flow, scope.flow.owner.module.metadata
        latch = flow.blocks.instructions[flow.blocks.block_of(step.offset)][-1]
        loop = flow.body.loop_node(latch)
        if not loop or step.opcode != "add" or step.operands[1].value != "1":
            return False
        hints = {word for hint in metadata.elements(loop) for word in metadata.elements(hint)[:1]}
        pragmas = {hint for hint in hints if hint.startswith('"llvm.loop.unroll.')}
        starts = [_literal(source.value) for source in sources(flow, step.operands[0].value)]
        ends = [_literal(sole_source(flow, bound.name).value) or 0 for bound in bounds]
        count = min(ends) - max((start for start in starts if start is not None), default=min(ends))
        if pragmas or self._longest_unrolled is None:
            return pragmas == {'"llvm.loop.unroll.disable"'} and count > 2
        return count > self._longest_unrolled

    def _arguments(self, scope: Scope, parameter: str) -> Iterator[_Node]:
        """The arguments for a parameter of a function that no caller's scope holds.

        LLVM may learn them from its calls.
        """
        function, owner = scope.flow.function, scope.flow.owner
        index = scope.flow.body.parameters.index(parameter)
        if function.shape.params[index].pointee:
            return
        groups = [group for group in owner.module.calls.groups if group.callee == function.name]
        yield not groups or not (
            function.linkage in LOCAL_LINKAGES or self._inlined.inlines(function)
        )
        for call in (call for group in groups for call in group.calls()):
            if (flow := owner.at(call.offset)) and index < len(call.shape.params):
                caller = self._callers.setdefault(flow.function.offset, Scope(flow))
                yield Value(caller, flow.operand(call, index + 1))

    def _contents(self, read: Read) -> Iterator[_Node]:
        yield read.pointer
        contents = list(self._inlined.contents(read))
        # The order of the writes is not known, and a constant may be the last.
        if any(isinstance(found, Value) and _literal(found.name) is not None for found in contents):
            return
        for found in contents:
            if isinstance(found, Value):
                yield found
                continue
            scope, name = found.pointer
            variable = scope.flow.owner.module.symbols.variable(global_name(name) or "")
            if variable:
                yield variable.is_externally_initialised or not variable.is_constant
            else:
                yield name in scope.flow.body.parameters


def _read_by(scope: Scope, read: Access) -> Iterator[_Node]:
    yield Read.of(scope, read)
    if read.address.stride and read.instruction.opcode == "load":
        yield Value(scope, read.instruction.operands[0].value)


def _literal(value: str) -> int | None:
    return 1 if value == "true" else integer(value)
