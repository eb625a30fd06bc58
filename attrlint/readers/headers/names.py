"""The names in preprocessed headers: which are worth a probe, and which are macros."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from attrlint.model.regexes import regex

_IDENTIFIER = regex(r"[^\W\d][\w$]*|\$[\w$]*")
_DIRECTIVE = regex(
    r'^#(?: ([0-9]+) "(.*)"[ 0-9]*|(define|undef) ([\w$]+)(\(?)(.*)|.*)$', re.MULTILINE
)
_LABEL = regex(r'asm_{0,2}\s*\(((?:\s*"[^"\n]*")+)\s*\)')
_TAG = regex(r"\b(struct|union)\s+(?:__\w+\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\s*)*(\w+)")
_ESCAPE = regex(rb"\\([0-7]{3}|.)")
_DECORATION = regex(r"^\x01@?(?=.*@[0-9]+$)|@@?[0-9]+$")


class Macro(NamedTuple):
    path: str
    line: int
    # None if it takes arguments.
    body: str | None

    @property
    def may_be_a_number(self) -> bool:
        """Anything else could derail the parser, and with it the other probes."""
        body = re.sub(r"'(?:\\.|[^'])+'", "0", self.body or "")
        return bool(body) and not set(body) & set('{};"') and body.count("(") == body.count(")")


class Names:
    def __init__(self, preprocessed: str) -> None:
        self.macros: dict[str, Macro] = {}
        code = "".join(self._read(preprocessed.replace("\r\n", "\n")))
        self.identifiers = set(_IDENTIFIER.findall(code))
        self._code = code
        # For each asm label, the names in its declaration.
        self._labelled: defaultdict[str, list[str]] = defaultdict(list)
        for label in _LABEL.finditer(code):
            start = max(code.rfind(end, 0, label.start()) for end in ";{}")
            symbol = "".join(label[1].split('"')[1::2])
            self._labelled[symbol] += _IDENTIFIER.findall(code, start + 1, label.start())[:-1]

    def may_declare(self, symbol: str) -> list[str]:
        """The names that may have a symbol, be it by an asm label or Windows' `@8`."""
        own = [name for name in (symbol, undecorated(symbol)) if name in self.identifiers]
        return [*own, *self._labelled.get(symbol, ()), *self._labelled.get(f"_{symbol}", ())]

    @cached_property
    def tags(self) -> dict[str, str]:
        """`struct` or `union`, for each name that follows one."""
        return {name: keyword for keyword, name in _TAG.findall(self._code)}

    def may_be_a_number(self, name: str) -> bool:
        macro = self.macros.get(name)
        return macro.may_be_a_number if macro else name in self.identifiers

    def _read(self, text: str) -> list[str]:
        """Note the macros, and return the text between the directives."""
        code, path, line, end = [], "", 1, 0
        for match in _DIRECTIVE.finditer(text):
            code.append(text[end : match.start()])
            line, end = line + code[-1].count("\n"), match.end()
            number, file, verb, name, parenthesis, body = match.groups()
            if number:
                path, line = _unescaped(file), int(number) - 1
            elif verb == "undef":
                self.macros.pop(name, None)
            elif verb and not path.startswith("<"):
                self.macros[name] = Macro(path, line, None if parenthesis else body.strip())
        return [*code, text[end:]]


def undecorated(symbol: str) -> str:
    """clang spells out the `@8` of a 32-bit Windows symbol, which rustc leaves to LLVM."""
    return _DECORATION.sub("", symbol)


def _unescaped(path: str) -> str:
    def byte(escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        return bytes([int(code, 8)]) if len(code) == 3 else {b"t": b"\t"}.get(code, code)

    encoding = ("utf-8", "surrogateescape")
    return _ESCAPE.sub(byte, path.encode(*encoding)).decode(*encoding)
