"""Which compiler wrote a module."""

from attrlint.analysis.unit import Unit, once_per_unit


def is_made_only_by(unit: Unit, *compilers: str) -> bool:
    """Whether the module shows some compiler, and none but these.

    `llvm-link` keeps the names of all its inputs' compilers, and any may have made a call.
    """
    metadata = unit.module.metadata
    if not metadata.compilers:
        # clang sets this flag even when told to leave its name out.
        return "clang" in compilers and "wchar_size" in metadata.flags
    return all(any(name in shown for name in compilers) for shown in metadata.compilers)


@once_per_unit
def is_compiler_made(unit: Unit) -> bool:
    """Whether there is a source file to edit, rather than the IR."""
    module = unit.module
    is_named = bool(module.metadata.compilers)
    return is_named or module.debug.is_present or is_made_only_by(unit, "clang")
