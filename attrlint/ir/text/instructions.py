"""Parse one instruction into a form that is the same for every opcode."""

import re
from collections.abc import Iterator
from functools import cache

from attrlint.ir import words
from attrlint.ir.model import VOID, Call, Instruction, Operand, Type
from attrlint.ir.text.signatures import parse_signature
from attrlint.ir.text.source import NAME, Source, canonical, keyword, unescape
from attrlint.ir.text.tokens import Tokens, is_new_word, starts_type, starts_value
from attrlint.ir.values import global_name
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_STARTERS = (words.OPCODES | words.TAIL_MARKERS | {"uselistorder"}) - {"unwind"}
_FLAG_WORDS = words.CONTINUATIONS | words.FAST_MATH | {"inalloca", "swifterror", "weak", "unwind"}
# Checks index the operands of these without looking.
_LEAST_OPERANDS = {
    **dict.fromkeys([*words.CASTS, "load", "getelementptr", "freeze", "switch", "va_arg"], 1),
    **dict.fromkeys(["store", "atomicrmw", "extractvalue"], 2),
    **dict.fromkeys(["select", "cmpxchg", "insertvalue"], 3),
}
_TERMINATOR = regex(rf"(?<![-a-zA-Z_.$%@!])(?:{'|'.join(sorted(words.TERMINATORS))})(?![-\w.$:])")
_TAIL = regex(r"(?:must|no)?tail\Z")
_WITHOUT_RESULT = words.TERMINATORS - {"catchswitch"} | {"store", "fence"}
_WITH_LISTS = frozenset({"switch", "indirectbr", "catchswitch", "catchpad", "cleanuppad"})
_WORD = regex(r"(?<![-+\w.$%@!#\"])[a-z]\w*+(?![-.$:\"])", re.ASCII)
_CALL_OR_ASSIGNMENT = regex(rf"[%@]{NAME}[ \t]*\(|=")
_NAME_OR_AGGREGATE = regex(r"[%@{\[<]")
_NEVER_PASSED_OVER = ("call", "invoke", "store")

# The opcode of an instruction in syntax that this reader does not know.
UNKNOWN = "unknown"


def parse_instruction(tokens: Tokens) -> Instruction:
    """Read the instruction at the cursor, from its `%name =` if it has one.

    One in a later LLVM's syntax is `UNKNOWN`, with the names on its line as untyped operands.
    """
    name = ""
    if tokens.token.startswith("%"):
        name = canonical(tokens.take())
        tokens.expect("=")
    start = tokens.start
    try:
        return _known_instruction(tokens, name)
    except InputError:
        if not is_new_syntax(tokens.source, start, bool(name)):
            raise
    tokens.seek(start)
    return _unknown_instruction(tokens, name)


def is_new_syntax(source: Source, offset: int, has_result: bool) -> bool:
    """Whether the line from an opcode may be a later LLVM's instruction, and no call or store."""
    line = _rest_of_line(source, offset)
    found = _WORD.findall(line)
    if not found or line.split()[0] != found[0] or _CALL_OR_ASSIGNMENT.search(line):
        return False
    if line.startswith(_NEVER_PASSED_OVER):
        return False
    if not (has_result or any(map(starts_type, found)) or _NAME_OR_AGGREGATE.search(line)):
        return False
    if found[0] in words.OPCODES:
        new_words = set(filter(is_new_word, found))
        return bool(new_words) and new_words.isdisjoint(source.names)
    return is_new_word(found[0])


def _rest_of_line(source: Source, offset: int) -> str:
    end = source.text.find("\n", offset)
    return source.text[offset : end if end >= 0 else None]


def _unknown_instruction(tokens: Tokens, name: str) -> Instruction:
    offset, depth = tokens.start, 0
    end = offset + len(_rest_of_line(tokens.source, offset))
    operands, labels = [], []
    while depth or (tokens.start < end and tokens.token[:1] not in ("}", "!", "")):
        token = tokens.take()
        depth += (token in "([{<") - (token in ")]}>")
        if token == "label":
            labels.append(tokens.value())
        elif token[0] in "%@":
            operands.append(Operand(VOID, canonical(token)))
    debug = attachments(tokens).get("dbg", "")
    return Instruction(
        UNKNOWN, name, offset, tuple(operands), (), frozenset(), tuple(labels), debug, None, ""
    )


