"""Rust's tokens, as trees of brackets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrlint.support.regexes import regex

_TOKEN = regex(
    r"""(?>(?:\s++|//.*+)*)(/\*|[bc]?r(\#*)"(?s:.*?)"\2|[bc]?"(?>(?s:[^"\\]++|\\.)*)"|"""
    r"""b?'(?:[^'\\]|\\.[^']*+)'|(?:'|r\#)?\w++|->|=>|::|\.\.\.|\S|\Z)"""
)
_COMMENT_MARK = regex(r"/\*|\*/")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_NO_SPACE_AFTER = frozenset(("", "::", "*", "&", "<"))
_NO_SPACE_BEFORE = frozenset(("::", ",", ";", ":", "<", ">"))
_CLOSERS = frozenset(_CLOSING.values())


class Token(NamedTuple):
    """A group is one token: `text` is its opening bracket, and `end` lies past the closing one."""

    text: str
    start: int
    end: int
    inner: Sequence["Token"] = ()

    @property
    def name(self) -> str:
        return self.text.removeprefix("r#")

    @property
    def is_string(self) -> bool:
        return '"' in self.text[:4] and self.text[-1] in '"#' and len(self.text) > 1

    @property
    def string(self) -> str:
        return self.text[self.text.find('"') + 1 : self.text.rfind('"')]


Tokens = Sequence[Token]
NOTHING = Token("", 0, 0)


def tokenize(text: str) -> list[Token]:
    """Text that is not Rust, as `include_str!` may name, gives some tokens too."""
    current: list[Token] = []
    open_groups: list[tuple[str, int, list[Token]]] = []
    at = 0
    while (match := _TOKEN.match(text, at)) and (word := match[1]):
        start, at = match.span(1)
        if word == "/*":
            at = _end_of_comment(text, start)
        elif word in _CLOSING:
            open_groups.append((word, start, current))
            current = []
        elif word in _CLOSERS and open_groups:
            bracket, start, outer = open_groups.pop()
            outer.append(Token(bracket, start, at, current))
            current = outer
        else:
            current.append(Token(word, start, at))
    return open_groups[0][2] if open_groups else current


def at(tokens: Tokens, index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def find(tokens: Tokens, start: int, *texts: str) -> int:
    """The index of the next of some tokens, or the end."""
    return next((n for n in range(start, len(tokens)) if tokens[n].text in texts), len(tokens))


def split(tokens: Tokens, separator: str) -> Iterator[Tokens]:
    """A list of items or types, in which `<` and `>` are brackets."""
    start = depth = 0
    for index, token in enumerate(tokens):
        depth += (token.text == "<") - (token.text == ">")
        if token.text == separator and depth <= 0:
            yield tokens[start:index]
            start, depth = index + 1, 0
    if start < len(tokens):
        yield tokens[start:]


def without_prefix(tokens: Tokens) -> Tokens:
    """Less attributes and visibility."""
    start = 0
    while at(tokens, start).text == "#":
        start += 3 if at(tokens, start + 1).text == "!" else 2
    if at(tokens, start).text == "pub":
        scope = at(at(tokens, start + 1).inner, 0).text
        start += 2 if scope in ("crate", "super", "self", "in") else 1
    return tokens[start:]


def flattened(tokens: Tokens) -> str:
    """Written out again, without comments."""
    return " ".join(
        f"{token.text}{flattened(token.inner)}{_CLOSING[token.text]}"
        if token.text in _CLOSING
        else token.text
        for token in tokens
    )


def as_written(tokens: Tokens) -> str:
    """A type or the qualifiers of an item, spaced as rustfmt would."""
    text = ""
    for before, token in zip((NOTHING, *tokens), tokens, strict=False):
        is_tight = before.text in _NO_SPACE_AFTER or token.text in _NO_SPACE_BEFORE
        if token.text == "(" and before.text not in ("->", ":", ",", "mut", "const"):
            is_tight = True
        if token.text == "::" and before.text in ("->", ":", ",", "mut", "const"):
            is_tight = False
        text += token.text if is_tight else f" {token.text}"
        if token.text in _CLOSING:
            text += as_written(token.inner) + _CLOSING[token.text]
    return text


def extern_abi(tokens: Tokens, index: int) -> str | None:
    """The ABI, if the token is the body of an `extern` block."""
    before = at(tokens, index - 1)
    if at(tokens, index).text != "{":
        return None
    if before.is_string and at(tokens, index - 2).text == "extern":
        return before.string
    return "C" if before.text == "extern" else None


def abi_before(head: Tokens) -> str:
    """From the tokens before a `fn`."""
    last = at(head, len(head) - 1)
    return last.string if last.is_string else "C" if last.text == "extern" else "Rust"


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)
