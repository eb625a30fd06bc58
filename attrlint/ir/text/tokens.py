"""A cursor over masked text that reads types, attributes and values."""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrlint.ir import words
from attrlint.ir.layout import parse_layout
from attrlint.ir.model import VOID, Attribute, Type
from attrlint.ir.text.source import BLANK, TOKEN, Source, canonical, unquote
from attrlint.ir.values import integer
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

MAX_TYPE_DEPTH = 128

_SIZED_INTEGER = regex(r"[ib][0-9]{1,8}")
_HEXADECIMAL = regex(r"u0x[0-9a-fA-F]{1,16}")
_UNSPACED = regex(r"(?<=[(\[<]) | (?=[)\]>,:]|\Z)")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_SIMPLE_TYPES = {
    "void": VOID,
    **{f"i{bits}": Type("int", f"i{bits}", bits) for bits in (1, 8, 16, 32, 64, 128)},
    **{name: Type("float", name, bits) for name, bits in words.FLOAT_BITS.items()},
    **{name: Type("other", name) for name in words.OTHER_TYPES},
}
_POINTER = Type("ptr", "ptr")
_TYPE_OPENERS = frozenset({*_SIMPLE_TYPES, "ptr", "target", "{", "[", "<"})
_TYPE_SUFFIXES = frozenset({"*", "(", "addrspace"})
_MAX_DIGITS = 20
_NANS_WITH_PAYLOAD = frozenset({"+nan", "-nan", "+snan", "-snan"})
_CONSTANT_FLAGS = frozenset({"inbounds", "nuw", "nsw", "nusw", "exact"})
_KEYWORD = regex(r"[a-z][a-z0-9_]{2,40}")
# How alike two words are if two letters are swapped (`laod`), and if one is lost (`zxt`).
_SWAPPED, _ONE_LOST = 0.75, 0.85


def starts_type(token: str) -> bool:
    return token in _TYPE_OPENERS or token[:1] == "%" or bool(_SIZED_INTEGER.fullmatch(token))


def starts_value(token: str) -> bool:
    return token in words.VALUE_WORDS or token[:1] in "%@-+0123456789{[<!" or token[1:3] == "0x"


@lru_cache(maxsize=1 << 10)
def is_new_word(token: str) -> bool:
    """Whether a word may be a keyword of a later LLVM: it is unknown, and no misspelling."""
    is_known = token in words.KNOWN or starts_type(token) or starts_value(token)
    if is_known or not _KEYWORD.fullmatch(token):
        return False
    from difflib import get_close_matches

    return not (
        get_close_matches(token, words.RELIED_ON, cutoff=_SWAPPED)
        or get_close_matches(token, [*words.OPCODES, *words.FLOAT_BITS], cutoff=_ONE_LOST)
    )


def address_space_uses(source: Source, space: int) -> Iterator[int]:
    """Every offset at which an address space is named, by its number or otherwise."""
    spelled = rf'addrspace{BLANK}*\({BLANK}*(?:0*{space}(?![0-9])|["u])'
    for match in re.finditer(spelled, source.text):
        if Tokens(source, match.start()).address_space() == space:
            yield match.start()