def _known_instruction(tokens: Tokens, name: str) -> Instruction:
    flags = {tokens.take()} if tokens.token in words.TAIL_MARKERS else set()
    offset, opcode = tokens.start, tokens.token
    if opcode not in words.OPCODES:
        raise tokens.unexpected("an instruction")
    operands: list[Operand] = []
    types: list[Type] = []
    labels: list[str] = []
    call, callee = None, ""
    if opcode in words.CALLS:
        shape, _, detail = parse_signature(tokens.source, offset)
        call, callee = Call(global_name(detail.callee), shape, offset), detail.callee
        operands += map(Operand, [param.type for param in shape.params], detail.operands)
        tokens.seek(detail.end)
        _call_suffix(tokens, operands, labels)
    else:
        tokens.take()
        # A label may be named as a flag is, such as `cleanup:` after `unreachable`.
        while _is_flag(tokens.token) and tokens.peek() != ":" and not _at_next_line(tokens):
            flags.add(tokens.take())
        if opcode == "phi":
            _incoming(tokens, operands, types, labels)
        else:
            if opcode in ("atomicrmw", "fcmp") and not starts_type(tokens.token):
                flags.add(tokens.take())
            _operands(tokens, opcode, operands, types, labels, flags)
    if len(operands) < _LEAST_OPERANDS.get(opcode, 0):
        raise tokens.source.error(f"`{opcode}` lacks an operand", offset)
    if not types and (opcode == "alloca" or opcode in words.CASTS):
        raise tokens.source.error(f"`{opcode}` lacks a type", offset)
    debug = attachments(tokens).get("dbg", "")
    return Instruction(
        opcode, name, offset, tuple(operands), tuple(types), frozenset(flags), tuple(labels),
        debug, call, callee,
    )  # fmt: skip


def opcode_offsets(source: Source, opcode: str, start: int, end: int) -> Iterator[int]:
    """The offsets of the instructions of one kind, found without parsing the others."""
    for match in source.keywords(_opcode_pattern(opcode).finditer(source.text, start, end)):
        is_constant = opcode in words.EXPRESSIONS and is_constant_expression(
            Tokens(source, match.start())
        )
        if not is_constant:
            yield match.start()


@cache
def _opcode_pattern(opcode: str) -> re.Pattern[str]:
    return re.compile(keyword(opcode), re.ASCII)


def first_terminator(source: Source, start: int, end: int) -> int | None:
    """The offset of the first instruction between two others that ends a block."""
    matches = source.keywords(_TERMINATOR.finditer(source.text, start, end))
    return next((match.start() for match in matches), None)


def tail_marker(source: Source, offset: int) -> str:
    """The `tail`, `musttail` or `notail` before the opcode at an offset, or nothing."""
    end = source.skip_blanks_back(offset)
    match = _TAIL.search(source.text, max(end - len("musttail"), 0), end)
    return match[0] if match and source.starts_token(match.start()) else ""


def instruction_start(source: Source, offset: int) -> int:
    """Where the instruction whose opcode is at an offset begins, its `%name =` included."""
    if marker := tail_marker(source, offset):
        offset = source.skip_blanks_back(offset) - len(marker)
    end = source.skip_blanks_back(offset)
    return source.text.rfind("%", 0, end) if source.text[end - 1] == "=" else offset


def yields_value(instruction: Instruction) -> bool:
    if instruction.call:
        return instruction.call.shape.result.type.kind != "void"
    if instruction.opcode == UNKNOWN:
        return bool(instruction.name)
    return instruction.opcode not in _WITHOUT_RESULT


def skip_debug_record(tokens: Tokens) -> bool:
    if not tokens.token.startswith("#dbg_"):
        return False
    tokens.take()
    tokens.skip_group()
    return True


