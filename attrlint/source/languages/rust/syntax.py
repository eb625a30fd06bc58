"""Rust's tokens, and the items that matter to bindings, read from a crate's expanded source."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrlint.support.regexes import regex

_TOKEN = regex(
    r"""(?>(?:\s++|//.*+)*)(/\*|[bc]?r(\#*)"(?s:.*?)"\2|[bc]?"(?>(?s:[^"\\]++|\\.)*)"|"""
    r"""b?'(?:[^'\\]|\\.[^']*+)'|(?:'|r\#)?\w++|->|=>|::|\.\.\.|\S|\Z)"""
)
_COMMENT_MARK = regex(r"/\*|\*/")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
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
        f"{each.text}{flattened(each.inner)}{_CLOSING[each.text]}"
        if each.text in _CLOSING
        else each.text
        for each in tokens
    )


def _end_of_comment(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)


Path = tuple[str, ...]

# Their other side is Rust or LLVM, not C.
_NOT_FOREIGN = ("Rust", "rust-intrinsic", "rust-call", "unadjusted", "platform-intrinsic")
_KEYWORDS = frozenset(("mod", "extern", "struct", "union", "enum", "type", "fn", "static"))
_BEFORE_AN_EXPRESSION = frozenset(("if", "while", "match", "return", "else", "in", "break"))
_ESCAPE = regex(r"\\x(\w\w)|\\u\{(\w+)\}|\\(.)")


class Scope(NamedTuple):
    # The modules and functions around an item.
    path: Path = ()
    # Inside a body, where no path leads.
    is_local: bool = False
    # Whether the crate's root can name what is public here.
    is_open: bool = True


class Extern(NamedTuple):
    """A function or static that is declared in an `extern` block, or exported."""

    name: str
    symbol: str
    scope: Scope
    abi: str
    is_function: bool
    # A static's type, or a function's tokens from `fn` on, less its name.
    written: Tokens
    is_definition: bool = False


class Record(NamedTuple):
    """A struct, union or enum."""

    name: str
    scope: Scope
    keyword: str
    reprs: frozenset[str]
    fields: dict[str, Tokens]
    is_generic: bool

    @property
    def may_be_from_c(self) -> bool:
        is_plain = self.keyword != "enum" and not self.is_generic
        return is_plain and "C" in self.reprs and not all(n.startswith("_") for n in self.fields)


class Alias(NamedTuple):
    name: str
    scope: Scope
    written: Tokens


class Items:
    def __init__(self, expanded: str) -> None:
        self.externs: list[Extern] = []
        self.records: dict[str, list[Record]] = {}
        self.aliases: dict[str, list[Alias]] = {}
        self.modules: set[str] = set()
        self.constants: set[Path] = set()
        pending = [self._scan(tokenize(expanded), Scope())]
        while pending:
            if inner := next(pending[-1], None):
                pending.append(self._scan(*inner))
            else:
                pending.pop()

    def _scan(self, tokens: Tokens, scope: Scope) -> Iterator[tuple[Tokens, Scope]]:
        """Note the items among some tokens, and yield the groups to scan in their turn."""
        start = 0
        body = local = scope._replace(is_local=True)
        for index, token in enumerate(tokens):
            if token.text in _KEYWORDS:
                self._item(tokens, start, index, scope)
                if token.text == "fn" and at(tokens, index + 1).name.isidentifier():
                    body = local._replace(path=(*scope.path, tokens[index + 1].name))
            elif token.text == "const" and at(tokens, index + 2).text == ":":
                self.constants.add((*scope.path, tokens[index + 1].name))
            elif not token.inner or _is_macro_or_attribute(tokens, index):
                pass
            elif at(tokens, index - 2).text == "mod":
                self.modules.add(name := tokens[index - 1].name)
                inner = _scope_of(tokens[start:index], scope)
                yield token.inner, inner._replace(path=(*scope.path, name))
            elif extern_abi(tokens, index) is None:
                yield token.inner, body
            if token.text in (";", "{"):
                start, body = index + 1, local

    def _item(self, tokens: Tokens, start: int, index: int, scope: Scope) -> None:
        keyword, name, head = tokens[index].text, at(tokens, index + 1), tokens[start:index]
        if keyword == "extern":
            block = index + 1 + name.is_string
            if (abi := extern_abi(tokens, block)) and abi not in _NOT_FOREIGN:
                self._foreign_items(tokens[block].inner, abi, scope)
        elif not name.name.isidentifier():
            return
        elif keyword in ("fn", "static"):
            attributes = _attributes(head)
            if "no_mangle" in attributes or "export_name" in attributes:
                end = find(tokens, index, "{", "where", "=")
                export = _extern(tokens[start:end], index - start, abi_before(head), scope)
                self.externs.append(export._replace(is_definition=True))
        elif keyword == "type":
            if at(tokens, index + 2).text == "=" and not scope.is_local:
                written = tokens[index + 3 : find(tokens, index, ";")]
                self.aliases.setdefault(name.name, []).append(Alias(name.name, scope, written))
        elif keyword != "mod":
            fields = at(tokens, find(tokens, index, "{", "(", ";"))
            reprs = frozenset(each.text for each in _attributes(head).get("repr", ()))
            is_generic = at(tokens, index + 2).text == "<"
            record = Record(
                name.name, _scope_of(head, scope), keyword, reprs, _fields(fields), is_generic
            )
            self.records.setdefault(name.name, []).append(record)

    def _foreign_items(self, tokens: Tokens, abi: str, scope: Scope) -> None:
        for item in split(tokens, ";"):
            index = find(item, 0, "fn", "static")
            if index + 1 < len(item):
                found = _extern(item, index, abi, _scope_of(item[:index], scope))
                if not found.symbol.startswith("llvm."):
                    self.externs.append(found)


