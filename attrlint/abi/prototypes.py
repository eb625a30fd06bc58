"""Match a source function's parameters with those of the IR signature that it was lowered to.

A compiler may split a value, drop it, pass its address, or put padding before it, and IR does not
say which it did. So each way is tried that fits the types, and the likeliest whole reading wins.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from attrlint.ir.layout import DataLayout, round_up
from attrlint.model.prototypes import Field, Passing, Piece, Prototype, SourceValue
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.model.source_types import SourceType

_MOST_FIELDS = 256
_LONGEST_LISTED_ARRAY = 32
# x86-64 passes nothing for a first eightbyte that is all padding.
_EIGHTBYTE = 8
# More pieces than this either hold a field each, or leave no padding out.
_MOST_PIECES_WITH_GAPS = 8


class _Reading(NamedTuple):
    """One way in which a value may have been lowered."""

    passing: Passing
    pieces: tuple[Piece, ...]
    # How many IR parameters it uses up.
    length: int
    # How many things about it are unlike what compilers do.
    doubts: int = 0


class _Part(NamedTuple):
    position: int
    number: int
    scalar: Scalar

    @property
    def size(self) -> int:
        return round_up(self.scalar.bits, 8) // 8


def prototype_of(
    function: SourceType,
    signature: Signature,
    layout: DataLayout,
    spell: Callable[[SourceType], str] = lambda of: of.name,
) -> Prototype | None:
    """None if the signature cannot be a lowering of the function. `spell` writes a type."""
    function = function.bare
    labels = function.labels or ("",) * len(function.params)
    params = [
        _unlowered(label, of, spell) for label, of in zip(labels, function.params, strict=True)
    ]
    result = _lowered_result(_unlowered("", function.target, spell), signature, layout)
    values = [
        (position, value)
        for position, value in enumerate(signature.params[: signature.fixed], 1)
        if "sret" not in value.attrs
    ]
    readings = _likeliest(params, values, layout)
    if result is None or readings is None:
        return None
    return Prototype(result, tuple(map(_lowered, params, readings)))


def fields_of(of: SourceType) -> tuple[Field, ...]:
    """In the order of their offsets."""
    fields = list(islice(_fields(of, "", 0), _MOST_FIELDS + 1))
    if len(fields) > _MOST_FIELDS:
        return (Field("", 0, of.bits // 8, "block"),)
    return tuple(sorted(fields, key=lambda field: field.offset))


def _fields(of: SourceType, path: str, offset: int) -> Iterator[Field]:
    bare, size = of.bare, of.bits // 8
    if not size:
        return
    if bare.is_record:
        for member in bare.members:
            name = f"{path}.{member.name}" if member.name else path
            first, end = member.offset // 8, round_up(member.offset + member.bits, 8) // 8
            if not member.is_bit_field:
                yield from _fields(member.type, name, offset + first)
            elif member.name and member.bits:
                yield Field(name, offset + first, end - first, "bits")
    elif bare.kind == "array" and bare.count <= _LONGEST_LISTED_ARRAY:
        for index in range(bare.count):
            start = offset + index * bare.target.bits // 8
            yield from _fields(bare.target, f"{path}[{index}]", start)
    elif bare.kind == "pointer":
        yield Field(path, offset, size, "ptr")
    elif bare.kind == "int" or bare.kind == "float":
        yield Field(path, offset, size, bare.kind)
    else:
        yield Field(path, offset, size, "block")


def _unlowered(name: str, of: SourceType, spell: Callable[[SourceType], str]) -> SourceValue:
    is_aggregate = of.bare.is_record or of.bare.kind == "array"
    size, align = of.bits // 8, max(of.align // 8, 1)
    return SourceValue(name, spell(of), size, align, is_aggregate, fields_of(of), "ignored", ())


def _lowered(source: SourceValue, reading: _Reading) -> SourceValue:
    return source._replace(passing=reading.passing, pieces=reading.pieces)


def _lowered_result(
    source: SourceValue, signature: Signature, layout: DataLayout
) -> SourceValue | None:
    for position, value in enumerate(signature.params, 1):
        if "sret" in value.attrs:
            return _lowered(source, _by_address("sret", source, position))
    if not signature.result.parts:
        return None if source.fields else source
    pieces = _pieces(source, [(0, signature.result)], layout)
    return None if pieces is None else source._replace(passing="direct", pieces=pieces)


def _likeliest(
    params: Sequence[SourceValue], values: Sequence[tuple[int, Value]], layout: DataLayout
) -> list[_Reading] | None:
    """The readings with the fewest doubts that use up every IR parameter."""
    marks_defined = any("noundef" in value.attrs for _, value in values)
    # For each number of IR parameters used up so far, the best way to get there.
    reached: dict[int, tuple[int, list[_Reading]]] = {0: (0, [])}
    for source in params:
        further: dict[int, tuple[int, list[_Reading]]] = {}
        for used, (doubts, readings) in sorted(reached.items()):
            for reading in _padded_readings(source, values[used:], layout, marks_defined):
                end, total = used + reading.length, doubts + reading.doubts
                if end not in further or total < further[end][0]:
                    further[end] = total, [*readings, reading]
        reached = further
    return reached[len(values)][1] if len(values) in reached else None


def _padded_readings(
    source: SourceValue, rest: Sequence[tuple[int, Value]], layout: DataLayout, marks_defined: bool
) -> Iterator[_Reading]:
    """MIPS skips a register, and x86's `fastcall` uses one up, with a bare integer."""
    yield from _readings(source, rest, layout, marks_defined)
    first = rest[0][1] if rest else None
    if first and first.lone and first.lone.kind == "int" and first.attrs <= {"inreg"}:
        for reading in _readings(source, rest[1:], layout, marks_defined):
            yield reading._replace(length=reading.length + 1, doubts=reading.doubts + 1)


