"""What marks an NVPTX kernel and its parameters, and where those lie in parameter space."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.ir.layout import round_up
from attrlint.ir.model import LOCAL_LINKAGES, Function, Param
from attrlint.ir.values import global_name, integer
from attrlint.support.errors import UsageError
from attrlint.targets.ptx import PtxTarget, parse_gpu_arch, parse_ptx_version

GRID_CONSTANT = '"nvvm.grid_constant"'

# list: `!"grid_constant", !{i32 1}` in `!nvvm.annotations`. number: the same without the list.
Spelling = Literal["attribute", "list", "number"]


class Marker(NamedTuple):
    """A request to make a parameter a grid constant. An annotation can name any position."""

    position: int
    spelling: Spelling

    def is_read_by(self, llvm: int) -> bool:
        if self.spelling == "attribute":
            return llvm >= 22
        return llvm >= 19 and (self.spelling == "list" or llvm < 22)


def is_nvptx_kernel(unit: Unit, function: Function) -> bool:
    has_convention = function.shape.convention == "ptx_kernel"
    written = annotations(unit).get((function.name, "kernel"))
    if not written:
        return has_convention
    value = integer(written[0])
    if unit.llvm_version < 20:
        return value == 1
    return has_convention or (value == 1 if unit.llvm_version == 20 else bool(value))


@once_per_unit
def nvptx_kernels(unit: Unit) -> list[Function]:
    """The kernels that the module defines."""
    functions = unit.module.functions.values()
    return [
        function
        for function in functions
        if function.is_definition and is_nvptx_kernel(unit, function)
    ]


def grid_markers(unit: Unit, function: Function) -> list[Marker]:
    params = function.shape.params if GRID_CONSTANT in function.shape.names else ()
    markers = [
        Marker(position, "attribute")
        for position, param in enumerate(params, 1)
        if GRID_CONSTANT in param.names
    ]
    for value in annotations(unit).get((function.name, "grid_constant"), ()):
        if (position := integer(value)) is not None:
            markers.append(Marker(position, "number"))
        else:
            listed = map(integer, unit.module.metadata.elements(value))
            markers += [Marker(position, "list") for position in listed if position is not None]
    return markers


def ptx_target(unit: Unit, function: Function) -> PtxTarget:
    """The user's options, or else the function's `target-cpu` and `target-features`."""
    attributes = unit.module.sites.attributes(function)
    enabled = [
        feature[1:]
        for feature in attributes.get("target-features", "").split(",")
        if "+" in feature
    ]
    named = [attributes.get("target-cpu", ""), *enabled]
    return PtxTarget(
        _version(parse_gpu_arch, unit.options.gpu_arch, named),
        _version(parse_ptx_version, unit.options.ptx, enabled),
    )


@once_per_unit
def annotations(unit: Unit) -> dict[tuple[str, str], list[str]]:
    """The values in `!nvvm.annotations`, by function and key."""
    found = defaultdict(list)
    for node in unit.module.metadata.named("nvvm.annotations"):
        if node and (name := global_name(node[0])):
            for key, value in zip(node[1::2], node[2::2], strict=False):
                found[name, key.strip('"')].append(value)
    return dict(found)


def _version(parse: Callable[[str], int], option: str | None, written: Iterable[str]) -> int | None:
    if option:
        try:
            return parse(option)
        except ValueError as error:
            raise UsageError(str(error)) from None
    versions = []
    for text in written:
        with suppress(ValueError):
            versions.append(parse(text))
    return max(versions, default=None)


_LOCAL_FUNCTION_ALIGN = 16
_MAX_NATURAL_ALIGN = 128


class ParameterSlot(NamedTuple):
    offset: int
    size: int
    align: int

    @property
    def end(self) -> int:
        return self.offset + self.size


def parameter_slots(unit: Unit, kernel: Function, as_written: bool = False) -> list[ParameterSlot]:
    """One for each parameter, with the alignment that LLVM gives it or that the IR asks for."""
    raises = unit.llvm_version >= 15 and not as_written
    floor = _LOCAL_FUNCTION_ALIGN if raises and is_private_to_module(unit, kernel) else 1
    slots: list[ParameterSlot] = []
    for param in kernel.shape.params:
        passed = (param.pointee if "byval" in param.names else None) or param.type
        natural = min(unit.types.align(passed), _MAX_NATURAL_ALIGN)
        align = (param.number("align") if "byval" in param.names else None) or natural
        if raises and _is_byte_array(unit, param):
            align = max(align, natural, floor)
        offset = round_up(slots[-1].end if slots else 0, align)
        slots.append(ParameterSlot(offset, unit.types.size(passed) or 0, align))
    return slots


def is_private_to_module(unit: Unit, function: Function) -> bool:
    """Whether LLVM believes that it sees every caller, and so may choose the alignment."""
    return (
        function.linkage in LOCAL_LINKAGES
        and function.name not in unit.module.symbols.address_taken
    )


def _is_byte_array(unit: Unit, param: Param) -> bool:
    """Whether PTX declares a parameter as `.align N .b8 name[size]`, and not by its type."""
    of = unit.types.resolve(param.type)
    return (
        "byval" in param.names
        or of.kind in ("struct", "array", "vector")
        or of.text in ("half", "bfloat")
        or unit.types.bits(of) >= 128
    )
