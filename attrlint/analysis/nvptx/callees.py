"""What can be told of a function whose body is elsewhere, and that is given a parameter."""

import re

from attrlint.analysis.nvptx.lowering import Lowering
from attrlint.analysis.unit import Unit
from attrlint.flow import Use
from attrlint.model.names import demangle
from attrlint.model.regexes import regex

_NOT_WRITTEN = frozenset({"readonly", "readnone", "byval"})
_TYPE_DECORATION = regex(r'^%"?(?:struct|class)\.|(?:\.[0-9]+)?"?$')


def takes_writable(unit: Unit, lowering: Lowering, use: Use) -> bool | None:
    """Whether a call's prototype lets it change the parameter; None if it does not say."""
    user, index = use.instruction, use.operand
    if user.call is None or user.call.is_intrinsic:
        return False
    callee = unit.module.symbols.resolve(user.call.callee)
    params = user.call.shape.params_with(callee.shape if callee else None)
    if not 0 <= index < len(params) or params[index].names & _NOT_WRITTEN:
        return False
    # IR has no `const`, but a mangled name does.
    prototype = demangle(callee.name) if callee else ""
    if index == 0 and prototype.endswith(") const"):
        return False
    pointee = lowering.function.shape.params[lowering.position - 1].pointee
    name = re.escape(_TYPE_DECORATION.sub("", pointee.text if pointee else ""))
    qualifiers = re.findall(rf"\b{name}(?:<[^()]*?>)?( const)?\s*[&*]", prototype)
    return not all(qualifiers) if qualifiers else None
