"""The global variables of a module, and where bodies mention a global or an empty constant."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from attrlint.ir.bodies import Bodies
from attrlint.ir.model import LOCAL_LINKAGES, Function, Instruction, Span, Type, Variable
from attrlint.ir.symbols import Symbols
from attrlint.ir.text.globals import read_variable
from attrlint.ir.text.source import BLANK, NAME, Source, unquote
from attrlint.ir.text.tokens import Tokens
from attrlint.support.regexes import regex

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
    """Where operands name globals. A mention is an offset within an operand."""

    def __init__(self, source: Source, symbols: Symbols, bodies: Bodies) -> None:
        self._source = source
        self._symbols = symbols
        self._bodies = bodies

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        """The mentions of each global. Some are outside any instruction, as a `personality` is."""
        found = defaultdict(list)
        for match in _MENTION.finditer(self._source.text, *self._symbols.code):
            found[match[1]].append(match.start())
        for quoted in [name for name in found if name[0] == '"']:
            offsets = found.pop(quoted)
            found[unquote(quoted)] = sorted(found[unquote(quoted)] + offsets)
        return dict(found)

    @cached_property
    def copied_empties(self) -> dict[str, list[int]]:
        """For `null`, `undef` and `poison`, where a local may be given it and nothing else."""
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
        """The mentions that may use a variable as another type.

        That leaves out arguments and plain loads and stores of its own type, which are most
        mentions of a scalar.
        """
        text, load = self._source.text, f" = load {of.text}, ptr "
        others = [mention for mention in mentions if not text.endswith(load, 0, mention)]
        if not others:
            return []
        store = re.compile(rf"store {re.escape(of.text)} [-\w.%@]++, ptr \Z")
        others = [at for at in others if not store.search(text, max(at - _STORE_LENGTH, 0), at)]
        return [at for at in others if not self.argument_at(at)]


_GLOBAL = regex(rf"@({NAME}){BLANK}*=")
# Most globals are clang's string literals, which are passed over.
_NOT_A_STRING = regex(rf'@(?!\.str|__func__)([-a-zA-Z0-9_.$]++|"[^"]*"){BLANK}*+=')
_STRING = regex(rf"@((?:\.str|__func__)[-a-zA-Z0-9_.$]*+){BLANK}*+=")
# One that is followed by `=` or `(` belongs to another statement.
_NEXT_GLOBAL = regex(rf"@(?!\.str|__func__)(?>{NAME}){BLANK}*+(?P<other>[=(])?")
_ADDRESS = regex(r"@|inttoptr")


class Variables:
    def __init__(self, source: Source, code: Span, mentions: Mentions) -> None:
        self._source = source
        self._code = code
        self._mentions = mentions
        self._read: dict[str, Variable | None] = {}

    def get(self, name: str) -> Variable | None:
        if name not in self._read:
            match = self._names.get(name)
            if match is None and name.startswith((".str", "__func__")):
                match = self._strings.get(name)
            self._read[name] = match and read_variable(self._source, match)
        return self._read[name]

    def external(self) -> Iterator[Variable]:
        """The variables that a linker sees, so not LLVM's own, such as `llvm.used`."""
        text = self._source.text
        for name, match in self._names.items():
            is_local = text.startswith((" private ", " internal "), match.end())
            if not (is_local or name.startswith("llvm.") or name.isdecimal()):
                variable = self.get(name)
                if variable and variable.linkage not in LOCAL_LINKAGES:
                    yield variable

    def with_addresses(self) -> Iterator[Variable]:
        """The variables whose initialiser names a global, but for strings and LLVM's own lists."""
        for name, match in self._names.items():
            following = _NEXT_GLOBAL.search(self._source.text, match.end())
            is_named = following and not following["other"] and not name.startswith("llvm.")
            if is_named and (variable := self.get(name)) and variable.has_initialiser:
                yield variable

    @cached_property
    def _names(self) -> dict[str, re.Match[str]]:
        """Where each global is defined. Between the functions, the mentions tell."""
        text, (start, end) = self._source.text, self._code
        around = chain(
            _NOT_A_STRING.finditer(text, 0, start),
            _NOT_A_STRING.finditer(text, end, self._source.metadata_start),
        )
        found = {unquote(match[1]): match for match in around}
        for name in sorted(self._mentions.by_name.keys() - found.keys()):
            for offset in self._mentions.by_name[name]:
                if match := _GLOBAL.match(text, offset):
                    found[name] = match
        return found

    @cached_property
    def _strings(self) -> dict[str, re.Match[str]]:
        return {match[1]: match for match in self._source.statements(_STRING)}

    def debug(self, variable: Variable) -> str:
        """A variable's `!dbg` attachment, or empty."""
        tokens = Tokens(self._source, variable.type_offset)
        tokens.type()
        if variable.has_initialiser:
            tokens.value()
        while tokens.accept(","):
            if tokens.token.startswith("!"):
                kind, node = tokens.take(), tokens.value()
                if kind == "!dbg":
                    return node
            elif tokens.attribute().name in ("section", "partition", "code_model"):
                tokens.take()
        return ""

    def holds_no_address(self, variable: Variable) -> bool:
        """Whether it has an initialiser, made of plain numbers."""
        tokens = Tokens(self._source, variable.type_offset)
        tokens.type()
        return variable.has_initialiser and not _ADDRESS.search(tokens.value())
