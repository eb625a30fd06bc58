"""Source types as Rust writes them."""

from attrlint.model.source_types import SourceType
from attrlint.source.shapes import returns_nothing
from attrlint.support.regexes import regex

_PATH = regex(r"(?:\w+::)+")
_RUST_KEYWORDS = (
    "as", "async", "await", "box", "dyn", "final", "fn", "gen", "impl", "in", "let", "loop",
    "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "trait",
    "try", "type", "unsafe", "use", "virtual", "where", "yield",
)  # fmt: skip


def in_rust(of: SourceType) -> str:
    """One of rustc's types."""
    if of.kind == "pointer":
        return f"{'' if of.target.kind == 'function' else of.name}{in_rust(of.target)}"
    if of.kind == "array":
        return f"[{in_rust(of.target)}; {of.count}]"
    if of.kind == "function":
        abi = "" if of.convention in ("", "Rust") else f'extern "{of.convention}" '
        result = "" if returns_nothing(of) else in_rust(of.target)
        return f"{abi}fn{signature([*map(in_rust, of.params)], of.is_variadic, result)}"
    if of.kind == "alias":
        return (
            f"{of.name}<{in_rust(of.target)}>" if of.is_wrapper else of.name or in_rust(of.target)
        )
    return _PATH.sub("", of.name) or "()"


def identifier(name: str) -> str:
    if name in ("self", "Self", "super", "crate"):
        return f"{name}_"
    return f"r#{name}" if name in _RUST_KEYWORDS else name


def signature(params: list[str], is_variadic: bool, result: str) -> str:
    listed = f"({', '.join([*params, '...'] if is_variadic else params)})"
    return f"{listed} -> {result}" if result else listed
