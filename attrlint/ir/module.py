"""One module of IR. Headers and calls are read at once, and the rest on demand."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING

from attrlint.ir.bodies import Bodies
from attrlint.ir.calls import Calls
from attrlint.ir.constants import pointers_in
from attrlint.ir.debug import DebugInfo
from attrlint.ir.declared import Declared
from attrlint.ir.effects import StatedEffects
from attrlint.ir.layout import DataLayout, parse_layout
from attrlint.ir.metadata import Metadata
from attrlint.ir.model import CallGroup, Function, Instruction, Shape, Type, Variable
from attrlint.ir.places import Comment, Places, comments_with
from attrlint.ir.sites import Sites
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.damage import check_intact
from attrlint.ir.text.scanner import call_lines
from attrlint.ir.text.source import Source
from attrlint.ir.text.tokens import Tokens
from attrlint.ir.types import TypeTable
from attrlint.ir.variables import Mentions, Variables
from attrlint.support.errors import InputError
from attrlint.support.forked_task import ForkedTask

if TYPE_CHECKING:
    from attrlint.ir.probes import Probe

# Below this, forking costs about as much as it saves.
SHARED_BYTES = 1 << 22


class Module:
    def __init__(
        self, data: bytes, printed_by_llvm: bool = False, has_spare_cores: bool = False
    ) -> None:
        self._source = source = Source(data)
        # Whether work on this module is worth sharing out among processes.
        self.is_shared = has_spare_cores and len(data) >= SHARED_BYTES
        check = (lambda: None) if printed_by_llvm else partial(check_intact, source)
        with (
            ForkedTask(check, self.is_shared and not printed_by_llvm) as damage,
            ForkedTask(partial(call_lines, source), self.is_shared) as lines,
        ):
            try:
                self.symbols = Symbols(source)
                self.calls = Calls(source, self.symbols, lines.result())
            except Exception:
                # Damage is the better explanation.
                damage.result()
                raise
            damage.result()
        # The bytes of its text.
        self.size = len(data)
        self.triple = source.setting("triple")
        # Declarations and definitions by name, in source order.
        self.functions = self.symbols.functions
        self.metadata = Metadata(source, self.symbols.code.end)
        self.sites = Sites(source, self.symbols, self.metadata)
        self.bodies = Bodies(source, self.symbols, self.sites)
        self.debug = DebugInfo(source, self.metadata, self.sites)
        self.declared = Declared(source, self.metadata)
        self.places = Places(source)
        self.mentions = Mentions(source, self.symbols, self.bodies)
        self.variables = Variables(source, self.symbols.code, self.mentions)
        self.effects = StatedEffects(source, self.symbols, self.sites)
        # A file can be cut between a header and its body, where every bracket is closed.
        for last in self.symbols.definitions[-1:]:
            self.bodies.of(last)

    @cached_property
    def layout(self) -> DataLayout | None:
        text = self._source.setting("datalayout")
        try:
            return parse_layout(text) if text else None
        except InputError as error:
            raise self._source.error(error.message, self._source.text.find("datalayout")) from None

    @cached_property
    def shapes(self) -> set[Shape]:
        """The distinct shapes of functions and calls, so that a check can rule a module out."""
        sites: list[Function | CallGroup] = [*self.functions.values(), *self.calls.groups]
        return {site.shape for site in sites}

    @cached_property
    def attribute_names(self) -> frozenset[str]:
        """The attributes on any parameter, argument or result, to rule a module out quickly."""
        return frozenset().union(*{shape.names for shape in self.shapes})

    def shapes_with(self, attributes: Collection[str]) -> list[Shape]:
        """The shapes with one of some attributes, in no order."""
        if self.attribute_names.isdisjoint(attributes):
            return []
        return [shape for shape in self.shapes if not shape.names.isdisjoint(attributes)]

    def calls_with(self, attributes: Collection[str]) -> list[CallGroup]:
        """The calls with one of some attributes, on the call or on the function that it names."""
        shapes = set(self.shapes_with(attributes))
        if not shapes:
            return []
        names = {function.name for function in self.functions.values() if function.shape in shapes}
        return [
            group for group in self.calls.groups if group.shape in shapes or group.callee in names
        ]

    def types(self, layout: DataLayout) -> TypeTable:
        return TypeTable(self._source, layout)

    def pointers_in(self, variable: Variable, types: TypeTable) -> dict[int, str]:
        """The pointers in a variable's initialiser, by their offset in bytes."""
        return dict(pointers_in(Tokens(self._source, variable.type_offset), types))

    def probe(self) -> "Probe":
        """The answers in a module that a compiler made of a probe."""
        from attrlint.ir.probes import Probe

        return Probe(self._source, self.symbols, self.metadata)

    def stored_object(self, of: Instruction | Variable) -> tuple[Type, int | None]:
        """The type of an `alloca` or a variable, and its alignment if one is written."""
        from attrlint.ir.text.globals import stored_object

        return stored_object(self._source, of)

    def comments(self, containing: bytes = b"") -> list[Comment]:
        return list(comments_with(self._source, containing))

    def digest(self) -> bytes:
        """A hash of the text, less a first comment that only says which file it was loaded from."""
        from hashlib import sha256

        data = self._source.data
        start = data.find(b"\n") + 1 if data.startswith(b"; ModuleID") else 0
        return sha256(memoryview(data)[start : len(self._source.text)]).digest()
