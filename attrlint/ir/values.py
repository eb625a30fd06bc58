"""What an operand is, given as an instruction holds it."""

from attrlint.ir import words
from attrlint.ir.text.source import NAME, unquote
from attrlint.support.regexes import regex

_MAX_DIGITS = 40
_HEXADECIMAL = regex(r"u0x[0-9a-fA-F]{1,32}")
_KEEP_ADDRESS = ("bitcast", "addrspacecast", "getelementptr")
_OTHER_OPCODES = words.EXPRESSIONS.difference(_KEEP_ADDRESS)
_ONE_GLOBAL = regex(rf"([^@]*)@({NAME})([^@]*)")
_INDEX = regex(r",\s*(?:inrange\s+)?i[0-9]++\s*(?!addrspace\b)([-\w]+)")
_WORD = regex(r"(?<![-\w.$%])[a-z]+")


def is_local(value: str) -> bool:
    return value.startswith("%")


def is_global(value: str) -> bool:
    return value.startswith("@")


def is_expression(value: str) -> bool:
    """Whether it is a constant computed from others, such as a `getelementptr` of a global."""
    return value.endswith(")")


def integer(value: str) -> int | None:
    if value.removeprefix("-").isdecimal() and len(value) < _MAX_DIGITS:
        return int(value)
    if value.startswith("u0x") and _HEXADECIMAL.fullmatch(value):
        return int(value[1:], 16)
    return 0 if value in ("zeroinitializer", "false") else None


def global_name(operand: str) -> str | None:
    """The global that an operand names, looking through pointer casts and offsets of zero."""
    if operand.startswith("@"):
        return operand[2:-1] if operand[1:2] == '"' else operand[1:]
    match = _ONE_GLOBAL.fullmatch(operand) if operand.startswith(_KEEP_ADDRESS) else None
    if match is None or not _OTHER_OPCODES.isdisjoint(_WORD.findall(match[1] + match[3])):
        return None
    return unquote(match[2]) if all(integer(n) == 0 for n in _INDEX.findall(match[3])) else None


def is_integer(value: str) -> bool:
    return value in ("true", "false") or value.removeprefix("-").isdecimal()
