"""Where function bodies name a global other than to call it, or copy an empty constant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from attrlint.ir.bodies import Bodies
from attrlint.ir.model import Function, Instruction, Type
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.source import Source, unquote
from attrlint.model.regexes import regex

# Five in six would be clang's string literals as arguments, which no question is asked about.
# One that is stored, or that `memcpy` or `memset` is to fill, is kept.
_MENTION = regex(
    r"@(?!(?<!store ptr @)(?:\.str|__func__)[\w.]*+"
    r"(?:\)|, (?!align|i8 \d|!|ptr [^,\n]*+, i\d+ [^,\n]*+, i1 )))"
    r'([-a-zA-Z0-9_.$]++|"[^"]*")(?!\()'
)
_EMPTY = r"\s*+(null|undef|poison)\s*+"
_TYPE = r"\s*+[\w*]++(?:\s++addrspace\s*\([^)]*+\))?"
_STORED = regex(rf"store{_TYPE}{_EMPTY},")
_CHOSEN = regex(
    rf"""=\s*+(?=[spbaf])(?:
    select[^,]*+,{_TYPE}{_EMPTY},{_TYPE}\s*+\1|
    phi{_TYPE}\s*+\[{_EMPTY},[^]]*+\](?>(?:\s*+,\s*+\[\s*+\2\b[^]]*+\])*)(?!\s*+,\s*+\[)|
    (?:bitcast|addrspacecast|freeze|ptrtoint){_TYPE}{_EMPTY})""",
    re.VERBOSE,
)
# A store that is any longer is parsed.
_STORE_LENGTH = 64


class Mentions:
    """A mention is an offset within an operand."""

    def __init__(self, source: Source, symbols: Symbols, bodies: Bodies) -> None:
        self._source = source
        self._symbols = symbols
        self._bodies = bodies

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """Some may be outside any instruction, as a `personality` is."""
        found = defaultdict(list)
        for match in _MENTION.finditer(self._source.text, *self._symbols.code):
            found[match[1]].append(match.start())
        for quoted in [name for name in found if name[0] == '"']:
            offsets = found.pop(quoted)
            found[unquote(quoted)] = sorted(found[unquote(quoted)] + offsets)
        return dict(found)

    @cached_property
    def copied_empties(self) -> dict[str, list[int]]:
        """By `null`, `undef` and `poison`: where a local may be given it and nothing else."""
        text, found = self._source.text, defaultdict(list)
        matches = list(_CHOSEN.finditer(text, *self._symbols.code))
        for function in self._bodies.with_opcode("alloca"):
            matches += _STORED.finditer(text, function.offset, self._symbols.limit(function))
        for match in matches:
            found[match[match.lastindex or 0]].append(match.start(match.lastindex or 0))
        return found

    def argument_at(self, mention: int) -> tuple[str, int] | None:
        """The callee and the position, if a mention is a plain argument. Nothing is parsed."""
        holder = self._symbols.function_at(mention)
        return self._bodies.of(holder).argument_at(mention) if holder else None

    def users(self, mentions: Iterable[int]) -> Iterator[tuple[Function, Instruction]]:
        """The instructions that hold some mentions, each once, with their functions."""
        found = {}
        for mention in mentions:
            holder = self._symbols.function_at(mention)
            if holder and (user := self._bodies.of(holder).holding(mention)):
                found[user.offset] = holder, user
        return iter(found.values())

    def as_other_type(self, mentions: list[int], of: Type) -> list[int]:
        """Less arguments, and plain loads and stores of one type: most mentions of a scalar."""
        text, load = self._source.text, f" = load {of.text}, ptr "
        others = [mention for mention in mentions if not text.endswith(load, 0, mention)]
        if not others:
            return []
        store = re.compile(rf"store {re.escape(of.text)} [-\w.%@]++, ptr \Z")
        others = [at for at in others if not store.search(text, max(at - _STORE_LENGTH, 0), at)]
        return [at for at in others if not self.argument_at(at)]
