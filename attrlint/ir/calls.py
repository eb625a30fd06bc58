"""The calls of a module, and what each says beyond its signature."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from attrlint.ir.model import Call, CallGroup, Function
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.instructions import opcode_offsets, tail_marker
from attrlint.ir.text.scanner import LINE_LIMIT, CallLines, scan_calls
from attrlint.ir.text.signatures import parse_head, parse_signature, plain_operands
from attrlint.ir.text.source import AFTER_KEYWORD, BLANK, NAME, Source, unquote
from attrlint.support.regexes import regex

_BUNDLE = regex(rf'[\[,]{BLANK}*("[^"]*"){BLANK}*\(')
_FIRST_BUNDLE = regex(rf'\[{BLANK}*"')
_LABEL_OR_ACCESS = regex(r"\n(?:[-\w.$]++:| +store | +%[-\w.$]++ = load )")
_TAIL_CALL = regex(rf"tail(?<!notail){BLANK}+(call){AFTER_KEYWORD}(?=(.{{0,{LINE_LIMIT}}}))")
# Local operands, leaving out types in parentheses and what is plainly an integer.
_POINTER_OPERAND = regex(
    rf"%(?<!\(%)(?<!i\d\d %)(?<!i\d\d noundef %){NAME}(?={BLANK}*[,)])", re.ASCII
)


class Calls:
    """Every `call`, `invoke` and `callbr`, intrinsics included."""

    def __init__(self, source: Source, symbols: Symbols, lines: CallLines) -> None:
        self._source = source
        self._symbols = symbols
        scanned = scan_calls(source, lines, symbols.functions)
        self.groups, self._irregular, self._with_empties = scanned
        for callee, _, offsets in self.groups:
            if callee in symbols.functions or callee is None:
                continue
            if not (callee.startswith("llvm.") or callee in symbols):
                raise source.error(
                    f"`@{callee}` is called but never declared; is the file cut off?", offsets[0]
                )

    @property
    def count(self) -> int:
        return sum([len(offsets) for _, _, offsets in self.groups])

    @cached_property
    def in_order(self) -> list[Call]:
        """The calls in source order. `groups` is far cheaper."""
        calls = [call for group in self.groups for call in group.calls()]
        return sorted(calls, key=lambda call: call.offset)

    def indirect(self) -> list[Call]:
        """The calls whose callee is no global and no inline assembly, in source order."""
        found = (call for group in self.groups if group.callee is None for call in group.calls())
        return sorted(
            (call for call in found if not self.is_assembly(call)), key=lambda call: call.offset
        )

    def called_operand(self, call: Call) -> str:
        return parse_head(self._source, call.offset)[1]

    def operands(self, call: Call) -> tuple[str, ...]:
        """Its arguments' values, for a fraction of the cost of its `Detail`."""
        is_regular = call.offset not in self._irregular
        plain = plain_operands(self._source, call.offset, call.shape) if is_regular else None
        return plain or parse_signature(self._source, call.offset).detail.operands

    def is_assembly(self, call: Call) -> bool:
        may_be = call.callee is None and self._mentions_assembly
        return may_be and self.called_operand(call).startswith("asm")

    def is_invoke(self, call: Call) -> bool:
        return self._source.text.startswith("invoke", call.offset)

    def tail_marker(self, call: Call) -> str:
        """`tail`, `musttail`, `notail` or nothing."""
        return tail_marker(self._source, call.offset)

    def bundles(self, call: Call) -> list[str]:
        """The tags of its operand bundles."""
        return self._bundles.get(call.offset, [])

    def musttail(self) -> list[Call]:
        if not self._mention("musttail"):
            return []
        return [call for call in self.in_order if self.tail_marker(call) == "musttail"]

    def unusual(self) -> set[int]:
        """The offsets of the calls that are an `invoke` or `musttail`, or have a bundle."""
        found = {*self._bundles, *(call.offset for call in self.musttail())}
        if self._mention("invoke"):
            offsets = (offset for group in self.groups for offset in group.offsets)
            found.update(at for at in offsets if self._source.text.startswith("invoke", at))
        return found

    @cached_property
    def closing_tail_calls(self) -> set[int]:
        """Offsets that include each `tail` call with no other call or access before its `ret`."""
        if not self._mention("tail"):
            return set()
        source = self._source
        offsets = sorted(
            chain.from_iterable(group.offsets for group in self.groups if not group.is_intrinsic)
        )
        first_rets: dict[int, int] = {}
        for ret in opcode_offsets(source, "ret", *self._symbols.code):
            if index := bisect_right(offsets, ret):
                first_rets.setdefault(offsets[index - 1], ret)
        return {
            call
            for call, ret in first_rets.items()
            if not _LABEL_OR_ACCESS.search(source.text, call, ret) and tail_marker(source, call)
        }

    def passing(self, *values: str) -> list[tuple[CallGroup, int, str]]:
        """The calls with `null`, `undef` or `poison` at a position, and which it is."""
        return [
            (group, position, value)
            for group, empties in self._with_empties
            for position, value in empties
            if value in values
        ]

    def may_have_tail_calls(self) -> bool:
        """Whether the text may hold a tail call. Unoptimised code has none."""
        return _TAIL_CALL.search(self._source.text, *self._symbols.code) is not None

    def tail_call_pointers(self, definition: Function) -> Iterator[tuple[int, list[str]]]:
        """Each tail call's offset, with values that include all its local pointer arguments."""
        limit = self._symbols.limit(definition)
        for match in _TAIL_CALL.finditer(self._source.text, definition.offset, limit):
            offset, line = match.start(1), match[2]
            if "%" not in line and offset not in self._irregular:
                continue
            if self._source.text[match.start() - 1] != " " and not tail_marker(
                self._source, offset
            ):
                continue
            if '%"' in line or offset in self._irregular:
                yield offset, list(parse_signature(self._source, offset).detail.operands)
            else:
                yield offset, _POINTER_OPERAND.findall(line)

    def _mention(self, word: str) -> bool:
        return self._source.mentions(word, *self._symbols.code)

    @cached_property
    def _mentions_assembly(self) -> bool:
        return self._mention("asm")

    @cached_property
    def _bundles(self) -> dict[int, list[str]]:
        text, code = self._source.text, self._symbols.code
        first = _FIRST_BUNDLE.search(text, *code)
        if first is None:
            return {}
        offsets = sorted(offset for group in self.groups for offset in group.offsets)
        tags = defaultdict(list)
        for match in _BUNDLE.finditer(text, first.start(), code.end):
            if index := bisect_right(offsets, match.start()):
                tags[offsets[index - 1]].append(unquote(match[1]))
        return tags
