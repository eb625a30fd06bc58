"""A C type in the words of one module of a crate."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from attrlint.model.crates import CrateText, Path
from attrlint.model.source_types import SourceType
from attrlint.source.language import Use
from attrlint.source.languages.rust.idioms import is_va_list
from attrlint.source.languages.rust.paths import Paths
from attrlint.source.languages.rust.spelling import identifier, signature
from attrlint.source.shapes import is_nothing

MOST_FIELDS, _MOST_NEW_TYPES = 8, 3

_PRIMITIVES = {
    "size_t": "usize", "uintptr_t": "usize", "ssize_t": "isize", "intptr_t": "isize",
    "ptrdiff_t": "isize", "_Bool": "bool", "bool": "bool", "float": "f32", "double": "f64",
    "char16_t": "u16", "char32_t": "u32", "intmax_t": "i64", "uintmax_t": "u64",
    **{f"{u}int{n}_t": f"{u or 'i'}{n}" for u in ("", "u") for n in (8, 16, 32, 64)},
}  # fmt: skip
_C_TYPES = {
    "char": "c_char", "signed char": "c_schar", "unsigned char": "c_uchar", "short": "c_short",
    "unsigned short": "c_ushort", "int": "c_int", "unsigned int": "c_uint", "long": "c_long",
    "unsigned long": "c_ulong", "long long": "c_longlong", "unsigned long long": "c_ulonglong",
}  # fmt: skip
# The C library's integers that differ between targets. The libc crate has each.
_SYSTEM_TYPES = frozenset((
    "wchar_t", "off_t", "off64_t", "time_t", "clock_t", "mode_t", "dev_t", "ino_t", "nlink_t",
    "pid_t", "uid_t", "gid_t", "socklen_t", "suseconds_t", "blksize_t", "blkcnt_t", "pthread_t",
))  # fmt: skip


class UntranslatableError(Exception):
    """Rust has no such type, or it is too large to write out."""


class Vocabulary(NamedTuple):
    """What a crate has for the headers' types."""

    text: CrateText
    # The crate's type for a record or enum of C's.
    counterparts: Mapping[SourceType, SourceType]
    # Whether a Rust type is right for a C one, but for faults inside a record.
    agrees: Callable[[SourceType, SourceType, Use], bool]
    # The same, but also for faults that are reported at an alias.
    may_stay: Callable[[SourceType, SourceType, Use], bool]


