"""Which function each call reaches, and the signature with which it really calls it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Literal, NamedTuple

from attrlint.abi.signature import essentials, inherit
from attrlint.analysis.unit import Unit, once_per_unit
from attrlint.flow import Address, FunctionFlow, Source, sources
from attrlint.ir.model import REPLACEABLE_LINKAGES, Call, Function, Shape, records
from attrlint.ir.values import global_name
from attrlint.model.signatures import Signature
from attrlint.support.regexes import regex
from attrlint.targets.x86_vectors import vector_register_bits

# Trampolines that are meant to be called with the type of whatever they forward to.
_FORWARDERS = ("objc_msgSend", "_objc_msgForward", "objc_msg_lookup")
_NOT_CHECKED = ("llvm.", *_FORWARDERS)
_NO_FUNCTION = ("null", "undef", "poison", "zeroinitializer")
_MAY_HOLD_VECTOR = frozenset({"vector", "struct", "array", "named"})
# Julia's `ccall` goes through an alias of an address, which keeps the C name.
_CCALL = regex(r"jlplt_(.+)_[0-9]+_got(?:\.jit)?|(.+)\.found[0-9]*\.jit")

Route = Literal["direct", "alias", "pointer", "ccall"]


class Edge(NamedTuple):
    """Calls of one shape that reach one function."""

    symbol: str
    callee: Function
    route: Route
    written: Shape
    # `written`, with the attributes that LLVM borrows from the callee.
    effective: Shape
    # Whether the call is written as the callee is, hints and extra arguments aside.
    is_plain: bool
    offsets: list[int]

    def calls(self) -> Iterator[Call]:
        return (Call(self.symbol, self.written, offset) for offset in self.offsets)


@once_per_unit
def edges(unit: Unit) -> list[Edge]:
    """Every call whose callee is known, intrinsics aside."""
    module = unit.module
    found: list[tuple[object, ...]] = []
    for name, shape, offsets in module.calls.groups:
        if name is None or name.startswith(_NOT_CHECKED):
            continue
        if callee := module.functions.get(name):
            effective, is_plain = _relate(shape, callee.shape)
            if is_plain or not _is_thunk(unit, callee):
                found.append((name, callee, "direct", shape, effective, is_plain, offsets))
        elif callee := module.symbols.resolve(name):
            found.append((name, callee, "alias", shape, shape, False, offsets))
        elif edge := _ccall_edge(name, shape, offsets):
            found.append(edge)
    return records(Edge, found) + _indirect_edges(unit)


def forwards_anything(unit: Unit, function: Function) -> bool:
    return function.name.startswith(_FORWARDERS) or _is_thunk(unit, function)


@once_per_unit
def depends_on_features(unit: Unit) -> bool:
    """Whether any signature here means more than its text, given how its function is compiled."""
    varies = unit.target and unit.target.vector_features
    shapes = unit.module.shapes if varies else ()
    candidates = [shape for shape in shapes if not _MAY_HOLD_VECTOR.isdisjoint(shape.kinds)]
    return _is_sanitized(unit) or any(_has_wide_vector(unit, unit.signature(s)) for s in candidates)


def call_signatures(unit: Unit, edge: Edge) -> dict[Signature, list[int]]:
    """An edge's calls, split by how their callers are compiled where that matters."""
    signature = unit.signature(edge.effective)
    if not _depends_on_function(unit, signature):
        return {signature: edge.offsets}
    split = defaultdict(list)
    for offset in edge.offsets:
        caller = unit.module.symbols.function_at(offset)
        split[function_signature(unit, caller, signature) if caller else signature].append(offset)
    return split


def function_signature(unit: Unit, function: Function, of: Signature | None = None) -> Signature:
    """The function's signature, or that `of` a call in it, with how the function is compiled."""
    signature = of or unit.signature(function.shape)
    if not _depends_on_function(unit, signature):
        return signature
    if not function.is_definition:
        # A sanitised program is sanitised throughout; vector features stay unknown.
        return signature._replace(sanitized=_is_sanitized(unit))
    attributes = unit.module.sites.attributes(function)
    is_sanitized = "sanitize_memory" in attributes
    return signature._replace(
        vector_bits=vector_register_bits(attributes) if _has_wide_vector(unit, signature) else 0,
        sanitized=is_sanitized,
        unused=_unused_parameters(unit, function) if is_sanitized and of is None else (),
    )


def is_result_used(unit: Unit, call: Call) -> bool:
    flow = unit.flow.at(call.offset)
    return flow is not None and bool(flow.body.users(flow.body.at(call.offset).name))


@lru_cache(maxsize=1 << 16)
def _relate(call: Shape, callee: Shape) -> tuple[Shape, bool]:
    if call is callee:
        return call, True
    if not call.same_type(callee):
        return call, False
    of_call, of_callee = essentials(call), essentials(callee)
    if of_call.result == of_callee.result and of_call.params[: call.fixed] == of_callee.params:
        return call, call.convention == callee.convention
    return inherit(call, callee), False


