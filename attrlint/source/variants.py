"""Match an enum that holds data with a tag and a union, variant by variant."""

from collections.abc import Iterator
from dataclasses import replace

from attrlint.model.source_types import Member, SourceType
from attrlint.source.layout import Matching, Misfit, match_members
from attrlint.source.names import letters
from attrlint.source.pieces import Piece, pieces_of

_SUFFIXES = ("", "body", "data", "value", "val")


def match_variants(enum: SourceType, expected: SourceType) -> Matching:
    """A payload is known by its variant's name. One with another name counts only by its size."""
    found = Matching([], [])
    if enum.tag and (tag := _integer_at(expected, enum.tag.offset)):
        own = enum.tag._replace(name="tag", place=enum.place)
        found.pairs.append((Piece(enum, own, own.name, own.offset, own.bits, own.type), tag))
        payloads = list(_union_members(expected, None))
        for variant in enum.variants:
            if payload := _payload_of(variant, [p for p in payloads if p.path != tag.path]):
                pairs, misfits = _match_payload(enum, variant, payload, tag.end)
                found.pairs.extend(pairs)
                found.misfits.extend(misfits)
    is_explained = found.misfits or any(a.bits != b.bits for a, b in found.pairs)
    if enum.bits != expected.bits and not is_explained:
        found.misfits.append(Misfit("size"))
    return found


def _integer_at(record: SourceType, offset: int, within: Piece | None = None) -> Piece | None:
    piece = next((piece for piece in pieces_of(record, within) if piece.start == offset), None)
    if piece and piece.type.bare.is_record:
        return _integer_at(piece.type.bare, offset, piece)
    return (
        piece if piece and piece.type.bare.kind == "int" and not piece.member.is_bit_field else None
    )


def _union_members(record: SourceType, within: Piece | None) -> Iterator[Piece]:
    """Of the outermost unions. An anonymous struct goes by its last field, as in cbindgen."""
    for piece in pieces_of(record, within):
        inner = piece.type.bare
        if record.kind != "union":
            if inner.kind == "union":
                yield from _union_members(inner, piece)
        elif piece.member.name:
            yield piece
        elif inner.members:
            yield piece._replace(member=piece.member._replace(name=inner.members[-1].name))


def _payload_of(variant: Member, payloads: list[Piece]) -> Piece | None:
    names = {letters(variant.name) + suffix for suffix in _SUFFIXES}
    exact = [piece for piece in payloads if letters(piece.member.name) in names]
    found = exact or [
        piece for piece in payloads if letters(piece.member.name).removeprefix("as") in names
    ]
    return found[0] if len(found) == 1 else None


def _match_payload(enum: SourceType, variant: Member, payload: Piece, tag_end: int) -> Matching:
    """Each side's fields become a struct, at their offsets in the whole."""
    inner, bits = payload.type.bare, max(enum.bits, payload.end)
    fields = tuple(
        field._replace(name=field.name.removeprefix("__"), place=variant.place)
        for field in variant.type.members
    )
    is_whole = len(fields) == 1 and fields[0].type.bare.is_record and payload.start >= tag_end
    parts = [payload] if inner.kind != "struct" or is_whole else pieces_of(inner, payload)
    members = tuple(
        part.member._replace(offset=part.start) for part in parts if part.start >= tag_end
    )
    own = replace(
        enum, kind="struct", name=f"{enum.name}.{variant.name}", members=fields, bits=bits
    )
    pairs, misfits = match_members(own, SourceType("struct", bits=bits, members=members))
    return Matching(pairs, [_within(variant, misfit) for misfit in misfits])


def _within(variant: Member, misfit: Misfit) -> Misfit:
    piece = misfit.declared
    return misfit._replace(declared=piece and piece._replace(path=f"{variant.name}.{piece.path}"))