class Translation:
    """Whatever the crate has right stays as it is written."""

    def __init__(self, vocabulary: Vocabulary, scope: Path, owner: str) -> None:
        """`owner` is the item to mend, after which a type that C does not name is called."""
        self._vocabulary, self._owner = vocabulary, owner
        self._paths = Paths(vocabulary.text, scope)
        # The definitions of the records that the crate has yet to have, by name.
        self.new_types: dict[str, str] = {}
        # The names of C's that no type of the crate follows from target to target.
        self.unportable: list[str] = []

    def mended(self, declared: SourceType, expected: SourceType, use: Use) -> str:
        """The C type, with the `Option`, the reference or the callback's form that was there."""
        if named := self._by_alias(expected, use):
            return named
        a, b = declared.bare, expected.bare
        if not a.kind == b.kind == "pointer":
            return self.type(expected, use)
        if a.target.kind == b.target.bare.kind == "function":
            head = with_abi(a.target.written[0] if a.target.written else "unsafe", b.target.bare)
            text = f"{head} fn{self.signature(a.target, b.target.bare)}"
        elif a.name.startswith("&") and use == "passed" and b.target.bare.kind != "function":
            text = a.name + self.type(b.target, "pointed")
        else:
            return self.type(expected, use)
        return (
            f"Option<{text}>" if any(name.name == "Option" for name in declared.aliases) else text
        )

    def type(self, of: SourceType, use: Use) -> str:
        if named := self._by_alias(of, use):
            return named
        bare = of.bare
        if use == "passed" and is_va_list(of):
            return f"*mut {self._paths.to_c_type('c_void')}"
        if bare.kind == "pointer" and (function := bare.target.bare).kind == "function":
            head = with_abi("unsafe", function)
            return f"Option<{head} fn{self.signature(SourceType('function'), function)}>"
        if bare.kind == "pointer":
            sigil = "*const" if bare.target.elements[0].is_const else "*mut"
            return f"{sigil} {self.type(bare.target, 'pointed')}"
        if bare.kind == "array":
            return f"[{self.type(bare.target, 'stored')}; {bare.count}]"
        if bare.is_enum or bare.is_record or bare.kind == "opaque":
            return self._tagged(of, use)
        return self._scalar(bare)

    def signature(self, declared: SourceType, expected: SourceType, label: str = "") -> str:
        """`label` is for a parameter that is new, where each needs one."""
        may_stay, params = self._vocabulary.may_stay, []
        for index, wanted in self._aligned(declared, expected):
            if index is None:
                params.append(_labelled(label, self.type(wanted, "passed")))
            elif declared.written and may_stay(declared.params[index], wanted, "passed"):
                params.append(declared.written[index + 2])
            else:
                has_label = declared.written and declared.labels[index]
                own = declared.written[index + 2].partition(":")[0] if has_label else label
                params.append(_labelled(own, self.mended(declared.params[index], wanted, "passed")))
        return signature(
            params, expected.is_variadic and bool(params), self._result(declared, expected)
        )

    def _result(self, declared: SourceType, expected: SourceType) -> str:
        is_written = bool(declared.written) and is_nothing(declared.target) == is_nothing(
            expected.target
        )
        if is_nothing(expected.target):
            return declared.written[1] if is_written else ""
        if is_written and self._vocabulary.may_stay(declared.target, expected.target, "returned"):
            return declared.written[1]
        return self.mended(declared.target, expected.target, "returned")

    def _aligned(
        self, declared: SourceType, expected: SourceType
    ) -> Iterator[tuple[int | None, SourceType]]:
        """Each of C's parameters, with the index of Rust's for it. A surplus one fits nothing."""
        own, index = declared.params, 0
        for position, wanted in enumerate(expected.params):
            surplus = len(own) - index - (len(expected.params) - position)
            fitting = (
                n
                for n in range(index, min(index + max(surplus, 0) + 1, len(own)))
                if self._vocabulary.may_stay(own[n], wanted, "passed")
            )
            found = next(fitting, index if surplus >= 0 else None)
            index = index if found is None else found + 1
            yield found, wanted

    def _by_alias(self, of: SourceType, use: Use) -> str | None:
        """By the outermost of C's names that the crate has too, or that Rust has a type for."""
        # The C library's own `__mode_t` is everyone else's `mode_t`.
        names = [name for alias in of.aliases for name in (alias.name, alias.name.lstrip("_"))]
        if of.bare.kind == "pointer" and of.bare.target.bare.kind == "function":
            names += (alias.name for alias in of.bare.target.aliases)
        for name in names:
            own = {p: alias for p, alias in self._vocabulary.text.aliases.items() if p[-1] == name}
            right = [path for path, alias in own.items() if self._vocabulary.agrees(alias, of, use)]
            if right:
                return min(map(self._paths.to_own, right), key=len)
            if not own and of.bare.kind == "int" and not of.bare.is_enum:
                if found := self._paths.in_scope(name):
                    return found
                if name in _SYSTEM_TYPES and self._paths.has_libc:
                    return f"libc::{name}"
            if name in _PRIMITIVES and of.bare.is_scalar:
                return _PRIMITIVES[name]
            if name in _SYSTEM_TYPES and name not in self.unportable:
                self.unportable.append(name)
        return None

    def _scalar(self, of: SourceType) -> str:
        if of.kind == "void" or of.name in _C_TYPES:
            return self._paths.to_c_type(_C_TYPES.get(of.name, "c_void"))
        if of.name in _PRIMITIVES:
            return _PRIMITIVES[of.name]
        if of.kind != "int":
            raise UntranslatableError
        return f"{'u' if of.is_signed is False else 'i'}{of.bits}"

    def _tagged(self, of: SourceType, use: Use) -> str:
        bare, paths = of.bare, self._paths
        own = self._vocabulary.counterparts.get(bare)
        if own and "<" not in own.bare.name and self._vocabulary.agrees(own, of, use):
            crate, *route = own.bare.scope
            if own.bare.place:
                return paths.to_own((*route, own.bare.name))
            return paths.in_scope(own.bare.name) or f"{crate}::{own.bare.name}"
        if bare.is_enum:
            return paths.to_c_type("c_int") if bare.bits == 32 else self._scalar(bare)
        return paths.to_c_type("c_void") if use == "pointed" else self._defined(of)

    def _defined(self, of: SourceType) -> str:
        """Write out a record that the crate lacks."""
        record = of.bare
        if not (is_plain(record) and 0 < len(record.members) <= MOST_FIELDS):
            raise UntranslatableError
        name = next((t.name for t in (*of.aliases, record) if t.name), None)
        name = name or f"{self._owner}_{record.kind}{len(self.new_types) or ''}"
        if name not in self.new_types:
            self.new_types[name] = ""
            if len(self.new_types) > _MOST_NEW_TYPES:
                raise UntranslatableError
            fields = (
                f"pub {identifier(m.name)}: {self.type(m.type, 'stored')}" for m in record.members
            )
            head = f"#[repr(C)] #[derive(Clone, Copy)] pub {record.kind} {name}"
            self.new_types[name] = f"{head} {{ {', '.join(fields)} }}"
        return name


def is_plain(record: SourceType) -> bool:
    """Whether each member can be a field in Rust."""
    return all(member.name and not member.is_bit_field for member in record.members)


def with_abi(head: str, function: SourceType) -> str:
    """The qualifiers before a `fn`, with the C function's convention."""
    abi = function.convention or "C"
    written = re.search(r'extern(?: "(\w+)(-unwind)?")?', head)
    if written and (written[1] or "C") in (abi, "system"):
        return head
    return f'{head[: written.start()].strip() if written else head} extern "{abi}"'.lstrip()


def _labelled(label: str, type: str) -> str:
    return f"{label}: {type}" if label else type
