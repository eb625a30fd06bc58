"""Refuse text that is cut off, damaged or not IR, so that it is never reported as clean.

This is no verifier. It looks at what the scanner skips just closely enough to trust the scan.
"""

import re

from attrlint.ir import words
from attrlint.ir.source import BLANK, NAME, PIECE_BYTES, Source
from attrlint.ir.tokens import Tokens, starts_type, starts_value

MAX_BRACKET_DEPTH = 10_000

_PAIRS = {")": "(", "]": "[", "}": "{", ">": "<"}
_ORDINARY = r"-a-zA-Z0-9_.$%@!#^=,*:|+\\ \t\r\n"
_DROP_ORDINARY = re.sub(f"[^{_ORDINARY}]".encode(), b"", bytes(range(256)))
_BRACKET_OR_STRAY = re.compile(rf'"[^"]*"|[^{_ORDINARY}]')
_BULK_ROUNDS = 40

# The commonest line starts, passed over in bulk; any other is looked up word by word.
_OPCODE = (
    "load|getelementptr|icmp|call|tail|phi|bitcast|alloca|add|and|select|zext|sext|trunc|fmul|fadd|"
    "extractelement|insertelement|shufflevector|extractvalue|insertvalue|or|sub|shl|lshr|ashr|mul|"
    "xor|fsub|fneg|fcmp|fdiv|ptrtoint|inttoptr|freeze|invoke|landingpad"
)
_STATEMENT_OPCODE = "br|store|call|tail|ret|unreachable|switch|  i32|  i8"
_UNUSUAL_LINE = re.compile(
    rf"\n(?!  %[-\w.$]++ = (?:{_OPCODE}) |  (?:{_STATEMENT_OPCODE})\b"
    r"|[\n!@}]|[\w.]++:|de(?:fine|clare) |    #dbg_)"
    rf"[ \t]*+(?:{NAME}:[ \t]*+)?+(?:%{NAME}[ \t]*=[ \t]*+)?+([a-zA-Z_][\w.]*+(?!:)|==)",
    re.ASCII,
)
_VOCABULARY = frozenset().union(
    words.OPCODES, words.TAIL_MARKERS, words.STATEMENTS, words.LINKAGES, words.GLOBAL_PREFIXES,
    words.FAST_MATH, words.CONVENTION_NAMES, words.PARAMETER_ATTRIBUTES, words.FUNCTION_ATTRIBUTES,
    words.CONTINUATIONS,
)  # fmt: skip
_CONTEXT = 1 << 12

_LAST_NODE = re.compile(r"\n!([0-9]{1,9}) =")
_STATEMENT_START = re.compile(
    rf"^(?:[%@$!^]{NAME}?{BLANK}*(?:=|\Z)|(?:attributes|target|source_filename|module)(?![\w(]))"
    r"|^(?:define|declare)\b",
    re.MULTILINE,
)
_WHOLE_STATEMENT = re.compile(
    rf"(?:%{NAME}{BLANK}*={BLANK}*type{BLANK}*\S"
    rf"|@{NAME}{BLANK}*=.*?\b(?:global|constant|alias|ifunc)\b{BLANK}*\S"
    rf"|\${NAME}{BLANK}*={BLANK}*comdat{BLANK}+\S"
    rf'|[!^][^=]*=.*[)}}0-9"]|attributes.*}}|[tsm].*"|de.*\)|.*}}\Z).*(?<![,=])',
    re.DOTALL,
)
_TAKES_A_NAME = re.compile(r"(?:ptr|\*|,|=|type|!\D+|personality)\Z")
_GLOBAL_KEYWORD = re.compile(rf"(?<=[=\s])(?:global|constant)(?={BLANK})")


def check_intact(source: Source) -> None:
    _check_first_statement(source)
    _check_brackets(source)
    _check_line_starts(source)
    _check_last_statement(source)
    _check_metadata_is_whole(source)


def _check_first_statement(source: Source) -> None:
    tokens = Tokens(source, 0)
    first = tokens.token
    if (
        first
        and first not in words.STATEMENTS
        and (first[0] not in "%@$!^" or tokens.peek() != "=")
    ):
        raise tokens.unexpected("LLVM IR")


