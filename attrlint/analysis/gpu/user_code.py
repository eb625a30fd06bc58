"""Tell the user's types and lines from those of the library whose template made a kernel."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from attrlint.analysis.unit import Unit
from attrlint.ir.metadata import Metadata, Node
from attrlint.ir.model import Function, Instruction, Type
from attrlint.model.findings import SourcePosition
from attrlint.model.names import demangle
from attrlint.support.regexes import regex

_LIBRARIES = frozenset({
    "std", "cuda", "cub", "thrust", "cooperative_groups", "cutlass", "cute", "hip", "hipcub",
    "rocprim", "Kokkos", "RAJA", "alpaka", "Eigen", "sycl", "hipsycl", "core",
})  # fmt: skip
_OUTERMOST = regex(r"(?:void )?(\w+)::")
# For debug info that has only lines, and so no namespaces.
_LIBRARY_FILE = regex(
    rf"(?:^|/)(?:include/(?:cccl|c\+\+|{'|'.join(sorted(_LIBRARIES - {'core'}))})|lib/clang)/"
)
_IR_NAME = regex(r'%"?(?:struct|class|union)\.(.*?)(?:\.base)?(?:\.[0-9]+)?"?')
_DEEPEST = 64


class Definition(NamedTuple):
    """A type or a function of the user's."""

    # Empty for the type of a lambda.
    name: str
    # Known only from debug info, like the folder that a relative path starts from.
    position: SourcePosition | None = None
    folder: str = ""


def is_in_library(function: Function) -> bool:
    return _names_library(demangle(function.name))


def users_line(unit: Unit, steps: Iterable[Instruction]) -> str:
    """The innermost `!dbg` that is not in a library, of an instruction and the calls around it."""
    metadata = unit.module.metadata
    for step in steps:
        reference = step.debug
        for _ in range(_DEEPEST):
            node = metadata[reference]
            if node.number("line") and not _is_librarys(metadata, node):
                return reference
            reference = node.text("inlinedAt")
    return ""


def function_around(unit: Unit, line: str) -> Definition | None:
    """The function of the source that a `!dbg` is in."""
    metadata = unit.module.metadata
    scopes = [metadata[line], *metadata.scopes_around(metadata[line])]
    for inner, scope in pairwise(scopes):
        if scope.kind == "DISubprogram":
            return Definition(scope.text("name"), *metadata.position(inner.text("scope")))
    return None


def users_type(unit: Unit, function: Function, position: int, offset: int) -> Definition | None:
    """The innermost type around a byte of a parameter that is not a library's."""
    metadata = unit.module.metadata
    around = list(_described_around(metadata, _described(unit, function, position), offset))
    for reference in reversed(around):
        if not _is_librarys(metadata, metadata[reference]):
            return Definition(metadata[reference].text("name"), *metadata.position(reference))
    param = function.shape.at(position)
    for of_type in reversed(list(_types_around(unit, param.pointee or param.type, offset))):
        if (match := _IR_NAME.fullmatch(of_type.text)) and not _names_library(match[1]):
            return Definition("" if match[1] == "anon" else match[1])
    return None


def _names_library(name: str) -> bool:
    outermost = _OUTERMOST.match(name)
    return outermost is not None and _is_library(outermost[1])


def _is_library(namespace: str) -> bool:
    return namespace in _LIBRARIES or namespace.startswith("__")


def _is_librarys(metadata: Metadata, node: Node) -> bool:
    names = [
        scope.text("name") for scope in metadata.scopes_around(node) if scope.kind == "DINamespace"
    ]
    if names:
        return _is_library(names[-1])
    files = (scope.text("file") for scope in (node, *metadata.scopes_around(node)))
    return bool(_LIBRARY_FILE.search(metadata[next(filter(None, files), "")].text("filename")))


def _described(unit: Unit, function: Function, position: int) -> str:
    """The debug info's type of a parameter, if the source has as many as the IR."""
    module = unit.module
    if module.debug.parameter_count(function) != len(function.shape.params):
        return ""
    subprogram = module.metadata[module.sites.attachments(function)["dbg"]]
    types = module.metadata[subprogram.text("type")].text("types")
    return module.metadata.references_in(types)[position]


def _described_around(metadata: Metadata, reference: str, offset: int) -> Iterator[str]:
    """The records that hold a byte of one, from the outside in."""
    bit = 8 * offset
    for _ in range(_DEEPEST):
        node = metadata[reference]
        tag = node.text("tag")
        if tag in ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type"):
            yield reference
            # An element of an array lies at any multiple of its size.
            bit %= node.number("size") or 1
            fields = [
                field
                for field in metadata.nodes_in(node.text("elements") or "!{}")
                if field.text("tag") in ("DW_TAG_member", "DW_TAG_inheritance")
                and not field.has_flag("DIFlagStaticMember")
                and 0 <= bit - field.number("offset") < _bits(metadata, field)
            ]
            node = max(fields, key=lambda field: _bits(metadata, field), default=Node("", {}))
            bit -= node.number("offset")
        elif tag in ("", "DW_TAG_pointer_type", "DW_TAG_reference_type"):
            return
        reference = node.text("baseType")


def _bits(metadata: Metadata, node: Node) -> int:
    """A type's size in bits.

    A base class and a typedef leave their size to the type that they name.
    """
    for _ in range(_DEEPEST):
        if node.number("size") or not node.kind:
            break
        node = metadata[node.text("baseType")]
    return node.number("size")


def _types_around(unit: Unit, of_type: Type, offset: int) -> Iterator[Type]:
    """The IR's structs and arrays that hold an offset, outermost first."""
    while (body := unit.types.resolve(of_type)).members and body.kind in ("struct", "array"):
        yield of_type
        if body.kind == "array":
            of_type = body.members[0]
            offset %= unit.types.size(of_type) or 1
            continue
        starts = unit.types.field_offsets(body)
        index = max(index for index, start in enumerate(starts) if start <= offset)
        of_type, offset = body.members[index], offset - starts[index]
