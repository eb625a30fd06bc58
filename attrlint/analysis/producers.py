"""What is special about the compiler that wrote a module: one row for each habit."""

from enum import Enum, auto
from typing import NamedTuple

from attrlint.analysis.unit import Unit, once_per_unit


class Quirk(Enum):
    """A habit of some compilers, which changes what their IR is evidence of."""

    CHECKS_POINTER_TYPES = auto()
    DECLARES_BY_FIRST_CALL = auto()
    DECLARES_PLACEHOLDERS = auto()
    DECLARES_WITHOUT_ATTRIBUTES = auto()
    DESCRIBES_C_TYPES = auto()
    LAUNCHES_BY_ARGUMENT = auto()
    LEAVES_RUNTIME_UNEXTENDED = auto()
    LOWERS_THE_C_ABI = auto()
    MARKS_NOUNDEF_TO_OPTIMISE = auto()
    MARKS_TYPES_TO_OPTIMISE = auto()
    MARKS_NUMBERS_NOUNDEF = auto()
    PASSES_BY_REFERENCE = auto()
    PASSES_UNDEF_FOR_THIS = auto()
    PROMOTES_VARIADICS = auto()
    RELIES_ON_INHERITANCE = auto()
    SHARES_BYVAL_ON_VE = auto()


class _Row(NamedTuple):
    """Who has a quirk. `llvm-link` keeps the names of all its inputs' compilers, and any may have
    made a call, so a row says whether the module must show these compilers `alone`.
    """

    compilers: tuple[str, ...]
    alone: bool = False


_QUIRKS = {
    # What they say of a pointer comes from its type, or is proved from the body.
    Quirk.CHECKS_POINTER_TYPES: _Row(("clang", "rustc"), alone=True),
    # Fortran without an interface declares a procedure by its first call.
    Quirk.DECLARES_BY_FIRST_CALL: _Row(("flang",)),
    # A prototype with incomplete types becomes `void f()`.
    Quirk.DECLARES_PLACEHOLDERS: _Row(("clang",)),
    # A function of its own, such as `__muldc3`, is declared without the attributes of its calls.
    Quirk.DECLARES_WITHOUT_ATTRIBUTES: _Row(("clang",), alone=True),
    # Its debug info is plain DWARF, and has the types that it lowered.
    Quirk.DESCRIBES_C_TYPES: _Row(("clang",), alone=True),
    # A CUDA launch hands the driver each argument separately, so their offsets do not matter.
    Quirk.LAUNCHES_BY_ARGUMENT: _Row(("clang",)),
    # The calls of the Fortran runtime carry no `signext`, and the user cannot add it.
    Quirk.LEAVES_RUNTIME_UNEXTENDED: _Row(("flang",), alone=True),
    # A bare integer is a small struct or a private convention.
    Quirk.LOWERS_THE_C_ABI: _Row(("clang", "rustc")),
    # These two leave out what only the optimiser reads, unless it is to run.
    Quirk.MARKS_NOUNDEF_TO_OPTIMISE: _Row(("rustc",)),
    Quirk.MARKS_TYPES_TO_OPTIMISE: _Row(("clang",)),
    # A number that a definition takes without `noundef` is a piece of a struct.
    Quirk.MARKS_NUMBERS_NOUNDEF: _Row(("clang",), alone=True),
    # An argument goes by address unless the interface says `value`.
    Quirk.PASSES_BY_REFERENCE: _Row(("flang",), alone=True),
    # clang 14 does so for a lambda that became a function pointer.
    Quirk.PASSES_UNDEF_FOR_THIS: _Row(("clang",), alone=True),
    # What is left narrow in a variadic call is a small struct.
    Quirk.PROMOTES_VARIADICS: _Row(("clang",)),
    # A call leaves out attributes that the back end takes from the callee's declaration.
    Quirk.RELIES_ON_INHERITANCE: _Row(("clang", "flang"), alone=True),
    # Every struct is passed so on VE, and the user cannot change that.
    Quirk.SHARES_BYVAL_ON_VE: _Row(("clang",)),
}


def has_quirk(unit: Unit, quirk: Quirk) -> bool:
    row = _QUIRKS[quirk]
    shown = [any(known in name for known in row.compilers) for name in _compilers(unit)]
    return any(shown) and (all(shown) or not row.alone)


@once_per_unit
def is_compiler_made(unit: Unit) -> bool:
    """Whether there is a source file to edit, rather than the IR."""
    return bool(_compilers(unit)) or unit.module.debug.is_present


def _compilers(unit: Unit) -> list[str]:
    metadata = unit.module.metadata
    if not metadata.compilers and "wchar_size" in metadata.flags:
        # clang sets this flag even when told to leave its name out.
        return ["clang"]
    return metadata.compilers
