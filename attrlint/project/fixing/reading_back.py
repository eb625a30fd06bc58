"""The last guard of a fix: an edited file must hold the functions and calls that it held."""

from attrlint.ir.model import Shape
from attrlint.model.errors import InputError
from attrlint.model.options import TargetOptions
from attrlint.readers.discovery import Input
from attrlint.readers.modules import FoundModule
from attrlint.readers.registry import read_input
from attrlint.run.visit import unit_of


def reads_the_same(source: Input, before: bytes, after: bytes) -> bool:
    return _outline(source._replace(size=len(before), data=before)) == _outline(
        source._replace(size=len(after), data=after)
    )


def _outline(source: Input) -> list[object]:
    """A file's functions and calls, less the conventions and attributes that a fix may change."""
    outline: list[object] = []
    for found in read_input(source, TargetOptions()):
        if isinstance(found, FoundModule) and found.origin.is_in_place:
            try:
                module = unit_of(found, TargetOptions()).module
            except InputError:
                outline.append(found.origin)
                continue
            outline += (
                (function.name, function.linkage, function.is_definition, _types(function.shape))
                for function in module.functions.values()
            )
            outline += (
                (call.callee, module.calls.tail_marker(call), _types(call.shape))
                for call in module.calls.in_order
            )
    return outline


def _types(shape: Shape) -> tuple[object, ...]:
    return shape.variadic, shape.fixed, *(param.type.text for _, param in shape.positions())
