"""Ask clang how it declares some of the headers' functions on one target."""

from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from functools import cache

from attrlint.abi.declaration import declaration_of
from attrlint.abi.packing import ir_value, lowered_values
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Shape
from attrlint.model.declarations import CallbackSlot, Declaration, Lack, Probed, kind_of
from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Platform
from attrlint.model.lowering import LeftOut, LoweredFunction, LoweredTarget, LowerResult
from attrlint.model.options import Options
from attrlint.model.signatures import Signature
from attrlint.model.source_types import SourceType
from attrlint.source.compilers import unit_from
from attrlint.source.languages.c.clang import Clang
from attrlint.source.languages.c.functions import DUMP_FLAGS, parameter_names
from attrlint.source.languages.c.reading import read_headers
from attrlint.source.languages.c.spelling import in_c
from attrlint.support.errors import InputError, did_you_mean

_WHY_NOT: dict[Lack, str] = {
    "macro": "is a macro; name the function that it calls",
    "static": "is static, so there is no symbol to declare",
    "other": "is not a function with an address",
    "renamed": "is a variable",
}
_INCOMPLETE = "takes or returns an incomplete type; add the header that defines it"
_UNMATCHED = "is lowered in a way that attrlint cannot match with its parameters"
_NONE_OWN = (
    "the headers themselves declare no function that can be called; "
    "name the functions, or give the headers that they include"
)


def lower_headers(options: Options, triple: str, names: Sequence[str]) -> LowerResult:
    """Lower the named functions, or else all of the headers' own.

    An empty triple is clang's. Raises an `InputError` if the headers cannot be read.
    """
    platform = Platform(triple)
    probed = read_headers(options, platform, names, with_own=not names, with_callbacks=True)
    clang = Clang(options.headers, platform)
    empty = _empty_module(clang)
    target, headers = triple or empty.triple, ", ".join(options.headers.headers)
    lowerer = _Lowerer(probed, empty, target)
    known = cache(lambda: parameter_names(clang.run(DUMP_FLAGS).output))
    functions, errors, skipped = [], [], []
    for name in names or _own_functions(probed, known):
        found = lowerer.lower(name)
        if isinstance(found, LoweredFunction):
            functions.append(found)
        elif found is None:
            hint = did_you_mean(name, known())
            errors.append(InputError(f"no function `{name}` is declared{hint}", path=headers))
        elif names or found == _UNMATCHED:
            errors.append(InputError(f"`{name}` {found}", path=headers))
        else:
            skipped.append(LeftOut(name, target, found))
    if not (functions or errors):
        errors.append(InputError(_NONE_OWN, path=headers))
    compiler = next(iter(probed.compilers), "")
    made = LoweredTarget(
        target, empty.triple, empty.types.layout.text, empty.platform.abi, compiler
    )
    return LowerResult(functions, [made], errors, skipped, probed.files)


def _empty_module(clang: Clang) -> Unit:
    """The headers' module alone, which says what clang makes of the target and the flags."""
    clang.preprocess()
    done = clang.run(["-S", "-emit-llvm", "-fno-lto"])
    if not done.succeeded:
        raise clang.failure(done)
    return unit_from(done.output, ModuleId(""), "clang")


def _own_functions(probed: Probed, known: Callable[[], Container[str]]) -> list[str]:
    """The names of the headers' own functions in order, with the static ones.

    `known` gives every function's name.
    """
    own = [item for item in probed.declarations if item.name in probed.own]
    places = {item.name: item.place for item in own if kind_of(item) == "function"}
    files = {item.place.path for item in own}
    for name, absence in probed.absences.items():
        at = absence.place
        if absence.lack == "static" and at and at.path in files and name in known():
            places[name] = at
    ranks = {file: rank for rank, file in enumerate(probed.files)}
    return sorted(places, key=lambda name: (ranks.get(places[name].path, 0), places[name].offset))


class _Lowerer:
    def __init__(self, probed: Probed, empty: Unit, target: str) -> None:
        self._probed, self._empty, self._target = probed, empty, target
        self._signatures = probed.described.interface.definitions
        # Of two with one name, the first is what C code that includes the headers would call.
        self._functions = {
            item.name: item for item in probed.declarations[::-1] if item.symbol in self._signatures
        }
        self._callbacks: defaultdict[str, list[CallbackSlot]] = defaultdict(list)
        for slot in probed.callbacks:
            if slot.offset is None:
                self._callbacks[slot.symbol].append(slot)
        signatures = [*self._signatures.values(), *(slot.signature for slot in probed.callbacks)]
        self._shapes = _shapes_of(signatures, empty.triple)

    def lower(self, name: str) -> LoweredFunction | str | None:
        """The function; or why it has no declaration; or None if the headers lack the name."""
        declared = self._functions.get(name)
        if declared is None:
            return _WHY_NOT.get(self._probed.absence_of(name).lack)
        function, symbol = declared.type.bare, declared.symbol
        if any(of.bare.kind == "opaque" for of in (function.target, *function.params)):
            return _INCOMPLETE
        written = _in_c(declared, function)
        lowered = self._lowered(name, symbol, written, declared.place, self._signatures[symbol])
        if lowered is None:
            return _UNMATCHED
        callbacks = (
            self._lowered(slot.name, slot.name, slot.type, slot.place, slot.signature)
            for slot in self._callbacks[symbol]
        )
        return lowered._replace(callbacks=tuple(filter(None, callbacks)))

    def _lowered(
        self, name: str, symbol: str, written: str, place: Location, signature: Signature
    ) -> LoweredFunction | None:
        if signature.prototype is None:
            return None
        shape, target = self._shapes[signature], self._empty.target
        result, *parameters = lowered_values(signature.prototype, signature, shape, target)
        return LoweredFunction(
            name,
            symbol,
            self._target,
            written,
            place,
            declaration_of(symbol, signature),
            signature.convention,
            ir_value(signature.result),
            tuple(map(ir_value, signature.params)),
            signature.variadic,
            result,
            tuple(parameters),
        )


def _shapes_of(signatures: Sequence[Signature], triple: str) -> dict[Signature, Shape]:
    """The signatures' declarations, read back for the type of each scalar in an aggregate."""
    lines = [declaration_of(f"f{number}", signature) for number, signature in enumerate(signatures)]
    text = "\n".join([f'target triple = "{triple}"', *lines, ""])
    functions = unit_from(text, ModuleId(""), "clang").module.functions.values()
    return {
        signature: function.shape for signature, function in zip(signatures, functions, strict=True)
    }


def _in_c(declared: Declaration, function: SourceType) -> str:
    labels = function.labels or ("",) * len(function.params)
    params = list(map(in_c, function.params, labels))
    if params and function.is_variadic:
        params.append("...")
    listed = ", ".join(params) if params or function.is_variadic else "void"
    return in_c(function.target, f"{declared.name}({listed})")
