"""The values of a crate's integer constants, as they are built."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from attrlint.ir.probes import NUMBER as GLOBAL
from attrlint.model.declarations import Constant
from attrlint.source.languages.rust.items import Const, Items, Record
from attrlint.source.languages.rust.probe import NUMBER, Insertion, in_reach_of, spelled_path
from attrlint.source.languages.rust.sources import Sources
from attrlint.source.languages.rust.syntax import Tokens, at
from attrlint.support.regexes import regex

_NO_INTEGERS = frozenset(("f32", "f64", "c_float", "c_double", "str", "CStr"))
_LITERAL = regex(r"(0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[0-9]+)(?:[iu](?:[0-9]+|size))?")
_DEEPEST, _WIDEST = 8, 64


class _Question(NamedTuple):
    const: Const
    is_variant: bool
    insertion: Insertion


class Constants:
    """Free and associated constants, and the variants of enums whose values are meant."""

    def __init__(self, items: Items, sources: Sources) -> None:
        self._items, self._sources = items, sources
        self._questions: list[_Question] = []
        self._plain: list[tuple[Const, int]] = []
        # Each with the reason.
        self.unread: dict[str, str] = {}
        originals = {const.name for const in items.constants if not const.is_forwarded}
        for const in items.constants:
            if (value := _plain_value(const)) is not None:
                self._plain.append((const, value))
            elif not (const.is_forwarded and const.name in originals):
                self._ask(const, is_variant=False)
        for const in self._variants():
            self._ask(const, is_variant=True)

    @property
    def insertions(self) -> list[Insertion]:
        # The crate may have a module that is called `core`.
        library = Insertion(self._sources.root, None, "extern crate core as attrlint_core;")
        return [*(question.insertion for question in self._questions), library]

    def read(self, answers: Mapping[int, bytes], first: int) -> list[Constant]:
        """`first` is the number of the first of `insertions`."""
        found = {
            id(const): self._constant(const, False, value, _WIDEST) for const, value in self._plain
        }
        for number, (const, is_variant, _) in enumerate(self._questions, first):
            answer = answers.get(number)
            if answer is None or 8 * answer[0] > _WIDEST:
                self.unread[_title(const)] = (
                    "no probe of it compiles" if answer is None else "too wide"
                )
            else:
                value = int.from_bytes(answer[1:], "little", signed=True)
                found[id(const)] = self._constant(const, is_variant, value, 8 * answer[0])
        in_order = [found.pop(id(const)) for const in self._items.constants if id(const) in found]
        return [*in_order, *found.values()]

    def _constant(self, const: Const, is_variant: bool, value: int, bits: int) -> Constant:
        sources, path = self._sources, _path(const)
        owner = sources.item("type", path[:-1]) if is_variant else None
        place = sources.member(path, owner) if owner else sources.item("value", path)
        return Constant(
            const.name,
            value,
            bits,
            place or sources.first_mention(const.name),
            path[:-1],
            bool(const.owner),
            at(const.written, len(const.written) - 1).name,
        )

    def _variants(self) -> Iterator[Const]:
        for alike in self._items.records.values():
            for enum in filter(_is_numbered, alike):
                has_values = enum.reprs or any(enum.variants.values())
                if has_values and not enum.scope.is_local:
                    yield from (Const(name, enum.scope, (), enum.name) for name in enum.variants)

    def _ask(self, const: Const, is_variant: bool) -> None:
        suffix = "" if is_variant else self._way_to_integer(const.written, const.owner)
        if suffix is None:
            self.unread[_title(const)] = "not an integer"
            return
        value = spelled_path(_path(const)) + suffix
        # The size is never 0, so LLVM always prints the bytes.
        text = (
            f"const _: () = {{ #[used] static {GLOBAL}{NUMBER}_: [u8; 16] = "
            f"(({value} as i128) << 8 | crate::attrlint_core::mem::size_of_val(&{value}) as i128)"
            ".to_le_bytes(); };"
        )
        # Only its own module may see a wrapper's field, or a private type.
        scope = const.scope
        if scope.path and (suffix or (const.owner and not is_variant)):
            scope = scope._replace(is_open=False)
        name = const.owner or const.name
        insertion = in_reach_of(
            text, scope, "type" if const.owner else "value", name, self._sources
        )
        if insertion:
            self._questions.append(_Question(const, is_variant, insertion))
        else:
            self.unread[_title(const)] = "no probe of it compiles"

    def _way_to_integer(self, written: Tokens, owner: str, depth: int = 0) -> str | None:
        """What follows a value of a type to make it one that casts to an integer, such as `.0`."""
        if depth > _DEEPEST or not all(t.text == "::" or t.name.isidentifier() for t in written):
            return None
        name = at(written, len(written) - 1).name
        name = owner if name == "Self" else name
        if name in self._items.flags:
            return ".bits()"
        if records := self._items.records.get(name):
            return self._way_through(records[0], depth + 1)
        # `type c_int = ffi::c_int` leads to another crate, and not back to itself.
        for alias in self._items.aliases.get(name, ()):
            if at(alias.written, len(alias.written) - 1).name != name:
                return self._way_to_integer(alias.written, owner, depth + 1)
        return None if name in _NO_INTEGERS else ""

    def _way_through(self, record: Record, depth: int) -> str | None:
        if _is_numbered(record):
            return ""
        if record.keyword != "struct" or len(record.fields) != 1:
            return None
        ((name, field),) = record.fields.items()
        rest = self._way_to_integer(field.written, record.name, depth)
        return None if rest is None else f" .{0 if name == '__0' else f'r#{name}'}{rest}"


def _plain_value(const: Const) -> int | None:
    """Most constants are one literal, which spares rustc a probe.

    Only rustc knows the width, and that matters if the top bit may be set.
    """
    literal = (
        _LITERAL.fullmatch(const.value[0].text.replace("_", "")) if len(const.value) == 1 else None
    )
    if literal is None:
        return None
    value = int(literal[1], 10 if literal[1].isdecimal() else 0)
    return None if value.bit_length() in (8, 16, 32) or value.bit_length() >= _WIDEST else value


def _is_numbered(record: Record) -> bool:
    """Whether it is an enum without data."""
    is_bare = all(at(rest, 0).text in ("", "=") for rest in record.variants.values())
    return bool(record.variants) and is_bare and not record.is_generic


def _path(const: Const) -> tuple[str, ...]:
    return (*const.scope.path, *filter(None, (const.owner, const.name)))


def _title(const: Const) -> str:
    return "::".join(filter(None, (const.owner, const.name)))
