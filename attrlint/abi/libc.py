"""The C library's prototypes, from `rules/libc.toml`, as a C compiler would declare them."""

from functools import cache, lru_cache
from typing import NamedTuple

from attrlint.ir.layout import parse_layout
from attrlint.model.signatures import Scalar, Signature, Value
from attrlint.support.schema import RULES_DIR, load_table
from attrlint.targets import Target


class Prototype(NamedTuple):
    result: str
    params: tuple[str, ...]
    # ISO C reserves the name; a program may give a POSIX name to a function of its own.
    is_reserved: bool

    def spelled(self, name: str) -> str:
        return f"{self.result} {name}({', '.join(self.params) or 'void'})"


class _Table(NamedTuple):
    synthesised: str
    dereference_first: str
    dereference_second: str
    write_first: str
    # The names that have each prototype.
    iso: dict[str, str]
    posix: dict[str, str]


@cache
def _table() -> _Table:
    return load_table(_Table, RULES_DIR / "libc.toml")


@cache
def prototypes() -> dict[str, Prototype]:
    found: dict[str, Prototype] = {}
    for section, is_reserved in ((_table().iso, True), (_table().posix, False)):
        for written, names in section.items():
            result, _, params = written.removesuffix(")").partition("(")
            listed = tuple(params.split(", ")) if params else ()
            found |= dict.fromkeys(names.split(), Prototype(result, listed, is_reserved))
    return found


@cache
def synthesised_names() -> frozenset[str]:
    """The functions that LLVM's optimiser writes calls to."""
    return frozenset(_table().synthesised.split())


def dereferenced_positions(name: str) -> list[int]:
    """The parameters through which a function always reads or writes."""
    lists = (_table().dereference_first, _table().dereference_second)
    return [position for position, names in enumerate(lists, 1) if name in names.split()]


def writes_first(name: str) -> bool:
    return name in _table().write_first.split()


@lru_cache(maxsize=1 << 10)
def lower_prototype(prototype: Prototype, target: Target, register_words: int = 0) -> Signature:
    """`register_words` is i386's `-mregparm`."""
    variadic = prototype.params[-1:] == ("...",)
    params = []
    for c_type in prototype.params[: -1 if variadic else None]:
        value = _value(c_type, target, target.c_arguments)
        if register_words > 0 and not variadic and value.parts[0].kind != "float":
            register_words -= (value.size or 0) // target.word
            if register_words >= 0:
                value = value._replace(attrs=value.attrs | {"inreg"})
        params.append(value)
    result = _value(prototype.result, target, target.c_results)
    return Signature("ccc", result, tuple(params), len(params), variadic)


def _value(c_type: str, target: Target, extended: tuple[int, ...]) -> Value:
    pointer_bits = parse_layout(target.layout).pointer_bits()
    attrs = {"noundef"}
    if c_type == "void":
        return Value("void")
    if c_type == "void *":
        text, scalar = "ptr", Scalar("ptr", pointer_bits)
    elif c_type in ("float", "double"):
        bits = 32 if c_type == "float" else target.double_bits
        text, scalar = "float" if bits == 32 else "double", Scalar("float", bits)
    else:
        bits = {
            "short": 16, "int": target.int_bits, "int32_t": 32, "long": target.long_bits,
            "long long": 64, "size_t": pointer_bits, "ssize_t": pointer_bits,
        }[c_type.removeprefix("unsigned ")]  # fmt: skip
        text, scalar = f"i{bits}", Scalar("int", bits)
        if bits in extended:
            is_unsigned = c_type.startswith(("unsigned", "size_t"))
            unsigned = target.unsigned_int if bits == 32 else "zeroext"
            attrs.add(unsigned if is_unsigned else "signext")
    return Value(text, (scalar,), "", scalar.bits // 8, frozenset(attrs))
