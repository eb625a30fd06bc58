"""The instructions of one function body, parsed only as far as a question needs.

Names are searched for in the text while it is laid out as LLVM prints it, and while that is
quicker. Otherwise the whole body is parsed. The answers are the same.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cached_property
from typing import Literal

from attrlint.ir import words
from attrlint.ir.constants import parse_constant_expression
from attrlint.ir.model import Block, Instruction, Type
from attrlint.ir.text.instructions import (
    UNKNOWN,
    instruction_start,
    opcode_offsets,
    skip_debug_record,
    yields_value,
)
from attrlint.ir.text.printed import read_instruction
from attrlint.ir.text.source import Source, canonical, keyword
from attrlint.ir.text.tokens import Tokens
from attrlint.support.regexes import regex

# Parsing a body costs about as much as searching it this many times.
_SEARCHES_BEFORE_PARSING = 256
# After a name: its opcode, and then its first operand if that is a plain local pointer.
_ASSIGNED = regex(
    r" = (?!type\b)(?:tail )?(\w+)"
    r"(?:(?:(?<= bitcast)|(?:(?<= load)|(?<= getelementptr)) [^,\n{}(]*+,)"
    r" ptr (%[-\w.$]++)[ ,\n])?",
    re.ASCII,
)
# After a name or number: more of a longer one, or the `=` that defines it.
_NOT_A_NAME = regex(r"[-\w.$]|\s*=", re.ASCII)
_NOT_A_NUMBER = regex(r"[0-9]|\s*=", re.ASCII)
# A local name that can also be spelled in another way.
_RESPELLED = regex(r'%"(?:[-\w.$]*+"|[^"\\]*+\\)', re.ASCII)
_LINE_START = regex(
    r"[ \t]+(?:#dbg_|%[-\w.$]+ = |(?:store|(?:tail )?call|invoke|ret|br) )", re.ASCII
)
# From the start of a line to one of its call's arguments.
_UP_TO_ARGUMENT = regex(
    r" +(?:%[-\w.$]+ = )?(?:tail )?(?:call|invoke) [^@%\n]*+(?P<callee>[@%][-\w.$]++)"
    r"\((?P<earlier>(?>(?:[-\w %@.$,]++|\([^(),\n]*+\))*))(?<=[^,] )",
    re.ASCII,
)
_WITHOUT_POINTER = words.OPCODES - words.CASTS - {"load", "getelementptr", "freeze"}
_NOT_OF_A_NUMBER = {
    opcode: regex(rf"{keyword(opcode)}(?! (?:i[0-9]++|float|double)(?:,| [-%0-9]))")
    for opcode in ("load", "store")
}
_ALIASING_TAG = regex(r"!tbaa\s*(![0-9]+)")
_LOOP_NODE = regex(r"!llvm\.loop\s*(![0-9]+)")
_DEBUG_RECORDS = regex(r"(?:\s*+#dbg_\w++\((?>(?:[^()]++|\([^()]*+\))*)\))*\s*+")
_PLAIN_START = regex(r"%|(?:store|br|ret|call) (?!\s*:)")


class Body:
    """`start` is just inside the opening brace; `limit` is at or past the closing one.

    An instruction goes by the offset of its opcode. `near` is the offset of a use of a value, from
    which its definition is quickest to find.
    """

    def __init__(self, source: Source, start: int, limit: int, written_names: tuple[str, ...]):
        self._source = source
        self.start = start
        self.limit = limit
        self.parameters = (
            written_names if all(written_names) else tuple(map(_Numbering().name, written_names))
        )
        # How many more bytes may be searched.
        self._allowance = _SEARCHES_BEFORE_PARSING * (limit - start)
        self._assignments: dict[str, re.Match[str] | None] = {}
        self._by_start: dict[int, tuple[Instruction, int]] = {}
        self._found_users: dict[str, list[Instruction]] = {}

    def opcode(self, value: str, near: int = 0) -> str:
        """The opcode of the instruction that yields a value; empty for parameters and constants."""
        match = self._assignments.get(value) or self._assignment(value, near)
        if match and match[1] in words.OPCODES:
            return match[1]
        instruction = self.definition(value) if value.startswith("%") else None
        return instruction.opcode if instruction else ""

    def definition(
        self, value: str, near: int = 0, opcodes: Container[str] | None = None
    ) -> Instruction | None:
        """The instruction or constant expression behind a value, if it has one of some opcodes."""
        if not value.startswith("%"):
            found = parse_constant_expression(value) if value.endswith(")") else None
        elif match := self._assignments.get(value) or self._assignment(value, near):
            if opcodes is not None and match[1] not in opcodes and match[1] in words.OPCODES:
                return None
            found = self._read(match.start() - len(value))[0]
        else:
            found = None if value in self.parameters else self._by_name.get(value)
        return found if found and (opcodes is None or found.opcode in opcodes) else None

    def outline(self, value: str, near: int = 0) -> tuple[str, str]:
        """A value's `opcode` and first operand, the latter only for a load, a cast or indexing.

        For these it is far quicker than `definition`.
        """
        match = self._assignments.get(value) or self._assignment(value, near)
        if match and (match[2] or match[1] in _WITHOUT_POINTER):
            return match[1], match[2] or ""
        found = self.definition(value) if value.startswith("%") else None
        return (
            (found.opcode, found.operands[0].value if found.operands else "") if found else ("", "")
        )

    def at(self, offset: int) -> Instruction:
        """The instruction whose opcode is at an offset."""
        found = self._read(instruction_start(self._source, offset))[0]
        if not _lacks_name(found):
            return found
        if (named := self._last_from(offset)) and named.offset == offset:
            return named
        raise self._source.error("this instruction is outside any block", offset)

    def holding(self, offset: int) -> Instruction | None:
        """The instruction whose text holds an offset, such as that of an operand."""
        if offset < self.start:
            return None
        if line := self._line(offset):
            if line[0].endswith("#dbg_"):
                return None
            found, end = self._read(line.start())
            if found.offset < offset < end and not _lacks_name(found):
                return found
        last = self._last_from(offset)
        return last if last and offset < self._read(last.offset)[1] else None

    def after(self, offset: int) -> Iterator[Instruction]:
        """The rest of the block that holds an instruction, parsed as it is needed."""
        found, end = self._read(offset)
        while found.opcode not in words.TERMINATORS and found.opcode != UNKNOWN:
            found, end = self._read(self._statement_from(end))
            yield self.at(found.offset) if _lacks_name(found) else found

    def users(self, value: str) -> list[Instruction]:
        """The instructions that have a local value as an operand or callee, debug info aside."""
        if value not in self._found_users:
            found = self._search_users(value) if value.startswith("%") else []
            self._found_users[value] = self._users.get(value, []) if found is None else found
        return self._found_users[value]

    def argument_at(self, offset: int) -> tuple[str, int] | None:
        """The callee and the position, if a plain argument starts at an offset."""
        text = self._source.text
        match = _UP_TO_ARGUMENT.fullmatch(text, text.rfind("\n", self.start, offset) + 1, offset)
        return (match["callee"], match["earlier"].count(",") + 1) if match else None

    def is_argument(self, value: str) -> bool:
        """True only if a function that is no intrinsic is given a value. Quicker than `users`."""
        if not self._can_search(value):
            return False
        for at in self._mentions(value):
            if (found := self.argument_at(at)) and not found[0].startswith("@llvm."):
                return self._source.text.startswith((",", ")"), at + len(value))
        return False

    def returns(self) -> list[Instruction]:
        """Every `ret`."""
        offsets = opcode_offsets(self._source, "ret", self.start, self.limit)
        return [self._read(offset)[0] for offset in offsets]

    def value_returns(self) -> list[Instruction]:
        return [ret for ret in self.returns() if ret.operands]

    def pointer_accesses(self, opcode: Literal["load", "store"]) -> list[Instruction]:
        """The loads or stores whose type is or holds a pointer. Any named type may."""
        matches = _NOT_OF_A_NUMBER[opcode].finditer(self._source.text, self.start, self.limit)
        found = (self.at(match.start()) for match in self._source.keywords(matches))
        return [
            step
            for step in found
            if step.opcode == opcode and _may_hold_pointer((*step.types, step.operands[0].type)[0])
        ]

    def aliasing_tag(self, instruction: Instruction) -> str:
        """An instruction's `!tbaa` node, or empty."""
        return self._attached(instruction, _ALIASING_TAG)

    def loop_node(self, branch: Instruction) -> str:
        """A branch's `!llvm.loop` node, or empty."""
        return self._attached(branch, _LOOP_NODE)

    def _attached(self, instruction: Instruction, pattern: re.Pattern[str]) -> str:
        _, end = self._read(instruction_start(self._source, instruction.offset))
        node = pattern.search(self._source.text, instruction.offset, end)
        return node[1] if node else ""

    def may_have(self, *words: str) -> bool:
        """False only if no opcode or callee holds one of some words."""
        return any(self._source.text.find(word, self.start, self.limit) >= 0 for word in words)

    def may_have_in_space(self, space: int, *words: str) -> bool:
        """`may_have`, for an instruction that also names an address space other than 0."""
        text, named = self._source.text, re.compile(rf'addrspace\s*\(\s*(?:0*{space}\b|["u])')
        for word in words:
            end = self.limit
            while (at := text.rfind(word, self.start, end)) >= 0:
                # The next `=` is past the end of the instruction.
                if named.search(text, at, text.find("=", at, end) % (end + 1)):
                    return True
                end = at
        return False

    @cached_property
    def instructions(self) -> list[Instruction]:
        return [instruction for block in self.blocks for instruction in block.instructions]

    @cached_property
    def blocks(self) -> list[Block]:
        self._allowance = -1
        numbering = _Numbering(self.parameters)
        blocks: list[Block] = []
        at, ended = self.start, True
        while True:
            at = self._statement_from(at)
            if not _PLAIN_START.match(self._source.text, at):
                tokens = Tokens(self._source, at)
                if tokens.token == "}" or tokens.token.startswith("uselistorder"):
                    return blocks
                if tokens.peek() == ":":
                    blocks.append(Block(numbering.name(canonical("%" + tokens.take())), []))
                    at, ended = tokens.start + 1, False
                    continue
            if ended:
                blocks.append(Block(numbering.name(""), []))
            found, at = read_instruction(self._source, at)
            if found.name:
                numbering.name(found.name)
            elif yields_value(found):
                found = found._replace(name=numbering.name(""))
            blocks[-1].instructions.append(found)
            ended = found.opcode in words.TERMINATORS

    def _statement_from(self, offset: int) -> int:
        """Where the next instruction or label starts, past any debug records."""
        text = self._source.text
        while skipped := _DEBUG_RECORDS.match(text, offset):
            if not text.startswith("#dbg_", offset := skipped.end()):
                break
            tokens = Tokens(self._source, offset)
            skip_debug_record(tokens)
            offset = tokens.end
        return offset

    def _read(self, start: int) -> tuple[Instruction, int]:
        if start not in self._by_start:
            self._by_start[start] = read_instruction(self._source, start)
        return self._by_start[start]

    def _line(self, offset: int) -> re.Match[str] | None:
        """The first words of the line that holds an offset, if they begin a statement."""
        text = self._source.text
        newline = text.rfind("\n", self.start, offset)
        self._allowance -= offset - max(newline, self.start)
        return _LINE_START.match(text, newline + 1, offset + 1) if newline >= 0 else None

    def _assignment(self, value: str, near: int) -> re.Match[str] | None:
        """Find `value = opcode` in the text."""
        if self._allowance < 0 or not value.startswith("%") or value in self.parameters:
            return None
        text, needle = self._source.text, f"{value} ="
        at = text.rfind(needle, self.start, near)
        self._allowance -= near - at if at >= 0 else self.limit - self.start
        at = at if at >= 0 else text.find(needle, self.start, self.limit)
        found = self._assignments[value] = (
            _ASSIGNED.match(text, at + len(value)) if at >= 0 else None
        )
        return found

    def _can_search(self, value: str) -> bool:
        """Whether a search will find every mention of a value, and sooner than a parse."""
        self._allowance -= self.limit - self.start
        return self._allowance >= 0 and '"' not in value and not self._has_respelled_names

    def _mentions(self, value: str) -> Iterator[int]:
        """The offsets at which a name is written, other than to define it."""
        text, not_a_use = self._source.text, _NOT_A_NUMBER if value[1].isdecimal() else _NOT_A_NAME
        at = self.start - 1
        while (at := text.find(value, at + 1, self.limit)) >= 0:
            if not not_a_use.match(text, at + len(value)):
                yield at

    def _search_users(self, value: str) -> list[Instruction] | None:
        """Parse only the lines that mention a value. None if that will not do."""
        if not self._can_search(value):
            return None
        users, end = [], 0
        for at in self._mentions(value):
            if at < end:
                continue
            line = self._line(at)
            if line is None:
                return None
            if line[0].endswith("#dbg_"):
                end = self._statement_from(line.start())
            else:
                user, end = self._read(line.start())
                if _lacks_name(user):
                    return None
                if value in _used_by(user):
                    users.append(user)
            if end <= at:
                return None
        return users

    def _last_from(self, offset: int) -> Instruction | None:
        """The last instruction whose opcode is at or before an offset."""
        index = bisect_right(self.instructions, offset, key=lambda found: found.offset)
        return self.instructions[index - 1] if index else None

    @cached_property
    def _has_respelled_names(self) -> bool:
        return _RESPELLED.search(self._source.text, self.start, self.limit) is not None

    @cached_property
    def _by_name(self) -> dict[str, Instruction]:
        return {instruction.name: instruction for instruction in self.instructions}

    @cached_property
    def _users(self) -> dict[str, list[Instruction]]:
        users = defaultdict(list)
        for instruction in self.instructions:
            for value in _used_by(instruction):
                users[value].append(instruction)
        return users


def _used_by(user: Instruction) -> set[str]:
    if user.callee.startswith("@llvm.dbg."):
        return set()
    return {user.callee, *[operand.value for operand in user.operands]}


def _may_hold_pointer(of: Type) -> bool:
    return of.kind in ("ptr", "named") or any(map(_may_hold_pointer, of.members))


def _lacks_name(instruction: Instruction) -> bool:
    """Whether a result is unnamed, so that only a parse of the whole body finds its number."""
    return not instruction.name and yields_value(instruction)


class _Numbering:
    """A parameter, block or result without a name gets the number after the last one."""

    def __init__(self, earlier: tuple[str, ...] = ()) -> None:
        self._last = "%-1"
        for name in earlier:
            self.name(name)

    def name(self, written: str) -> str:
        if not written:
            written = self._last = f"%{int(self._last[1:]) + 1}"
        elif written[1:].isdecimal() and len(written) < 12:
            self._last = written
        return written