def extern_abi(tokens: Tokens, index: int) -> str | None:
    """The ABI, if the token is the body of an `extern` block."""
    before = at(tokens, index - 1)
    if at(tokens, index).text != "{":
        return None
    if before.is_string and at(tokens, index - 2).text == "extern":
        return before.string
    return "C" if before.text == "extern" else None


def _is_macro_or_attribute(tokens: Tokens, index: int) -> bool:
    third, second, first = (at(tokens, index - back).text for back in (3, 2, 1))
    is_call = first == "!" and second.isidentifier() and second not in _BEFORE_AN_EXPRESSION
    return is_call or third == "macro_rules" or first == "#" or second + first == "#!"


def _extern(item: Tokens, index: int, abi: str, scope: Scope) -> Extern:
    is_function = item[index].text == "fn"
    named = index + 1 + (item[index + 1].text == "mut")
    name, attributes = at(item, named).name, _attributes(item[:index])
    given = attributes.get("link_name") or attributes.get("export_name")
    symbol = _unescaped(given[-1]) if given else name
    written = [item[index], *item[named + 1 :]] if is_function else item[named + 2 :]
    return Extern(name, symbol, scope, abi, is_function, written)


def abi_before(head: Tokens) -> str:
    """From the tokens before a `fn`."""
    last = at(head, len(head) - 1)
    return last.string if last.is_string else "C" if last.text == "extern" else "Rust"


def _attributes(head: Tokens) -> dict[str, list[Token]]:
    """Each one's arguments or value."""
    found: dict[str, list[Token]] = {}
    for token in head:
        inner = token.inner if token.text == "[" else ()
        if at(inner, 0).text == "unsafe":
            inner = at(inner, 1).inner
        if inner:
            found.setdefault(inner[0].text, []).extend(at(inner, 1).inner or inner[2:])
    return found


def _scope_of(head: Tokens, around: Scope) -> Scope:
    return around._replace(is_open=not around.path or (around.is_open and _is_public(head)))


def _is_public(head: Tokens) -> bool:
    scope = at(head, (index := find(head, 0, "pub")) + 1)
    return index < len(head) and (scope.text != "(" or at(scope.inner, 0).text == "crate")


def _fields(group: Token) -> dict[str, Tokens]:
    """By the names that debug info gives them."""
    fields = [without_prefix(each) for each in split(group.inner, ",")]
    if group.text == "(":
        return {f"__{position}": each for position, each in enumerate(fields)}
    return {each[0].name: each[2:] for each in fields if each}


def _unescaped(literal: Token) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else {"n": "\n", "t": "\t"}.get(escape[3], escape[3])

    return literal.string if literal.text[0] == "r" else _ESCAPE.sub(character, literal.string)