@once_per_unit
def _is_sanitized(unit: Unit) -> bool:
    return unit.module.sites.any_function_has("sanitize_memory")


def _unused_parameters(unit: Unit, function: Function) -> tuple[int, ...]:
    """The positions of the unused parameters that lack `noundef`.

    The optimiser takes `noundef` from these, but not from the calls that it cannot see.
    """
    bare = [n for n, param in enumerate(function.shape.params, 1) if "noundef" not in param.names]
    if not bare:
        return ()
    body = unit.module.bodies.of(function)
    return tuple(n for n in bare if not body.users(body.parameters[n - 1]))


def _has_wide_vector(unit: Unit, signature: Signature) -> bool:
    return bool(unit.target and unit.target.vector_features and signature.widest_vector > 128)


def _depends_on_function(unit: Unit, signature: Signature) -> bool:
    return depends_on_features(unit) and (_is_sanitized(unit) or _has_wide_vector(unit, signature))


def _is_thunk(unit: Unit, function: Function) -> bool:
    """Whether the function is a variadic thunk.

    MSVC's member pointers go through one, which forwards whatever it is called with.
    """
    return function.shape.variadic and "thunk" in unit.module.sites.attributes(function)


def _has_ambiguous_result(call: Shape) -> bool:
    """Whether the result is a pointer to a function.

    LLVM 3.6 and older may write the callee's pointer type where the result is expected.
    """
    result = call.result.type
    return result.kind == "ptr" and any(member.kind == "function" for member in result.members)


def _indirect_edges(unit: Unit) -> list[Edge]:
    offsets = defaultdict(list)
    for call in unit.module.calls.indirect():
        if (flow := unit.flow.at(call.offset)) and not _has_ambiguous_result(call.shape):
            for name in _proved_callees(unit, flow, call):
                offsets[name, call.shape].append(call.offset)
    found = []
    for (name, shape), calls in offsets.items():
        if callee := unit.module.symbols.resolve(name):
            if not (name.startswith(_FORWARDERS) or _is_thunk(unit, callee)):
                found.append(Edge(name, callee, "pointer", shape, shape, False, calls))
        elif edge := _ccall_edge(name, shape, calls):
            found.append(edge)
    return found


def _ccall_edge(alias: str, shape: Shape, offsets: list[int]) -> Edge | None:
    """The edge for the calls through a `ccall` alias. Each such call is its own declaration."""
    ccall = _CCALL.fullmatch(alias)
    if ccall is None:
        return None
    callee = Function(ccall[1] or ccall[2], shape, offsets[0], "external", is_definition=False)
    return Edge(callee.name, callee, "ccall", shape, shape, True, offsets)


def possible_callees(unit: Unit, flow: FunctionFlow, call: Call) -> set[str | None]:
    """The globals that a call can reach, through constant tables too. None is anything else."""
    found: set[str | None] = set()
    for source in sources(flow, flow.body.at(call.offset).callee, call.offset):
        entries = _entries(unit, source)
        leaves = [source] if entries is None else [s for e in entries for s in sources(flow, e)]
        for leaf in leaves:
            is_moved = source.offset or source.stride or leaf.offset or leaf.stride
            if leaf.value not in _NO_FUNCTION:
                found.add(None if is_moved else leaf.symbol)
    return found


def _proved_callees(unit: Unit, flow: FunctionFlow, call: Call) -> Iterator[str]:
    names, body = possible_callees(unit, flow, call), flow.body
    for name in sorted(filter(None, names)):
        callee, pointer = unit.module.symbols.resolve(name), body.at(call.offset).callee
        # Code may keep functions of several types together and pick the call by a tag.
        is_certain = len(names) == 1 or (
            body.opcode(pointer) in ("select", "phi") and len(body.users(pointer)) == 1
        )
        if is_certain or (callee and call.shape.same_type(callee.shape)):
            yield name


def _entries(unit: Unit, source: Source) -> list[str] | None:
    """The constants that a load can find; None unless it reads a constant of this module."""
    read = source.access
    if source.kind != "load" or read is None or "volatile" in read.instruction.flags:
        return None
    name = global_name(read.address.base)
    table = _tables(unit)(name) if name else None
    if table is None:
        return None
    if not read.address.stride:
        return [table.get(read.address.offset, "null")]
    column = (entry for at, entry in table.items() if read.address.may_equal(Address("", at)))
    return list(dict.fromkeys(column))


@once_per_unit
def _tables(unit: Unit) -> Callable[[str], dict[int, str] | None]:
    return cache(partial(_read_table, unit))


def _read_table(unit: Unit, name: str) -> dict[int, str] | None:
    variable = unit.module.variables.get(name)
    if not (variable and variable.is_constant) or variable.linkage in REPLACEABLE_LINKAGES:
        return None
    if variable.is_externally_initialised:
        return None
    return unit.module.pointers_in(variable, unit.types)
