"""Where function bodies name a global other than to call it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple, cast

from attrlint.ir.bodies import Bodies
from attrlint.ir.model import Function, Instruction
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.instructions import parse_instruction
from attrlint.ir.text.source import Source, unquote
from attrlint.ir.text.tokens import Tokens
from attrlint.model.regexes import regex

_NAME = r'(?:[-a-zA-Z0-9_.$]++|"[^"]*")'
# Five in six would be clang's string literals as arguments, which no question is asked about.
_MENTION = regex(rf"@(?!(?:\.str|__func__)[\w.]*+(?:\)|, (?!align|i8 \d|!)))({_NAME})(?!\()")
_RESULT = rf"%{_NAME} = "
# The start of a line on which an instruction begins for certain.
_INSTRUCTION = regex(rf"[ \t]+(?:{_RESULT}|(?:store|(?:tail )?call|invoke|ret) )")
# A line as LLVM prints it, up to the global's name.
_PLAIN = regex(
    rf"""[ \t]++(?:
    store\ (?P<stored>)ptr\ |
    store\ (?:volatile\ )?(?P<written>\w++)\ [^,(@]++,\ ptr\ |
    (?P<result>%{_NAME})\ =\ (?:
        load\ (?:volatile\ )?(?P<read>\w++),\ ptr\ |
        getelementptr\ [^,(@]++,\ ptr\ (?:addrspace\(\d+\)\ )?(?P<indexed>)|
        icmp\ [^@]*+(?P<compared>)
    )|
    (?:%{_NAME}\ =\ )?(?:tail\ )?(?:call|invoke)\ [^@%]*+@(?P<callee>{_NAME})
        \((?P<argument>(?>(?:[-\w\ %@.,]|\([\w\ ]*\))*))
    )""",
    re.ASCII | re.VERBOSE,
)
_DESTINATION = regex(rf"@{_NAME}, ptr ([%@]{_NAME}),")
# Not where the address is what is stored, as a vtable's is.
_MAY_WRITE = regex(r"store (?!ptr getelementptr)|atomicrmw|cmpxchg|llvm\.mem|= getelementptr")
_LOAD = regex(rf"\n[ \t]++{_RESULT}load ")
_LONGEST_LINE = 2000
_FIRST_USE_BYTES = 1 << 16
_NEARBY_BYTES = 1 << 10
_CACHED_INSTRUCTIONS = 256

Role = Literal["read", "written", "stored", "indexed", "compared", "argument", "unknown"]


class Glance(NamedTuple):
    """What a plainly written instruction does with a global, seen without parsing it."""

    role: Role
    # The type that is read or written, where the address is stored, the name of the indexed
    # address, or the callee.
    detail: str = ""
    # An argument's, from 1.
    position: int = 0


_UNKNOWN = Glance("unknown")


class Mentions:
    """A mention is the offset of a global's `@`."""

    def __init__(self, source: Source, symbols: Symbols, bodies: Bodies) -> None:
        self._source = source
        self._symbols = symbols
        self._bodies = bodies
        # One `phi` can hold thousands of mentions.
        self._parsed = lru_cache(_CACHED_INSTRUCTIONS)(partial(_with_its_end, source))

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

    def users(self, mentions: Iterable[int]) -> Iterator[tuple[Function, Instruction]]:
        """The instructions that hold some mentions, each once, with their functions."""
        found = filter(None, map(self.user, mentions))
        yield from {user.offset: (holder, user) for holder, user in found}.values()

    def user(self, mention: int) -> tuple[Function, Instruction] | None:
        holder = self._symbols.function_at(mention)
        if holder is None:
            return None
        body, start = self._bodies.of(holder), self._line_start(mention)
        if mention < body.start:
            return None
        if start >= body.start and _INSTRUCTION.match(self._source.text, start):
            found, end = self._parsed(start)
            if found.offset < mention < end:
                return holder, found if found.name else body.at(found.offset)
        if self._source.text.startswith("#dbg_", Tokens(self._source, start).start):
            return None
        index = bisect_right(body.instructions, mention, key=lambda each: each.offset)
        if not index:
            return None
        found = body.instructions[index - 1]
        return (holder, found) if mention < self._parsed(found.offset)[1] else None

    def glance(self, mention: int) -> Glance:
        text = self._source.text
        match = _PLAIN.fullmatch(text, self._line_start(mention), mention)
        if match is None:
            return _UNKNOWN
        role = cast(Role, match.lastgroup)
        if role == "argument":
            return Glance(role, unquote(match["callee"]), match[role].count(",") + 1)
        if role == "stored":
            destination = _DESTINATION.match(text, mention)
            return Glance(role, destination[1]) if destination else _UNKNOWN
        return Glance(role, match["result" if role == "indexed" else role])

    def without_loads(self, mentions: list[int], type_text: str) -> list[int]:
        """Less the plain loads of one type, which most mentions of a scalar are."""
        is_after, load = self._source.text.endswith, f" = load {type_text}, ptr "
        return [each for each in mentions if not is_after(load, 0, each)]

    def may_lead_to_write(self, mention: int, seen: Glance) -> bool:
        """Whether a global may be written at a mention, or after it at an indexed address."""
        role, detail, position = seen
        text = self._source.text
        if role == "argument":
            return position == 1 and detail.startswith("llvm.mem")
        if role == "indexed":
            return self._may_be_written_nearby(detail, mention)
        if role == "unknown" and _INSTRUCTION.match(text, start := self._line_start(mention)):
            return _MAY_WRITE.search(text, start, mention) is not None
        return role in ("written", "unknown")

    def _may_be_written_nearby(self, address: str, start: int) -> bool:
        """An address can be hoisted far from its uses, but those lie close together."""
        text, end = self._source.text, start + _FIRST_USE_BYTES
        while (use := text.find(address, start, end)) >= 0:
            line, start = max(text.rfind("\n", start, use), start), use + len(address)
            if text.startswith((",", "\n", ")"), start):
                if not _LOAD.match(text, line) and _MAY_WRITE.search(text, line, use):
                    return True
                end = min(end, start + _NEARBY_BYTES)
        return False

    def _line_start(self, mention: int) -> int:
        """Within a very long line, the mention's own offset, where no instruction starts."""
        earliest = mention - _LONGEST_LINE if mention > _LONGEST_LINE else 0
        return self._source.text.rfind("\n", earliest, mention) + 1 or mention


def _with_its_end(source: Source, start: int) -> tuple[Instruction, int]:
    tokens = Tokens(source, start)
    return parse_instruction(tokens), tokens.end