def _readings(
    source: SourceValue, rest: Sequence[tuple[int, Value]], layout: DataLayout, marks_defined: bool
) -> Iterator[_Reading]:
    """clang marks scalars and addresses `noundef`, but never the pieces of a record."""
    if not source.fields:
        yield _Reading("ignored", (), 0)
    if not rest:
        return
    position, first = rest[0]
    if first.memory:
        if first.pointee and first.pointee.size == source.size:
            yield _by_address("indirect" if first.memory == "byref" else "byval", source, position)
        return
    if first.lone and first.lone.kind == "ptr" and _may_go_by_address(source, first.lone):
        is_unmarked = marks_defined and "noundef" not in first.attrs
        yield _by_address("indirect", source, position)._replace(doubts=int(is_unmarked))
    is_record = any(field.path.startswith(".") for field in source.fields)
    for values in _runs(source, rest):
        pieces = _pieces(source, values, layout)
        if pieces is not None:
            marked = sum("noundef" in value.attrs for _, value in values)
            yield _Reading("direct", pieces, len(values), marked if is_record else 0)


def _runs(
    source: SourceValue, rest: Sequence[tuple[int, Value]]
) -> Iterator[Sequence[tuple[int, Value]]]:
    """The runs of IR parameters that are about as large as a value. MIPS makes thousands of one."""
    filled = max((field.offset + field.size for field in source.fields), default=0)
    size = 0
    for count, (_, value) in enumerate(rest, 1):
        is_alike = ("inreg" in value.attrs) == ("inreg" in rest[0][1].attrs)
        if value.memory or not is_alike or size > source.size:
            return
        size += value.size or 0
        if size >= filled or count <= max(len(source.fields), _MOST_PIECES_WITH_GAPS):
            yield rest[:count]


def _by_address(passing: Passing, source: SourceValue, position: int) -> _Reading:
    return _Reading(passing, (Piece(position, 0, 0, source.size),), 1)


def _may_go_by_address(source: SourceValue, pointer: Scalar) -> bool:
    """No target passes the address of what is itself one pointer, or one small scalar."""
    if 8 * source.size > pointer.bits:
        return True
    return source.is_aggregate and not any(field.kind == "ptr" for field in source.fields)