def attachments(tokens: Tokens) -> dict[str, str]:
    """Pass any metadata attachments, and return their nodes by kind."""
    nodes = {}
    while tokens.token.startswith("!"):
        kind = unescape(tokens.take()[1:])
        tokens.accept("distinct")
        nodes[kind] = tokens.value()
        tokens.accept(",")
    return nodes


def call_attachments(tokens: Tokens) -> dict[str, str]:
    """The metadata attachments of a call, with the cursor just past its arguments."""
    _call_suffix(tokens, [], [])
    return attachments(tokens)


def at_boundary(tokens: Tokens) -> bool:
    """Whether the cursor has passed the operands of the current instruction."""
    token = tokens.token
    if token in ("", "}") or token.startswith(("!", "#dbg_")):
        return True
    following = tokens.peek()
    if following == ":" or (following == "=" and token[0] == "%"):
        return True
    if token in words.EXPRESSIONS:
        return not is_constant_expression(tokens)
    return token in _STARTERS or _at_next_line(tokens)


def _at_next_line(tokens: Tokens) -> bool:
    """Whether an unknown word starts a line, and is a label or an instruction's opcode."""
    source = tokens.source
    return (
        is_new_word(tokens.token)
        and "\n" in source.text[tokens.end : tokens.start]
        and (tokens.peek() == ":" or is_new_syntax(source, tokens.start, has_result=False))
    )


def _is_flag(token: str) -> bool:
    return (token in _FLAG_WORDS and not starts_type(token)) or is_new_word(token)


def is_constant_expression(tokens: Tokens) -> bool:
    ahead = Tokens(tokens.source, tokens.start)
    ahead.take()
    while _is_flag(ahead.token):
        ahead.take()
    return ahead.token == "("


def _operands(
    tokens: Tokens,
    opcode: str,
    operands: list[Operand],
    types: list[Type],
    labels: list[str],
    flags: set[str],
) -> None:
    if opcode in ("load", "getelementptr") and not starts_type(tokens.token):
        raise tokens.unexpected("a type")
    if opcode in words.BINARY:
        shared = tokens.type()
        operands.append(Operand(shared, tokens.typed_value(shared)))
        tokens.expect(",")
        operands.append(Operand(shared, tokens.typed_value(shared)))
    while not at_boundary(tokens):
        token = tokens.token
        if tokens.accept("label"):
            labels.append(tokens.value())
        elif token in (",", "]") or (token == "[" and opcode in _WITH_LISTS):
            tokens.take()
        elif token in ("within", "from"):
            tokens.take()
            operands.append(Operand(VOID, tokens.value()))
        elif starts_type(token):
            written = tokens.type()
            is_value = starts_value(tokens.token) or is_new_word(tokens.token)
            if is_value and not at_boundary(tokens):
                operands.append(Operand(written, tokens.typed_value(written)))
            else:
                types.append(written)
        elif token.isdecimal():
            operands.append(Operand(VOID, tokens.take()))
        elif token == "(":
            tokens.skip_group()
        elif token in words.ORDERINGS:
            flags.add(tokens.take())
        else:
            tokens.attribute()


def _incoming(
    tokens: Tokens, operands: list[Operand], types: list[Type], labels: list[str]
) -> None:
    types.append(tokens.type())
    while tokens.accept("["):
        operands.append(Operand(types[0], tokens.typed_value(types[0])))
        tokens.expect(",")
        labels.append(tokens.value())
        tokens.expect("]")
        tokens.accept(",")


def _call_suffix(tokens: Tokens, operands: list[Operand], labels: list[str]) -> None:
    while not at_boundary(tokens):
        if tokens.accept("label"):
            labels.append(tokens.value())
        elif tokens.token.startswith('"') and tokens.peek() == "(":
            tokens.take()
            tokens.take()
            while not tokens.accept(")"):
                tokens.accept(",")
                operands.append(Operand(tokens.type(), tokens.value()))
        elif tokens.token[0].isalpha():
            tokens.attribute()
        else:
            tokens.take()
