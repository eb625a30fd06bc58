"""Report a parameter that ends up in a thread's own memory, for NVPTX and AMDGPU alike."""

from attrlint.analysis.gpu.frames import Doubt, Resident
from attrlint.analysis.gpu.kernels import is_kernel
from attrlint.analysis.gpu.user_code import (
    Definition,
    function_around,
    is_in_library,
    users_line,
    users_type,
)
from attrlint.ir.model import Instruction
from attrlint.lints.context import Context, Help
from attrlint.model.findings import Location
from attrlint.model.names import quoted, shortened

_DOUBTS: dict[Doubt, str] = {
    "constant": "every offset is a constant, so the compiler can keep the fields in registers",
    "optimiser": "inlining or unrolling may remove the copy; check the optimised IR to be sure",
    "promoted": "the compiler often finds a better place for a copy like this one",
    "uncalled": "nothing in this module calls the function, so no kernel may pay for it",
}
_POINTER = "keep the object in device memory and pass a pointer to it"
_CAUSES = {
    "index": "{} is indexed at run time",
    "length": "a length that is known only at run time is copied to or from {}",
    "by value": "{} is passed on by value to a function that is not inlined",
    "stored": "the address of {} is stored",
    "looped": "{} is so long that a loop fills it",
    "constant": "the function keeps {} in a variable",
}


def in_bytes(size: int) -> str:
    return f"{size} byte{'' if size == 1 else 's'}"


def doubt_about(resident: Resident) -> str:
    return _DOUBTS.get(resident.doubt, "")


def callee_of(call: Instruction) -> str:
    if call.is_assembly:
        return "inline assembly"
    return quoted(call.call.callee) if call.call and call.call.callee else "an unknown function"


def report_copy(context: Context, resident: Resident, memory: str, otherwise: str = "") -> None:
    """For a copy that the IR makes. `otherwise` is the target's own cure for a call, if any."""
    function, size = resident.function, in_bytes(resident.copy.size)
    when = "in every thread" if is_kernel(context.unit, function) else "on every call"
    owner = _owner(context, resident)
    holder = _named(owner) if owner else "the copy"
    cause = _CAUSES.get(resident.cause, "the address of {} is passed to ").format(holder)
    if resident.cause == "call":
        cause += callee_of(resident.use.instruction)
    if user := _user_of(context, resident, owner):
        cause += f", in {_named(user)}"
    why = f"registers have no addresses, so the whole copy stays in {memory}"
    if resident.copies > 1:
        why += f"; {resident.copies} such copies are made, which may share their space"
    report_resident(
        context,
        resident,
        f"is copied to {memory} {when} ({size}), because {cause}",
        doubt_about(resident) or why,
        _cure(context, resident, owner, otherwise),
    )


def report_resident(
    context: Context, resident: Resident, predicate: str, why: str, help: str, *also: Location
) -> None:
    """At the use that keeps the copy, or the call that leads to it, with the user's source line."""
    unit, function, use = context.unit, resident.function, resident.use
    header = unit.locate(function, resident.position, "the parameter")
    at, inner = unit.locate_instruction(use.entry), []
    if use.scope.caller:
        inner.append(unit.locate_instruction(use.instruction, "used here"))
    source, folder = unit.module.metadata.position(_line(context, resident))
    if source is None:
        nearest = at if at.source else header
        source, folder = nearest.source, nearest.source_folder
    owner = _owner(context, resident)
    if (defined := _user_of(context, resident, owner) or owner) and defined.position:
        header = header._replace(
            source=defined.position,
            source_folder=defined.folder,
            message=f"the parameter; the source line defines {_named(Definition(defined.name))}",
        )
    made = resident.copy.pieces[0].copy
    if made and made.instruction != use.instruction:
        inner.append(unit.locate_instruction(made.instruction, "copied here"))
    context.report(
        f"{context.subject(function.name, resident.position)} {predicate}",
        at=at._replace(source=source, source_folder=folder),
        severity="note" if resident.doubt else "warning",
        symbol=function.name,
        parameter=resident.position,
        why=why,
        help=help,
        related=(header, *inner, *also),
    )


def _line(context: Context, resident: Resident) -> str:
    use = resident.use
    # A load is often left with the line that its `getelementptr` has lost.
    users = use.scope.flow.body.users(use.instruction.name) if resident.cause == "index" else []
    return users_line(context.unit, [use.instruction, *users, *(c for _, c in use.scope.calls())])


def _user_of(context: Context, resident: Resident, owner: Definition | None) -> Definition | None:
    """The function at fault, which stands in for a type that the debug info does not place."""
    if owner is None or owner.position:
        return None
    return function_around(context.unit, _line(context, resident))


def _owner(context: Context, resident: Resident) -> Definition | None:
    """The user's type at fault, where the function is a library's."""
    if not is_in_library(resident.function):
        return None
    offset = resident.copy.origin_of(resident.use.address.offset)
    return users_type(context.unit, resident.function, resident.position, offset)


def _named(owner: Definition) -> str:
    name = f"`{shortened(owner.name)}`" if owner.name else "the lambda"
    return f"{name} ({owner.position.path}:{owner.position.line})" if owner.position else name


def _cure(context: Context, resident: Resident, owner: Definition | None, otherwise: str) -> str:
    copy, function = resident.copy, resident.function
    if resident.cause == "constant":
        return "keep every offset into it a constant"
    if owner:
        name = _named(Definition(owner.name))
        pointer = f"keep the data in device memory, and give {name} a pointer to it"
        other = "inline the callee" if resident.cause == "call" else "index it only by constants"
        return f"the library copies {name} by value, so {pointer}; or {other}"
    if resident.cause == "call":
        return f"inline {callee_of(resident.use.instruction)}, or {otherwise or _POINTER}"
    if resident.cause == "by value":
        return f"inline {callee_of(resident.use.instruction)}, and give it a `const` reference"
    if resident.cause == "stored":
        return _POINTER
    if copy.uses["write"]:
        return "leave the parameter unchanged, and keep what changes in a variable of its own"
    if not is_kernel(context.unit, function):
        return "pass a pointer or a `const` reference to the object, and inline the function"
    if function.shape.at(resident.position).pointee is None:
        in_place = "pass the object `byval` on NVPTX or `byref` on AMDGPU, and index it in place"
        return context.advice(Help(in_place, _POINTER))
    cure = "read the parameter in place: give it to helpers and variables by `const` reference"
    is_walked = any(use.instruction.opcode == "icmp" for use in copy.uses["other"])
    return f"{cure}, and loop over an index rather than a pointer" if is_walked else cure
