"""Look inside constants: expressions, and the initialisers of global variables."""

from collections.abc import Iterator
from functools import lru_cache

from attrlint.ir import words
from attrlint.ir.model import Instruction, Operand, Type
from attrlint.ir.text.instructions import parse_instruction
from attrlint.ir.text.source import Source
from attrlint.ir.text.tokens import Tokens
from attrlint.ir.types import TypeTable
from attrlint.model.regexes import regex

_INRANGE = regex(r"\binrange\b(?:\s*\([^)]*\))?")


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
    """Those in an operand such as `{ ptr @f, ptr null }`, by their offset in bytes."""
    text = f"{constant.type.text} {constant.value}"
    return dict(pointers_in(Tokens(Source(text.encode("latin-1", "replace")), 0), types))


def pointers_in(tokens: Tokens, types: TypeTable, offset: int = 0) -> Iterator[tuple[int, str]]:
    """The offset and value of each pointer in the typed constant at the cursor.

    It may be spelled as an integer. A vector, or a number worked out from an address, is empty.
    """
    of = types.resolve(tokens.type())
    if of.kind not in ("struct", "array") or tokens.token not in ("{", "[", "<"):
        value = tokens.typed_value(of)
        if of.kind == "ptr" or (value.startswith("ptrtoint") and _is_word(of, types)):
            yield offset, value
        elif "@" in value and not value.startswith('c"'):
            yield from ((offset + each, "") for each in range(types.size(of) or 1))
        return
    packed = tokens.accept("<")
    tokens.take()
    for start in _member_offsets(of, types):
        yield from pointers_in(tokens, types, offset + start)
        tokens.accept(",")
    tokens.take()
    if packed:
        tokens.expect(">")


def _is_word(of: Type, types: TypeTable) -> bool:
    return of.kind == "int" and of.number == types.layout.pointer_bits()


def _member_offsets(of: Type, types: TypeTable) -> Iterator[int]:
    if of.kind == "struct":
        return types.field_offsets(of)
    size = types.size(of.members[0]) or 0
    return (index * size for index in range(of.number))