class Tokens:
    """`token` is the next one, empty at the end; `end` is where the previous one stopped."""

    def __init__(self, source: Source, offset: int) -> None:
        self.source = source
        self.seek(offset)

    def seek(self, offset: int) -> None:
        self._matches = TOKEN.finditer(self.source.text, offset)
        self._match = next(self._matches)
        self.token: str = self._match[1]

    @property
    def start(self) -> int:
        return self._match.start(1)

    @property
    def end(self) -> int:
        return self._match.start()

    def take(self) -> str:
        token = self.token
        if not token:
            raise self.source.error("the file ends in the middle of a statement", self.end - 1)
        self._match = match = next(self._matches)
        self.token = match[1]
        return token

    def peek(self) -> str:
        """The token after the next."""
        match = TOKEN.match(self.source.text, self._match.end())
        return match[1] if match else ""

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self.take()
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f"`{token}`")

    def unexpected(self, wanted: str) -> InputError:
        if not self.token:
            return self.source.error(f"expected {wanted}, but the file ends", self.end - 1)
        found = self.source.written(self.start, self.start + min(len(self.token), 40))
        return self.source.error(f"expected {wanted}, found `{found}`", self.start)

    def number(self) -> int:
        if _HEXADECIMAL.fullmatch(self.token):
            return int(self.take()[1:], 16)
        if not (self.token.isdecimal() and len(self.token) <= _MAX_DIGITS):
            raise self.unexpected("a number")
        return int(self.take())

    def skip_group(self) -> None:
        """Pass the bracket at the cursor and all that it encloses."""
        depth = 0
        while True:
            token = self.take()
            depth += (token in _CLOSERS) - (token in ")]}>")
            if depth <= 0:
                return

    def respelled_group(self) -> str:
        """Pass a group, and return its text with the spacing that LLVM prints."""
        start = self.start
        self.skip_group()
        found = TOKEN.findall(self.source.text, start, self.end)
        spaced = " ".join(f'"{unquote(token)}"' if token[:1] == '"' else token for token in found)
        return _UNSPACED.sub("", spaced)

    def typed_value(self, of: Type) -> str:
        """Read a value, with one spelling for a null pointer and for each integer."""
        value = self.value()
        if of.kind == "ptr":
            return "null" if value == "zeroinitializer" else value
        number = integer(value) if of.kind == "int" else None
        if number is None:
            return value
        return str(number) if of.number > 1 else "true" if number else "false"

    def type(self, depth: int = 0) -> Type:
        found = _SIMPLE_TYPES.get(self.token)
        if found:
            self.take()
        else:
            found = self._compound_type(depth + 1)
        while self.token in _TYPE_SUFFIXES:
            depth += 1
            self._check_depth(depth)
            if self.token == "(":
                found = self._function_type(found, depth)
            else:
                space = self.address_space()
                self.expect("*")
                text = f"{found.text} addrspace({space})*" if space else f"{found.text}*"
                found = Type("ptr", text, space, (found,))
        return found

    def address_space(self) -> int:
        if not self.accept("addrspace"):
            return 0
        self.expect("(")
        space = self._named_space() if self.token.startswith('"') else self.number()
        self.expect(")")
        return space

    def attribute(self) -> Attribute:
        name = self.take()
        if name.startswith('"'):
            return Attribute(f'"{unquote(name)}"', unquote(self.take()) if self.accept("=") else "")
        if self.token != "(":
            has_operand = name == "align" or (name == "alignstack" and self.accept("="))
            return Attribute(name, self.number() if has_operand else None)
        if name in words.TYPED_ATTRIBUTES:
            self.take()
            pointee = self.type()
            self.expect(")")
            return Attribute(name, pointee)
        operand = self.respelled_group()[1:-1]
        if (number := integer(operand)) is not None:
            return Attribute(name, number)
        # Shapes are shared between calls that differ in their numbers, so a range is not kept.
        return Attribute(name, None if name == "range" else operand)

    def value(self) -> str:
        """A name in its canonical spelling, or the masked text of a constant."""
        start, token = self.start, self.token
        if not token or not starts_value(token):
            return self._new_constant()
        if token in _CLOSERS:
            self.skip_group()
            return self.source.text[start : self.end]
        self.take()
        if token[0] in "%@":
            return canonical(token)
        if token in ("dso_local_equivalent", "no_cfi"):
            return self.value()
        if token == "!" and self.token != "{":
            return token + self.take()
        if token == "c":
            self.take()
        elif token == "asm":
            while self.take() != ",":
                pass
            self.take()
        elif token in words.VALUE_WORDS and token not in words.CONSTANTS:
            while self.token != "(":
                if self.take() == "inrange":
                    self.skip_group()
            self.skip_group()
        elif token in _NANS_WITH_PAYLOAD or (
            token[0] == "!" and self.token == ("{" if token == "!" else "(")
        ):
            self.skip_group()
        return self.source.text[start : self.end]

    def at_new_argument(self) -> bool:
        """Whether an unknown word ends a call's argument, as a constant does and no attribute."""
        if not is_new_word(self.token):
            return False
        ahead = Tokens(self.source, self.start)
        ahead._skip_word_and_operands()
        return ahead.token in (",", ")")

    def _new_constant(self) -> str:
        """Pass a constant of a later LLVM: a word, and perhaps operands in parentheses."""
        start = self.start
        is_cut_off = start + len(self.token) == len(self.source.text)
        # A word that is also a name has lost its sigil.
        if is_cut_off or not is_new_word(self.token) or self.token in self.source.names:
            raise self.unexpected("a value")
        self._skip_word_and_operands()
        return self.source.text[start : self.end]

    def _skip_word_and_operands(self) -> None:
        self.take()
        while self.token in _CONSTANT_FLAGS:
            self.take()
        if self.token == "(":
            self.skip_group()

    def _named_space(self) -> int:
        """Read the name in `addrspace("A")` or its kin, and return the data layout's number."""
        start, name = self.start, unquote(self.take())
        space = parse_layout(self.source.setting("datalayout")).named_spaces.get(name)
        if space is None:
            raise self.source.error(f"the data layout names no address space `{name[:40]}`", start)
        return space

    def _check_depth(self, depth: int) -> None:
        if depth > MAX_TYPE_DEPTH:
            raise self.source.error(f"a type nests more than {MAX_TYPE_DEPTH} deep", self.start)

    def _compound_type(self, depth: int) -> Type:
        if not starts_type(self.token):
            raise self.unexpected("a type")
        self._check_depth(depth)
        token = self.take()
        if token == "ptr":
            space = self.address_space()
            return Type("ptr", f"ptr addrspace({space})", space) if space else _POINTER
        if token[0] == "%":
            return Type("named", canonical(token))
        if token == "{":
            return self._struct(depth, packed=False)
        if token == "<" and self.accept("{"):
            packed = self._struct(depth, packed=True)
            self.expect(">")
            return packed
        if token in ("<", "["):
            return self._sequence(token, depth)
        if token == "target":
            return Type("other", f"target{self.respelled_group()}")
        return Type("int", f"{token[0]}{int(token[1:])}", int(token[1:]))

    def _struct(self, depth: int, packed: bool) -> Type:
        fields: list[Type] = []
        while not self.accept("}"):
            if fields:
                self.expect(",")
            fields.append(self.type(depth))
        text = f"{{ {', '.join(field.text for field in fields)} }}" if fields else "{}"
        return Type("struct", f"<{text}>" if packed else text, 0, tuple(fields), packed)

    def _sequence(self, opener: str, depth: int) -> Type:
        scalable = self.accept("vscale")
        if scalable:
            self.expect("x")
        length = self.number()
        self.expect("x")
        element = self.type(depth)
        self.expect(_CLOSERS[opener])
        scale = "vscale x " if scalable else ""
        text = f"{opener}{scale}{length} x {element.text}{_CLOSERS[opener]}"
        return Type("array" if opener == "[" else "vector", text, length, (element,), scalable)

    def _function_type(self, result: Type, depth: int) -> Type:
        self.take()
        params: list[Type] = []
        variadic = False
        while not self.accept(")"):
            if params:
                self.expect(",")
            if self.accept("..."):
                variadic = True
            else:
                params.append(self.type(depth))
        texts = [param.text for param in params]
        listed = ", ".join([*texts, "..."] if variadic else texts)
        return Type("function", f"{result.text} ({listed})", 0, (result, *params), variadic)