def _check_brackets(source: Source) -> None:
    text = source.text
    pieces = (text[at : at + PIECE_BYTES] for at in range(0, len(text), PIECE_BYTES))
    rest = b"".join(piece.encode("latin-1").translate(None, _DROP_ORDINARY) for piece in pieces)
    rest = b"".join(rest.split(b'"')[::2])
    for _ in range(_BULK_ROUNDS):
        if not rest:
            return
        length = len(rest)
        rest = rest.replace(b"()", b"").replace(b"[]", b"").replace(b"{}", b"").replace(b"<>", b"")
        if length - len(rest) < length // 1000 + 1:
            break
    _find_bad_bracket(source)


def _find_bad_bracket(source: Source) -> None:
    opened: list[int] = []
    for match in _BRACKET_OR_STRAY.finditer(source.text):
        found = match[0]
        if found in "([{<":
            opened.append(match.start())
            if len(opened) > MAX_BRACKET_DEPTH:
                raise source.error(f"brackets nest more than {MAX_BRACKET_DEPTH} deep", opened[-1])
        elif found in _PAIRS:
            if not opened:
                raise source.error(f"`{found}` closes nothing", match.start())
            opener = opened.pop()
            if source.text[opener] != _PAIRS[found]:
                raise source.error(
                    f"`{source.text[opener]}` is closed by `{found}` on line "
                    f"{source.line(match.start())}",
                    opener,
                )
        elif found[0] != '"':
            shown = source.written(match.start(), match.start() + 4)[0]
            raise source.error(f"unexpected character {shown!r}", match.start())
    if opened:
        raise source.error(
            f"`{source.text[opened[-1]]}` is never closed; is the file cut off?", opened[-1]
        )


def _check_line_starts(source: Source) -> None:
    for match in _UNUSUAL_LINE.finditer(source.text):
        word = match[1]
        if word in _VOCABULARY or starts_type(word) or starts_value(word):
            continue
        # Inside a list, any word may be an attribute or a constant newer than this reader.
        before = source.text[max(match.start() - _CONTEXT, 0) : match.start()]
        in_list = before.count("(") > before.count(")")
        in_group = before.rfind("attributes") > before.rfind("}")
        if not (in_list or in_group):
            raise source.error(f"`{word[:40]}` is no instruction or statement", match.start(1))


def _check_last_statement(source: Source) -> None:
    """A cut inside brackets has been caught already; this looks for one outside them."""
    tail = max(len(source.text) - _CONTEXT, 0)
    starts = [match.start() for match in _STATEMENT_START.finditer(source.text, tail)]
    if not starts:
        return
    last = source.text[starts[-1] :].rstrip(" \t\r\n")
    # A name alone on the last line may finish the statement before it.
    before = source.text[tail : starts[-1]].split()[-1:]
    if "=" not in last and last[0] in "%@$!" and before and _TAKES_A_NAME.search(before[0]):
        return
    if not _WHOLE_STATEMENT.fullmatch(last):
        raise source.error("the file ends in the middle of a statement", starts[-1])
    variable = _GLOBAL_KEYWORD.search(last) if last[0] == "@" else None
    if variable and "extern" not in last[: variable.start()]:
        tokens = Tokens(source, starts[-1] + variable.end())
        tokens.type()
        tokens.value()


def _check_metadata_is_whole(source: Source) -> None:
    """Printed nodes are numbered in order, so a cut leaves a use of the next number."""
    text = source.text
    if (first_use := text.find("!")) < 0:
        return
    last = _LAST_NODE.match(text, max(text.rfind("\n!"), 0))
    missing = f"!{int(last[1]) + 1 if last else 0}"
    use = re.search(rf"{missing}(?!\w)", text) if text.find(missing, first_use) >= 0 else None
    if use and not re.search(rf"{missing}{BLANK}*=", text):
        raise source.error(f"`{missing}` is never defined; is the file cut off?", use.start())
