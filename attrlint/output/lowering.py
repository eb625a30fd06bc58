"""The result of `attrlint lower`, as styled text, JSON or a module of IR."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from click import style

from attrlint.model.lowering import (
    LoweredFunction,
    LoweredPiece,
    LoweredValue,
    LowerResult,
    Stretch,
)
from attrlint.output.check.json import error_object
from attrlint.output.documents import json_pieces
from attrlint.output.wording import counted, place, printable, some

VERSION = 1

_HEADINGS = ("value", "bytes", "in IR", "travels in")
_MOST_FIELDS = 3
_ADDRESSES = {
    "byval": "`byval`, which LLVM copies",
    "indirect": "the address of a copy",
    "sret": "the address to write it to",
}

Row = tuple[str, ...]


def render_text(result: LowerResult) -> Iterator[str]:
    """Each function once, with its targets below it."""
    by_name: defaultdict[str, list[LoweredFunction]] = defaultdict(list)
    for function in result.functions:
        by_name[function.name].append(function)
    for number, functions in enumerate(by_name.values()):
        yield "\n" if number else ""
        yield from (f"{line}\n" for line in _function_lines(functions))


def render_json(result: LowerResult) -> Iterator[str]:
    return json_pieces(
        {
            "version": VERSION,
            "targets": [target._asdict() for target in result.targets],
            "functions": map(_function_object, result.functions),
            "skipped": [left_out._asdict() for left_out in result.skipped],
            "errors": [error_object(error) for error in result.errors],
        }
    )


def render_llvm(result: LowerResult) -> Iterator[str]:
    """A module of declarations, for a result of one target. Two names in C may have one symbol."""
    for target in result.targets:
        yield f'target datalayout = "{target.data_layout}"\n'
        yield f'target triple = "{target.triple}"\n'
        for function in {lowered.symbol: lowered for lowered in result.functions}.values():
            yield f"\n; {printable(function.prototype)}\n{function.declaration}\n"
        if target.abi:
            yield "\n!llvm.module.flags = !{!0}\n"
            yield f'!0 = !{{i32 1, !"target-abi", !"{target.abi}"}}\n'


def skipped_lines(result: LowerResult) -> Iterator[str]:
    """Lines that name the functions left out, for the formats that have no place for them."""
    by_reason: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for name, _, reason in result.skipped:
        by_reason[reason][f"`{name}`"] = None
    for reason, names in by_reason.items():
        count = counted(len(names), "function")
        yield printable(f"Left out {count} ({some(list(names))}): each {reason}.")


def _function_lines(functions: Sequence[LoweredFunction]) -> Iterator[str]:
    """The lines of one function on each target, where its prototype may differ."""
    shown = None
    for function in functions:
        if function.prototype != shown:
            shown, at = function.prototype, function.location
            yield style(printable(shown), bold=True)
            yield f"  --> {printable(place(at.path, at.line))}"
        yield ""
        yield f"  {style(printable(function.target), fg='cyan', bold=True)}"
        yield from _declaration_lines(function)
        for callback in function.callbacks:
            yield printable(f"    for `{callback.name}`, define a function like:")
            yield from _declaration_lines(callback)


def _declaration_lines(function: LoweredFunction) -> Iterator[str]:
    yield f"    {printable(function.declaration)}"
    if rows := list(_rows(function)):
        yield from _columns([_HEADINGS, *rows])


def _rows(function: LoweredFunction) -> Iterator[Row]:
    used = set[int]()
    named = [(param.name or f"#{n}", param) for n, param in enumerate(function.parameters, 1)]
    for name, value in (*named, ("result", function.result)):
        if not value.pieces and value is not function.result:
            yield name, "", "nothing", ""
        for piece in value.pieces:
            used.add(piece.parameter)
            travels = ", ".join(_stretch(stretch, piece) for stretch in piece.travels) or "unknown"
            span = _span(piece.offset, piece.size)
            yield _fields(name, value, piece), span, _in_ir(value, piece), travels
    for position, padding in enumerate(function.ir_parameters, 1):
        if position not in used:
            yield "padding", "", f"{position}: {padding.type}, with any value", ""


def _fields(name: str, value: LoweredValue, piece: LoweredPiece) -> str:
    """What a piece holds, by name."""
    end = piece.offset + piece.size
    held = [
        field.path
        for field in value.fields
        if field.offset < end and piece.offset < field.offset + field.size
    ]
    if len(value.pieces) == 1:
        return name
    if len(held) > _MOST_FIELDS:
        return f"{name}{held[0]} to {held[-1]}"
    return name + ", ".join(held) if held else f"padding of {name}"


def _in_ir(value: LoweredValue, piece: LoweredPiece) -> str:
    position = str(piece.parameter or "result") + "".join(f"[{n}]" for n in piece.indices)
    return f"{position}: {_ADDRESSES.get(value.passing, piece.type)}"


def _stretch(stretch: Stretch, piece: LoweredPiece) -> str:
    name = f"stack+{stretch.at}" if stretch.register == "stack" else stretch.register
    if stretch.is_address:
        return f"{name}, as an address"
    return name if len(piece.travels) == 1 else f"{name} ({_span(stretch.offset, stretch.size)})"


def _span(offset: int, size: int) -> str:
    return f"{offset}-{offset + size - 1}" if size > 1 else str(offset) if size else ""


def _columns(rows: Iterable[Row]) -> Iterator[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield f"      {'   '.join(map(str.ljust, row, widths))}".rstrip()


def _function_object(function: LoweredFunction) -> dict[str, object]:
    record = function._asdict()
    at = record.pop("location")
    return record | {
        "ir_result": function.ir_result._asdict(),
        "ir_parameters": [param._asdict() for param in function.ir_parameters],
        "result": _value_object(function.result),
        "parameters": [_value_object(param) for param in function.parameters],
        "callbacks": [_function_object(callback) for callback in function.callbacks],
        "path": at.path,
        "line": at.line,
    }


def _value_object(value: LoweredValue) -> dict[str, object]:
    return value._asdict() | {
        "fields": [field._asdict() for field in value.fields],
        "pieces": [
            piece._asdict() | {"travels": [stretch._asdict() for stretch in piece.travels]}
            for piece in value.pieces
        ],
    }