def _pieces(
    source: SourceValue, values: Sequence[tuple[int, Value]], layout: DataLayout
) -> tuple[Piece, ...] | None:
    """What some IR values hold, if together they can be the whole of a source value."""
    parts = [
        _Part(position, number, scalar)
        for position, value in values
        for number, scalar in enumerate(value.parts)
    ]
    offsets = _offsets_in_a_struct(parts, layout)
    if all("inreg" in value.attrs for _, value in values) and _ends_in_filler(source, parts):
        del parts[-1], offsets[-1]
    if _is_field_by_field(source, parts):
        pairs = zip(parts, source.fields, strict=True)
        return _cut(source, parts, [_start(part, field, layout) for part, field in pairs])
    starts = [0]
    if source.fields and source.fields[0].offset >= _EIGHTBYTE:
        starts.append(_EIGHTBYTE)
    for start in starts:
        pieces = _cut(source, parts, [start + offset for offset in offsets])
        if _is_an_image(source, parts, pieces):
            return pieces
    return None


def _ends_in_filler(source: SourceValue, parts: Sequence[_Part]) -> bool:
    """SPARC fills up the word in which a struct ends with a `float`."""
    last_two = [part.scalar for part in parts[-2:]]
    return last_two == [Scalar("float", 32), Scalar("int", 32)] and (
        sum(part.size for part in parts[:-1]) == source.size and source.size % 8 == 4
    )


def _is_field_by_field(source: SourceValue, parts: Sequence[_Part]) -> bool:
    """RISC-V and others pass each scalar apart, wherever in the struct it lies."""
    fields = source.fields
    if len(parts) != len(fields):
        return False
    are_apart = all(one.offset + one.size <= other.offset for one, other in pairwise(fields))
    is_lone_bit_field = len(fields) == 1 and fields[0].kind == "bits"
    return are_apart and not is_lone_bit_field and all(map(_holds, parts, fields))


def _holds(part: _Part, field: Field) -> bool:
    kind = part.scalar.kind
    if field.kind == "bits":
        return kind == "int" and part.size >= field.size
    # x87's 80 bits are padded in memory, as is a `_BitInt`.
    is_padded = field.size // 2 < part.size < field.size and part.size not in (4, 8)
    return kind == field.kind and (part.size == field.size or is_padded)


def _start(part: _Part, field: Field, layout: DataLayout) -> int:
    """A `_BitInt` has its bits at the low end of a wider integer."""
    is_at_end = layout.is_big_endian and field.kind == "int"
    return field.offset + field.size - part.size if is_at_end else field.offset


def _offsets_in_a_struct(parts: Sequence[_Part], layout: DataLayout) -> list[int]:
    aligns = {"float": layout.float_align, "vector": layout.vector_align}
    offsets, end = [], 0
    for part in parts:
        align = aligns.get(part.scalar.kind, layout.int_align)(part.scalar.bits)
        offsets.append(round_up(end, align))
        end = offsets[-1] + round_up(part.size, align)
    return offsets


def _cut(source: SourceValue, parts: Sequence[_Part], offsets: Sequence[int]) -> tuple[Piece, ...]:
    """A piece ends where the next begins, or the value ends."""
    limits = [*offsets[1:], source.size]
    return tuple(
        Piece(part.position, part.number, offset, min(part.size, limit - offset))
        for part, offset, limit in zip(parts, offsets, limits, strict=False)
    )


def _is_an_image(source: SourceValue, parts: Sequence[_Part], pieces: Sequence[Piece]) -> bool:
    """Whether the pieces can be the value's bytes as they lie in memory."""
    if not pieces or any(piece.size <= 0 for piece in pieces):
        return not (pieces or source.fields)
    if not source.is_aggregate and sum(part.size for part in parts) != source.size:
        return False
    held = set[int]()
    pointers = {field.offset for field in source.fields if field.kind == "ptr"}
    for part, piece in zip(parts, pieces, strict=True):
        if part.scalar.kind == "ptr" and piece.offset not in pointers:
            return False
        is_x87 = part.scalar == Scalar("float", 80)
        held.update(range(piece.offset, piece.offset + (16 if is_x87 else piece.size)))
    return all(held.issuperset(range(f.offset, f.offset + f.size)) for f in source.fields)
