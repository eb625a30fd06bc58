"""Refuse text that is cut off, damaged or not IR, so that it is never reported as clean.

This is no verifier. It looks at what the scanner skips just closely enough to trust the scan.
"""

import re

from attrlint.ir import words
from attrlint.ir.text.instructions import is_new_syntax
from attrlint.ir.text.source import BLANK, NAME, NAME_CHARACTER, PIECE_BYTES, Source
from attrlint.ir.text.tokens import Tokens, starts_type, starts_value
from attrlint.support.regexes import regex

MAX_BRACKET_DEPTH = 10_000

_PAIRS = {")": "(", "]": "[", "}": "{", ">": "<"}
_ORDINARY = r"-a-zA-Z0-9_.$%@!#^=,*:|+\\ \t\r\n"
_DROP_ORDINARY = re.sub(f"[^{_ORDINARY}]".encode(), b"", bytes(range(256)))
_BRACKET_OR_STRAY = regex(rf'"[^"]*"|[^{_ORDINARY}]')
_BULK_ROUNDS = 40

# The commonest line starts, passed over in bulk; any other is looked up word by word.
_OPCODE = (
    "load |getelementptr |icmp |call |tail |phi |bitcast |alloca |add |and |select |zext |sext |"
    "trunc |fmul |fadd |extractelement |insertelement |shufflevector |extractvalue |insertvalue |"
    "or |sub |shl |lshr |ashr |mul |xor |fsub |fneg |fcmp |fdiv |ptrtoint |inttoptr |freeze |"
    "invoke |landingpad |sitofp |uitofp |fptosi |fptoui |fptrunc |fpext |atomicrmw |cmpxchg "
)
_STATEMENT = "br |store |call |tail |ret |switch |  i32 |  i8 |  i64 |  i16 |  #dbg_|unreachable\n"
_UNUSUAL_LINE = regex(
    rf"\n(?!  (?:%[^ ]*+ = (?:{_OPCODE})|{_STATEMENT})|[\n!@}}]|{NAME_CHARACTER}++:|"
    r"de(?:fine|clare) |attributes #|%[^ ]*+ = type )"
    rf"[ \t]*+(?>{NAME}:[ \t]*+|)(?>%{NAME}[ \t]*=[ \t]*+|)([a-zA-Z_][\w.]*+(?!:)|==)",
    re.ASCII,
)
_GROUP_OR_CLOSE = regex(rf"attributes{BLANK}*#|}}")

_LAST_NODE = regex(r"\n!([0-9]{1,9}) =")
_NEVER_LAST = frozenset().union(
    words.STATEMENTS, words.LINKAGES, "=,!%@#$", ("type", "distinct", "align", "section")
)
_FINAL_TOKENS = regex(r'[%@$!#^]?(?:[-\w.$]+|"[^"]*")|\S', re.ASCII)
_ASSIGNED_GLOBAL = regex(rf"@{NAME}{BLANK}*=")


def check_intact(source: Source) -> None:
    _check_first_statement(source)
    _check_brackets(source)
    _check_line_starts(source)
    # A whole summary after the text shows that nothing was cut off.
    if len(source.text) == len(source.data):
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
    """Refuse a line that starts with an unknown word, unless it may be a later LLVM's syntax."""
    text = source.text
    done, parentheses, braces, in_group = 0, 0, 0, False
    for match in _UNUSUAL_LINE.finditer(text):
        word, start = match[1], match.start(1)
        if word in words.KNOWN or word.startswith(("DW_", "DI", "cc")):
            continue
        first = Tokens(source, start).token
        if first in words.KNOWN or starts_type(first) or (first != "=" and starts_value(first)):
            continue
        parentheses += text.count("(", done, start) - text.count(")", done, start)
        braces += text.count("{", done, start) - text.count("}", done, start)
        if marks := _GROUP_OR_CLOSE.findall(text, done, start):
            in_group = marks[-1] != "}"
        done = start
        # Inside a list, any word may be an attribute or a constant newer than this reader.
        if parentheses or in_group:
            continue
        if not (braces and is_new_syntax(source, start, has_result="=" in match[0])):
            raise source.error(f"`{word[:40]}` is no instruction or statement", start)


def _check_last_statement(source: Source) -> None:
    """Refuse a file that is cut outside brackets; a cut inside them has been caught already."""
    text = source.text
    start = end = source.skip_blanks_back(len(text))
    for _ in range(3):
        start = source.skip_blanks_back(start)
        while start and text[start - 1] not in " \t\r\n":
            start -= 1
    *_, before, previous, last = ["", "", "", *_FINAL_TOKENS.findall(text, start, end)]
    if not last:
        return
    follows_statement = previous == "}" or previous[:1] == '"'
    starts_statement = last[0] in "%@$!" and (
        follows_statement or (previous == ")" and not before.isdecimal())
    )
    lacks_value = (previous == "=" and last[0] != '"') or previous in ("attributes", "target")
    lacks_operands = last[0] == "!" and last[1:2].isalpha()
    if last in _NEVER_LAST or starts_statement or lacks_value or lacks_operands:
        raise source.error("the file ends in the middle of a statement", end - 1)
    _check_last_initialiser(source)


def _check_last_initialiser(source: Source) -> None:
    text = source.text
    equals = text.rfind("=")
    if not _ASSIGNED_GLOBAL.fullmatch(text, max(text.rfind("@", 0, equals), 0), equals + 1):
        return
    tokens, is_external = Tokens(source, equals + 1), False
    while (word := tokens.take()) not in ("global", "constant"):
        if word in ("alias", "ifunc"):
            return
        is_external |= word.startswith("extern") and word != "externally_initialized"
    tokens.type()
    if not is_external:
        tokens.value()


def _check_metadata_is_whole(source: Source) -> None:
    """Refuse a file that is cut within its metadata.

    Printed nodes are numbered in order, so a cut leaves a use of the next number.
    """
    text = source.text
    if (first_use := text.find("!")) < 0:
        return
    last = _LAST_NODE.match(text, max(text.rfind("\n!"), 0))
    missing = f"!{int(last[1]) + 1 if last else 0}"
    use = re.search(rf"{missing}(?!\w)", text) if source.mentions(missing, first_use) else None
    if use and not re.search(rf"!{BLANK}*{missing[1:]}{BLANK}*=", text):
        raise source.error(f"`{missing}` is never defined; is the file cut off?", use.start())
