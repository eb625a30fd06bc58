"""The items that matter to bindings, read from a crate's expanded source."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from attrlint.model.crates import Import, Namespace, Path
from attrlint.source.languages.rust.syntax import (
    Token,
    Tokens,
    abi_before,
    as_written,
    at,
    extern_abi,
    find,
    split,
    tokenize,
    without_prefix,
)
from attrlint.support.regexes import regex

# Their other side is Rust or LLVM, not C.
_NOT_FOREIGN = ("Rust", "rust-intrinsic", "rust-call", "unadjusted", "platform-intrinsic")
_KEYWORDS = frozenset(("mod", "extern", "struct", "union", "enum", "type", "fn", "static"))
# What these traits do with a type says nothing of how the crate uses it.
_ROUTINE = frozenset(("automatically_derived", "Default", "Clone", "Debug", "PartialEq", "Hash"))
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
    # What is written before its name, such as `pub static mut`.
    head: str = ""

    @property
    def generics(self) -> str:
        """A function's lifetimes, such as `<'a>`."""
        return as_written(self.written[1 : find(self.written, 0, "(")]) if self.is_function else ""


class Field(NamedTuple):
    written: Tokens
    # Such as `pub`.
    head: str = ""


class Record(NamedTuple):
    """A struct, union or enum."""

    name: str
    scope: Scope
    keyword: str
    reprs: frozenset[str]
    # By the names that debug info gives them.
    fields: dict[str, Field]
    # Lifetimes do not count.
    is_generic: bool
    head: str
    # For an enum: what follows the name of each variant.
    variants: dict[str, Tokens]

    @property
    def may_be_from_c(self) -> bool:
        """Whether a record may mirror one of C's.

        Without `repr(C)` it takes two named fields, each of a type that C could have.
        """
        if self.keyword == "enum" or self.is_generic or all(n[0] == "_" for n in self.fields):
            return False
        is_plain = len(self.fields) > 1 and all(is_like_c(f.written) for f in self.fields.values())
        return "C" in self.reprs or is_plain


class Alias(NamedTuple):
    name: str
    scope: Scope
    written: Tokens
    head: str


class Const(NamedTuple):
    name: str
    scope: Scope
    written: Tokens
    # The type that it is associated with, if any.
    owner: str = ""
    value: Tokens = ()

    @property
    def is_forwarded(self) -> bool:
        """Whether its value is only the path of another constant of its name."""
        words = [token.name for token in self.value]
        return words[-2:] == ["::", self.name] and set(words[1::2]) == {"::"}


def is_like_c(written: Tokens) -> bool:
    """Whether a type is free of generic arguments but for `Option`'s, and of trait objects."""
    return not any(
        token.text in ("dyn", "str", "String", "&")
        or (token.text == "<" and at(written, index - 1).text != "Option")
        for index, token in enumerate(written)
    )


class Items:
    def __init__(self, expanded: str) -> None:
        self.externs: list[Extern] = []
        # The `extern "C"` functions with a body that have no symbol for C.
        self.unexported: list[Path] = []
        self.records: dict[str, list[Record]] = {}
        self.aliases: dict[str, list[Alias]] = {}
        self.modules: set[str] = set()
        self.namespaces: defaultdict[Path, Namespace] = defaultdict(lambda: Namespace({}, []))
        self.constants: list[Const] = []
        # The types that have `const fn bits`, as those of the bitflags crate do.
        self.flags: set[str] = set()
        self._expanded = expanded
        self._code: list[str] = []
        pending = [self._scan(tokenize(expanded), Scope())]
        while pending:
            if inner := next(pending[-1], None):
                pending.append(self._scan(*inner))
            else:
                pending.pop()

    @property
    def code(self) -> str:
        """The functions, methods and statics, less those of routine traits."""
        return "\n".join(self._code)

    def _scan(self, tokens: Tokens, scope: Scope) -> Iterator[tuple[Tokens, Scope]]:
        """Note the items among some tokens, and yield the groups to scan in their turn."""
        start = 0
        body = local = scope._replace(is_local=True)
        for index, token in enumerate(tokens):
            if token.text in _KEYWORDS:
                self._item(tokens, start, index, scope)
                if token.text == "fn" and at(tokens, index + 1).name.isidentifier():
                    body = local._replace(path=(*scope.path, tokens[index + 1].name))
            elif token.text == "const" and not scope.is_local:
                self._constant(tokens, start, index, scope)
            elif token.text == "use" and not scope.is_local:
                tree, is_public = (
                    tokens[index + 1 : find(tokens, index, ";")],
                    _is_public(tokens[start:index]),
                )
                self._use(tree, Import((), is_public), scope.path)
            elif not token.inner or _is_macro_or_attribute(tokens, index):
                pass
            elif at(tokens, index - 2).text == "mod":
                self.modules.add(name := tokens[index - 1].name)
                self._declare(name, tokens[start:index], scope)
                inner = _scope_of(tokens[start:index], scope)
                yield token.inner, inner._replace(path=(*scope.path, name))
            elif extern_abi(tokens, index) is None:
                if token.text == "{" and not scope.is_local:
                    self._block(tokens[start:index], token, scope)
                yield token.inner, body
            if token.text in (";", "{"):
                start, body = index + 1, local

    def _item(self, tokens: Tokens, start: int, index: int, scope: Scope) -> None:
        keyword, name, head = tokens[index].text, at(tokens, index + 1), tokens[start:index]
        if keyword == "extern":
            block = index + 1 + name.is_string
            if (abi := extern_abi(tokens, block)) and abi not in _NOT_FOREIGN:
                self._foreign_items(tokens[block].inner, abi, scope)
        elif keyword == "mod" or not name.name.isidentifier():
            return
        elif keyword in ("fn", "static"):
            self._value(tokens, start, index, scope)
        elif keyword != "type":
            self.records.setdefault(name.name, []).append(_record(tokens, start, index, scope))
            self._declare(name.name, head, scope)
        elif at(tokens, index + 2).text == "=" and not scope.is_local:
            written = tokens[index + 3 : find(tokens, index, ";")]
            alias = Alias(name.name, _scope_of(head, scope), written, _head([*head, tokens[index]]))
            self.aliases.setdefault(name.name, []).append(alias)
            self._declare(name.name, head, scope)

    def _declare(self, name: str, head: Tokens, scope: Scope) -> None:
        if not scope.is_local:
            path = ("crate", *scope.path, name)
            self.namespaces[scope.path].names[name] = Import(path, _is_public(head))

    def _value(self, tokens: Tokens, start: int, index: int, scope: Scope) -> None:
        """A function or static that the crate defines."""
        head, is_function = tokens[start:index], tokens[index].text == "fn"
        attributes, abi = _attributes(head), abi_before(head)
        if "no_mangle" in attributes or "export_name" in attributes:
            end = find(tokens, index, "{", "where", "=")
            export = _extern(tokens[start:end], index - start, abi, scope)
            self.externs.append(export._replace(is_definition=True))
        elif is_function and abi not in _NOT_FOREIGN:
            self.unexported.append((*scope.path, tokens[index + 1].name))
        if not (is_function or scope.is_local):
            end = at(tokens, find(tokens, index, ";")).end
            self._code.append(self._expanded[tokens[index].start : end])

    def _block(self, head: Tokens, body: Token, scope: Scope) -> None:
        """Braces in a module, such as those of a function or an `impl`."""
        words = [token.text for token in without_prefix(head)]
        is_impl = "impl" in words[:2]
        if is_impl and not _ROUTINE.isdisjoint({*words, *_attributes(head)}):
            return
        if is_impl or ("fn" in words and not {"=", "struct", "union"} & {*words}):
            self._code.append(self._expanded[body.start : body.end])
        if is_impl and len(words) == 2:
            start = 0
            for index, token in enumerate(body.inner):
                if token.text == "const":
                    self._constant(body.inner, start, index, scope, words[1].removeprefix("r#"))
                elif token.text in (";", "{"):
                    start = index + 1

    def _constant(
        self, tokens: Tokens, start: int, index: int, scope: Scope, owner: str = ""
    ) -> None:
        name, after = at(tokens, index + 1).name, at(tokens, index + 2).text
        if (name, after) == ("fn", "bits"):
            self.flags.add(owner)
        if after != ":" or name == "_" or at(tokens, index - 1).text in ("<", ","):
            return
        equals, end = find(tokens, index, "="), find(tokens, index, ";")
        inner = _scope_of(tokens[start:index], scope)
        written, value = tokens[index + 3 : equals], tokens[equals + 1 : end]
        self.constants.append(Const(name, inner, written, owner, value))

    def _use(self, tree: Tokens, prefix: Import, module: Path) -> None:
        namespace, renaming = self.namespaces[module], find(tree, 0, "as")
        names = [token.name for token in tree[:renaming] if token.text != "::"]
        *route, last = *prefix.path, *(names or ["{"])
        if last == "{":
            for branch in split(at(tree, len(tree) - 1).inner, ","):
                self._use(branch, prefix._replace(path=tuple(route)), module)
        elif last == "*":
            namespace.globs.append(prefix._replace(path=tuple(route)))
        elif path := tuple(route if last == "self" else (*route, last)):
            namespace.names[at(tree, renaming + 1).name or path[-1]] = prefix._replace(path=path)

    def _foreign_items(self, tokens: Tokens, abi: str, scope: Scope) -> None:
        for item in split(tokens, ";"):
            index = find(item, 0, "fn", "static")
            if index + 1 < len(item):
                found = _extern(item, index, abi, _scope_of(item[:index], scope))
                if not found.symbol.startswith("llvm."):
                    self.externs.append(found)


def _record(tokens: Tokens, start: int, index: int, scope: Scope) -> Record:
    keyword, head, opening = (
        tokens[index].text,
        tokens[start:index],
        find(tokens, index, "{", "(", ";"),
    )
    group = at(tokens, opening)
    reprs = frozenset(token.text for token in _attributes(head).get("repr", ()))
    parameters = tokens[index + 2 : opening]
    is_generic = any(token.name.isidentifier() for token in parameters)
    fields, variants = fields_of(group), {}
    if keyword == "enum":
        # `<` may be a shift here, so it is no bracket.
        commas = [-1, *(n for n, token in enumerate(group.inner) if token.text == ","), None]
        listed = (without_prefix(group.inner[(a or 0) + 1 : b]) for a, b in pairwise(commas))
        fields, variants = {}, {variant[0].name: variant[1:] for variant in listed if variant}
    name, qualifiers = tokens[index + 1].name, _head(tokens[start : index + 1])
    return Record(
        name, _scope_of(head, scope), keyword, reprs, fields, is_generic, qualifiers, variants
    )


def _head(tokens: Tokens) -> str:
    """The qualifiers that follow an item's attributes."""
    return as_written([token for token in tokens if token.text not in ("#", "!", "[")])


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
    return Extern(name, symbol, scope, abi, is_function, written, head=_head(item[:named]))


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


def fields_of(group: Token) -> dict[str, Field]:
    """The fields of a struct or a variant, by the names that debug info gives them."""
    fields = {}
    for position, whole in enumerate(split(group.inner, ",")):
        rest = without_prefix(whole)
        head = _head(whole[: len(whole) - len(rest)])
        if group.text == "(":
            fields[f"__{position}"] = Field(rest, head)
        elif rest:
            fields[rest[0].name] = Field(rest[2:], head)
    return fields


def _unescaped(literal: Token) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else {"n": "\n", "t": "\t"}.get(escape[3], escape[3])

    return literal.string if literal.text[0] == "r" else _ESCAPE.sub(character, literal.string)
