"""Say how to pack a prototype's values into IR, and where each piece then travels."""

from collections.abc import Iterator, Sequence

from attrlint.abi.declaration import attributes_of, type_of
from attrlint.abi.routes import routes_of
from attrlint.ir.model import Shape, Type
from attrlint.model.lowering import IrValue, LoweredPiece, LoweredValue, Stretch
from attrlint.model.prototypes import Piece, Prototype, SourceValue
from attrlint.model.routes import Route
from attrlint.model.signatures import Signature, Value
from attrlint.targets import Target


def ir_value(value: Value) -> IrValue:
    return IrValue(type_of(value), tuple(attributes_of(value)))


def lowered_values(
    prototype: Prototype, signature: Signature, shape: Shape, target: Target | None
) -> list[LoweredValue]:
    """The result and then the parameters. `shape` is the signature's, without named types."""
    routes = routes_of(signature, target) if target else ()
    return [
        LoweredValue(
            value.name,
            value.type,
            value.size,
            value.align,
            value.passing,
            value.fields,
            tuple(_piece(value, piece, signature, shape, routes) for piece in value.pieces),
        )
        for value in (prototype.result, *prototype.params)
    ]


def _piece(
    value: SourceValue, piece: Piece, signature: Signature, shape: Shape, routes: Sequence[Route]
) -> LoweredPiece:
    of = shape.at(piece.position).type
    parts = (signature.result, *signature.params)[piece.position].parts
    # An aggregate with too many scalars to list is one piece.
    indices, of = ((), of) if parts[0].kind == "block" else list(_scalars(of, ()))[piece.part]
    own = [route for route in routes if (route.position, route.part) == piece[:2]]
    if value.passing == "indirect":
        travels = [Stretch(0, value.size, route.register, route.at, True) for route in own[:1]]
    else:
        travels = [_stretch(piece, route) for route in own if route.start < piece.size]
    return LoweredPiece(piece.position, indices, of.text, piece.offset, piece.size, (*travels,))


def _stretch(piece: Piece, route: Route) -> Stretch:
    size = min(route.size, piece.size - route.start)
    return Stretch(piece.offset + route.start, size, route.register, route.at, route.is_behind)


def _scalars(of: Type, indices: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Type]]:
    """In the order of a value's `parts`."""
    if of.kind not in ("struct", "array"):
        yield indices, of
        return
    members = of.members * of.number if of.kind == "array" else of.members
    for index, member in enumerate(members):
        yield from _scalars(member, (*indices, index))
