"""Source types as Rust writes them."""

from collections.abc import Mapping, Sequence

from attrlint.model.source_types import SourceType
from attrlint.source.shapes import returns_nothing
from attrlint.support.regexes import regex

_PATH = regex(r"(?:\w+::)+")
_RUST_KEYWORDS = (
    "as", "async", "await", "box", "dyn", "final", "fn", "gen", "impl", "in", "let", "loop",
    "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "trait",
    "try", "type", "unsafe", "use", "virtual", "where", "yield",
)  # fmt: skip
_RUST_NAMES = {
    "size_t": "usize", "uintptr_t": "usize", "ssize_t": "isize", "intptr_t": "isize",
    "ptrdiff_t": "isize", "_Bool": "bool", "bool": "bool", "float": "f32", "double": "f64",
    "char": "c_char", "signed char": "c_schar", "unsigned char": "c_uchar", "short": "c_short",
    "unsigned short": "c_ushort", "int": "c_int", "unsigned int": "c_uint", "long": "c_long",
    "unsigned long": "c_ulong", "long long": "c_longlong", "unsigned long long": "c_ulonglong",
    **{f"{u}int{n}_t": f"{u or 'i'}{n}" for u in ("", "u") for n in (8, 16, 32, 64)},
}  # fmt: skip


class UntranslatableError(Exception):
    """Rust has no such type, or the binding has yet to give it a name."""


def in_rust(of: SourceType) -> str:
    """One of rustc's types."""
    if of.kind == "pointer":
        return f"{'' if of.target.kind == 'function' else of.name}{in_rust(of.target)}"
    if of.kind == "array":
        return f"[{in_rust(of.target)}; {of.count}]"
    if of.kind == "function":
        abi = f'extern "{of.convention}" ' * (of.convention not in ("", "Rust"))
        result = "" if returns_nothing(of) else in_rust(of.target)
        return f"{abi}fn{_signature([*map(in_rust, of.params)], of.is_variadic, result)}"
    if of.kind == "alias":
        return (
            f"{of.name}<{in_rust(of.target)}>" if of.is_wrapper else of.name or in_rust(of.target)
        )
    return _PATH.sub("", of.name) or "()"


def as_binding(of: SourceType, names: Mapping[SourceType, str]) -> str:
    """How Rust should declare a C type. `names` has the binding's names for C's records."""
    bare = of.bare
    for each in (*of.aliases, bare):
        if each.name in _RUST_NAMES and bare.is_scalar:
            return _RUST_NAMES[each.name]
    if bare.kind == "pointer" and bare.target.bare.kind == "function":
        abi = bare.target.bare.convention or "C"
        return f'Option<unsafe extern "{abi}" fn{signature_as_binding(bare.target.bare, names)}>'
    if bare.kind == "pointer":
        return f"*{'const' if bare.target.is_const else 'mut'} {as_binding(bare.target, names)}"
    if bare.kind == "array":
        return f"[{as_binding(bare.target, names)}; {bare.count}]"
    if bare.kind == "void":
        return "c_void"
    if bare in names:
        return names[bare]
    if bare.kind == "int":
        return f"{'u' if bare.is_signed is False else 'i'}{bare.bits}"
    name = next((each.name for each in (*of.aliases, bare) if each.name), "")
    if not name or bare.kind in ("float", "function"):
        raise UntranslatableError
    return name


def signature_as_binding(
    function: SourceType, names: Mapping[SourceType, str], labels: Sequence[str] = ()
) -> str:
    params = [as_binding(each, names) for each in function.params]
    if labels:
        params = [f"{label or '_'}: {each}" for label, each in zip(labels, params, strict=True)]
    result = "" if returns_nothing(function) else as_binding(function.target, names)
    return _signature(params, function.is_variadic and bool(params), result)


def identifier(name: str) -> str:
    return f"r#{name}" if name in _RUST_KEYWORDS else name


def _signature(params: list[str], is_variadic: bool, result: str) -> str:
    return f"({', '.join([*params, *['...'] * is_variadic])}){f' -> {result}' if result else ''}"
