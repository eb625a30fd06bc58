"""Other legal ways to write the same IR. Each takes the text and a random generator."""

import re
from itertools import pairwise

# Written from LLVM's lexer, and not shared with the reader that it tests.
TOKEN = re.compile(
    r"""(?P<comment>;[^\n]*|/\*.*?\*/)|[%@$]?"[^"]*":?|[-\w.$]+:|[%@#^]\d+|[%@$#][-\w.$]+
    |![-a-zA-Z_.$\\][-\w.$\\]*|i\d+|[a-zA-Z_]\w*|0x[KLMHR]?[0-9a-fA-F]+
    |[-+]?\d+(?:\.\d*(?:[eE][-+]?\d+)?)?|\.\.\.|\S""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
GAPS = [" ", " ", " ", "\t", "  ", "\n", "\r\n", "\r", "\n\n  ", ' ; call void @f("\n', " /* } */ "]
CONVENTIONS = {"fastcc": 8, "coldcc": 9, "swiftcc": 16, "ptx_kernel": 71, "amdgpu_kernel": 91}


def tokens(text):
    return [match[0] for match in TOKEN.finditer(text) if not match["comment"]]


def each_token(text, change):
    return TOKEN.sub(lambda match: match[0] if match["comment"] else change(match[0]), text)


def spread(text, rng):
    """Any gap between any two tokens."""
    return "".join(token + rng.choice(GAPS) for token in tokens(text))


def one_line(text, _rng):
    return " ".join(tokens(text))


def squeeze(text, _rng):
    """No gap that LLVM can do without."""
    found = tokens(text)
    pieces = found[:1]
    for left, right in pairwise(found):
        may_touch = not right.endswith(":") and tokens(left + right) == [left, right]
        pieces.append(right if may_touch else f" {right}")
    return "".join(pieces)


def disturb(text, rng):
    """The printed layout, which has fast paths of its own, with a few gaps changed."""
    pieces, end, previous = [], 0, ""
    for match in TOKEN.finditer(text):
        gap, token = text[end : match.start()], match[0]
        if rng.random() < 0.08 and not previous.startswith(";"):
            may_touch = not token.endswith(":") and tokens(previous + token) == [previous, token]
            gap = rng.choice(["", "", " ", "\n  "] if may_touch else [" ", "\n  "])
        pieces += gap, token
        end, previous = match.end(), token
    return "".join(pieces) + "\n"


def escape(text, rng):
    """Quote some uses of each name, and write a character of a name or string as its code."""

    def coded(name):
        at = rng.randrange(len(name))
        is_plain = "\\" not in name and name.isascii()
        return f"{name[:at]}\\{ord(name[at]):02X}{name[at + 1 :]}" if is_plain else name

    def change(token):
        if rng.random() < 0.6:
            return token
        if match := re.fullmatch(r'([%@]?)"([^"]+)"(:?)', token) or re.fullmatch(
            r"([%@])([a-zA-Z_.][-\w.$]*)()", token
        ):
            return f'{match[1]}"{rng.choice([coded, str])(match[2])}"{match[3]}'
        return f"!{coded(token[1:])}" if re.fullmatch(r"![a-z][\w.]*", token) else token

    return each_token(text, change)


def synonyms(text, rng):
    """Spellings that LLVM reads as the same thing."""
    swaps = [
        (r"\balign (\d+)(?= [%@a-z])(?! !| personality| comdat)", r"align(\1)"),
        (r"\bptr(?= [%@])", "ptr addrspace(0)"),
        (r"(?<=[a-z)] )null(?=[,)\n])(?<!: null)", "zeroinitializer"),
        (r"\bi1 true\b", "i1 1"),
        (r"\bi1 false\b", "i1 0"),
        (r"\bi64 (\d+)(?=[,)\n])", lambda match: f"i64 u0x{int(match[1]):X}"),
        (r"\bi(8|16)(?= )", r"i0\1"),
        (r"\bcall void (@(?!llvm)[\w.]+)\(", r"call void getelementptr (i8, ptr \1, i64 0)("),
        (r"\bcall void ", "call ccc void "),
        (r"\bdefine void ", "define external void "),
        *((rf"\b{name}\b", f"cc{number}") for name, number in CONVENTIONS.items()),
    ]
    for pattern, replacement in swaps:
        text = re.sub(
            rf'"[^"]*"|{pattern}',
            lambda match, new=replacement: (
                match[0]
                if match[0][0] == '"' or rng.random() < 0.5
                else new(match)
                if callable(new)
                else match.expand(new)
            ),
            text,
        )
    return text


def leave_unnamed(text, rng):
    """Leave some numbered results and blocks for LLVM to number."""
    numbered = re.compile(r"(?m)(?<=^  )%\d+ = |^\d+:")
    return numbered.sub(lambda match: rng.choice([match[0], ""]), text)


REWRITES = [spread, one_line, squeeze, disturb, escape, synonyms]
