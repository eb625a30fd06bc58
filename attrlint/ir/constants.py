"""Look inside constants: expressions, and the initialisers of global variables."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from attrlint.ir import words
from attrlint.ir.model import Instruction, Operand, Type
from attrlint.ir.text.instructions import parse_instruction
from attrlint.ir.text.source import Source
from attrlint.ir.text.tokens import Tokens
from attrlint.ir.types import TypeTable
from attrlint.support.regexes import regex

_INRANGE = regex(r"\binrange\b(?:\s*\([^)]*\))?")
_MEMBER = r"(?:ptr (?:@[-\w.$]++|null)|i[0-9]++ -?[0-9]++)"
_PLAIN_MEMBERS = regex(rf"[{{\[] ?((?>{_MEMBER}(?:, {_MEMBER})*)) ?[}}\]]", re.ASCII)


@lru_cache(maxsize=1 << 12)
def parse_constant_expression(text: str) -> Instruction | None:
    """A constant such as `getelementptr (i8, ptr @g, i64 8)`, read as an instruction.

    None for arithmetic, which is written in another way than its instruction.
    """
    opcode = next(iter(text.partition("(")[0].split()), "")
    if opcode not in words.EXPRESSIONS or opcode in words.BINARY:
        return None
    inner = _INRANGE.sub("", text).partition("(")[2][:-1]
    return parse_instruction(Tokens(Source(f"{opcode} {inner}".encode("latin-1")), 0))


def pointers_in_constant(constant: Operand, types: TypeTable) -> dict[int, str]:
    """The pointers in an operand such as `{ ptr @f, ptr null }`, by their offset in bytes."""
    text = f"{constant.type.text} {constant.value}"
    return dict(pointers_in(Tokens(Source(text.encode("latin-1", "replace")), 0), types))


def pointers_in(tokens: Tokens, types: TypeTable, offset: int = 0) -> Iterator[tuple[int, str]]:
    """The offset and value of each pointer in the typed constant at the cursor.

    It may be spelled as an integer. A number worked out from an address is empty.
    """
    of = types.resolve(tokens.type())
    if of.kind not in ("struct", "array", "vector") or tokens.token not in ("{", "[", "<"):
        value = tokens.typed_value(of)
        if of.kind == "ptr" or (value.startswith("ptrtoint") and _is_word(of, types)):
            yield offset, value
        elif "@" in value and not value.startswith('c"'):
            yield from ((offset + byte, "") for byte in range(types.size(of) or 1))
        return
    plain = _PLAIN_MEMBERS.match(tokens.source.text, tokens.start) if of.kind != "vector" else None
    if plain:
        # A table can have thousands of such rows.
        for start, member in zip(_member_offsets(of, types), plain[1].split(", "), strict=False):
            if member.startswith("ptr "):
                yield offset + start, member.removeprefix("ptr ")
        tokens.seek(plain.end())
        return
    packed = of.kind == "struct" and tokens.accept("<")
    tokens.take()
    for start in _member_offsets(of, types):
        yield from pointers_in(tokens, types, offset + start)
        tokens.accept(",")
    tokens.take()
    if packed:
        tokens.expect(">")


def _is_word(of: Type, types: TypeTable) -> bool:
    return of.kind == "int" and of.number == types.layout.pointer_bits()


def _member_offsets(of: Type, types: TypeTable) -> Iterable[int]:
    if of.kind == "struct":
        return types.field_offsets(of)
    size = types.size(of.members[0]) or 0
    return (index * size for index in range(of.number))
