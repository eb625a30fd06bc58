"""Find a module's bodies: that of one definition, or all that hold something."""

from attrlint.ir.body import Body
from attrlint.ir.model import Function
from attrlint.ir.sites import Sites
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.instructions import (
    opcode_offsets,
)
from attrlint.ir.text.scanner import plain_header
from attrlint.ir.text.source import Source
from attrlint.ir.text.tokens import address_space_uses

_CACHED_BODIES = 512


class Bodies:
    def __init__(self, source: Source, symbols: Symbols, sites: Sites) -> None:
        self._source = source
        self._symbols = symbols
        self._sites = sites
        self._bodies: dict[int, Body] = {}
        self._with_opcode: dict[str, list[Function]] = {}

    def of(self, definition: Function) -> Body:
        body = self._bodies.get(definition.offset)
        if body is None:
            if len(self._bodies) >= _CACHED_BODIES:
                del self._bodies[next(iter(self._bodies))]
            names, start = plain_header(self._source, definition) or (
                self._sites.detail(definition).operands,
                self._sites.body_start(definition),
            )
            body = Body(self._source, start, self._symbols.limit(definition), names)
            self._bodies[definition.offset] = body
        return body

    def with_opcode(self, opcode: str) -> list[Function]:
        """The definitions that hold such an instruction."""
        if opcode not in self._with_opcode:
            source, (start, end), found = self._source, self._symbols.code, []
            # CPython passes over a text faster backwards.
            while (at := source.text.rfind(opcode, start, end)) >= 0:
                holder = self._symbols.function_at(at)
                end = holder.offset if holder else at
                if holder and (
                    source.text.startswith(f" = {opcode} ", at - len(" = "))
                    or any(opcode_offsets(source, opcode, end, self._symbols.limit(holder)))
                ):
                    found.append(holder)
            self._with_opcode[opcode] = found[::-1]
        return self._with_opcode[opcode]

    def with_address_space(self, space: int) -> list[Function]:
        """The definitions that name an address space, in their header or their body."""
        holders = map(self._symbols.function_at, address_space_uses(self._source, space))
        return [holder for holder in dict.fromkeys(holders) if holder]
