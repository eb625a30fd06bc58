"""What goes wrong when code that has one view of a variable gets another."""

from enum import Enum, auto
from typing import NamedTuple

from attrlint.model.differences import Harm
from attrlint.model.interfaces import Storage


class Fault(Enum):
    THREAD_LOCAL = auto()
    ADDRESS_SPACE = auto()
    TOO_LARGE = auto()
    OTHER_KIND = auto()
    NARROWER = auto()
    POINTER_OR_INTEGER = auto()


class VariableDifference(NamedTuple):
    fault: Fault
    declared: Storage
    defined: Storage
    harm: Harm


def compare_variables(declared: Storage, defined: Storage) -> VariableDifference | None:
    """The worst difference. `constant` is none in itself, since only a write is harmed."""
    verdict = _verdict(declared, defined)
    return verdict and VariableDifference(verdict[0], declared, defined, verdict[1])


def is_only_an_address(declared: Storage) -> bool:
    """C names a place whose type it does not know as `extern char x[]` or `extern char x`."""
    return declared.size is None or (declared.size == 1 and declared.kind != "float")


def _verdict(declared: Storage, defined: Storage) -> tuple[Fault, Harm] | None:
    if declared.is_thread_local != defined.is_thread_local:
        return Fault.THREAD_LOCAL, Harm.ERROR
    if declared.address_space != defined.address_space:
        return Fault.ADDRESS_SPACE, Harm.ERROR
    if declared.size is None or defined.size is None:
        return None
    if declared.size > defined.size:
        # Of an aggregate, only the part that exists may be used.
        if is_only_an_address(declared):
            return None
        return Fault.TOO_LARGE, Harm.ERROR if declared.kind else Harm.WARNING
    if not (declared.kind and defined.kind):
        return None
    if "float" in (declared.kind, defined.kind) and declared.type != defined.type:
        return Fault.OTHER_KIND, Harm.WARNING if is_only_an_address(declared) else Harm.ERROR
    if declared.size < defined.size:
        return Fault.NARROWER, Harm.WARNING
    return (Fault.POINTER_OR_INTEGER, Harm.NOTE) if declared.kind != defined.kind else None


_REASONS = {
    Fault.THREAD_LOCAL: "the two sides find it at different addresses, if they link at all",
    Fault.ADDRESS_SPACE: "the same address means different memory in the two spaces",
    Fault.TOO_LARGE: "an access to its last {excess} reaches whatever lies after it",
    Fault.OTHER_KIND: "the bits of one type are read as another",
    Fault.NARROWER: "only a part of it is read or written, and which part depends on byte order",
    Fault.POINTER_OR_INTEGER: "the same bits arrive, which is right for a handle",
}


def variable_sides(difference: VariableDifference) -> tuple[str, str]:
    """As it is declared, and as it is defined."""
    fault, declared, defined, _ = difference
    return _side(fault, declared), _side(fault, defined)


def variable_reason(difference: VariableDifference) -> str:
    excess = (difference.declared.size or 0) - (difference.defined.size or 0)
    return _REASONS[difference.fault].format(excess="byte" if excess == 1 else f"{excess} bytes")


def _side(fault: Fault, storage: Storage) -> str:
    if fault is Fault.THREAD_LOCAL:
        return "as `thread_local`" if storage.is_thread_local else "as shared by all threads"
    if fault is Fault.ADDRESS_SPACE:
        return f"in address space {storage.address_space}"
    if storage.kind:
        return f"as `{storage.type}`"
    return f"with {storage.size} byte{'' if storage.size == 1 else 's'}"
