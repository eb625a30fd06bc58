"""A variadic argument that C would have widened to `double` or `int`."""

from attrlint.abi.libc import prototypes
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.unit import Unit
from attrlint.ir.model import CallGroup, Function, Param
from attrlint.ir.values import integer
from attrlint.lints.context import Context
from attrlint.lints.registry import rule
from attrlint.model.signatures import EXTENSIONS
from attrlint.targets import Target


@rule("unpromoted-variadic")
def check(context: Context) -> None:
    unit, target = context.unit, context.unit.target
    if target is None or not target.has_libc:
        return
    suspects = {
        shape: found
        for shape in unit.module.shapes
        if shape.variadic
        and (
            found := [
                position
                for position, param in enumerate(shape.params[shape.fixed :], shape.fixed + 1)
                if _is_narrow(param, target)
            ]
        )
    }
    if not suspects:
        return
    for group in unit.module.calls.groups:
        if group.shape in suspects and _follows_c(unit, group, target):
            for position in suspects[group.shape]:
                _report(context, target, group, position)


def _is_narrow(param: Param, target: Target) -> bool:
    """Whether C would have promoted the value. C leaves `_Float16` as it is."""
    # A struct of one member.
    if "inreg" in param.names:
        return False
    if param.type.text == "float":
        return target.double_bits > param.type.number
    is_small = param.type.kind == "int" and param.type.number in (1, 8, 16)
    is_marked = not param.names.isdisjoint((*EXTENSIONS, "noext"))
    return is_small and param.type.number < target.int_bits and not is_marked


def _follows_c(unit: Unit, group: CallGroup, target: Target) -> bool:
    """Whether the callee reads the argument as C's `va_arg` does."""
    name, shape, _ = group
    is_c = shape.convention == "ccc" or shape.convention in target.default_conventions
    # Objective-C's trampolines forward what they are given, and D's own variadics never promote.
    if not is_c or group.is_intrinsic or (name or "").startswith(("objc_msg", "_D")):
        return False
    callee = unit.module.symbols.resolve(name)
    if callee and callee.is_definition:
        if not callee.shape.variadic or _reads_narrow(unit, callee, target):
            return False
    elif (prototype := prototypes().get(name or "")) and "..." in prototype.params:
        return True
    return not has_quirk(unit, Quirk.PROMOTES_VARIADICS)


def _reads_narrow(unit: Unit, callee: Function, target: Target) -> bool:
    body = unit.module.bodies.of(callee)
    reads = (step for step in body.instructions if step.opcode == "va_arg")
    return any(_is_narrow(Param(read.types[0]), target) for read in reads if read.types)


def _report(context: Context, target: Target, group: CallGroup, position: int) -> None:
    unit, (name, shape, _) = context.unit, group
    of_type = shape.at(position).type
    written = of_type.text
    is_float = written == "float"
    # Below this, a constant means the same whether it is signed or not.
    limit = max(1 << (of_type.number - 1), 2)
    widens = not is_float and (32 not in target.trusted_arguments or target.unmarked_constants)
    for call in group.calls():
        value = unit.module.calls.operands(call)[position - 1]
        number = 1 if value == "true" else integer(value)
        is_harmless = widens and number is not None and 0 <= number < limit
        context.report(
            f"argument {position} of {context.quoted(name)} is a variadic `{written}`, which C "
            f"would have promoted to `{'double' if is_float else 'int'}`",
            at=unit.locate(call, position),
            severity="note" if is_harmless else None,
            symbol=name,
            parameter=position,
            why="harmless for this constant, which the back end widens anyway"
            if is_harmless
            else f"the callee reads a whole `{'double' if is_float else 'int'}`, of which this "
            "sets only a part",
            help="convert it to `double` first" if is_float else "extend it to `int` first",
            # With no prototype, the definition may well take it as it is.
            provisional=shape.fixed == 0,
            topic="" if is_float else "mismatched-extension",
            group="unpromoted",
        )
