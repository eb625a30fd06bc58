"""Which way each of a crate's types crosses to C, and who owns the memory that holds it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from attrlint.model.declarations import Declaration
from attrlint.model.source_types import SourceType
from attrlint.source.names import words_of
from attrlint.support.regexes import regex

# "lent" is what C is given to fill. Of a lent struct's fields, it "may" write any.
_Way = Literal["to C", "to Rust", "lent", "may"]
_Form = Literal["value", "pointee", "field's pointee", "element"]

_COUNTS = frozenset(("count", "len", "length", "num", "n", "nr", "nitems", "nelem", "cnt"))
_COMMENT = regex(r"(?m)^\s*//.*")
_PATH = r"(?:(?:::)?\w+::)*"
_OWNED = regex(r"&\s*(?:mut\s+|raw\s+\w+\s+)?\w+|\w+\.as_(?:mut_)?ptr\(\)")
_ARGUMENT = r"(?:[^(),]|\((?:[^()]|\([^()]*\))*\))*"


class _Step(NamedTuple):
    type: SourceType
    way: _Way
    form: _Form


class Crossings:
    def __init__(self, declarations: Iterable[Declaration], code: str) -> None:
        self._code = _COMMENT.sub("", code)
        # Each with the first extern through which it happens.
        self._steps: defaultdict[SourceType, dict[_Step, Declaration]] = defaultdict(dict)
        self._containers: defaultdict[SourceType, set[SourceType]] = defaultdict(set)
        # For a type, each extern that takes a pointer to it, with the parameter's index.
        self._takers: defaultdict[SourceType, list[tuple[Declaration, int]]] = defaultdict(list)
        # The types to which some extern gives a mutable pointer.
        self._made_by_c: set[SourceType] = set()
        for declaration in declarations:
            self._follow(declaration)

    def sender(self, of: SourceType, *, is_certain: bool) -> Declaration | None:
        """An extern through which C gives Rust a value of a type, or perhaps does."""
        ways = ("to Rust", "lent") if is_certain else ("to Rust", "lent", "may")
        return next((by for step, by in self._steps[of].items() if step.way in ways), None)

    def goes_to_c(self, of: SourceType) -> bool:
        return any(step.way != "to Rust" for step in self._steps[of])

    def is_copied(self, record: SourceType) -> bool:
        """Whether it is passed or returned by value."""
        return any(
            step.form == "value" for whole in self.wholes(record) for step in self._steps[whole]
        )

    def wholes(self, record: SourceType) -> set[SourceType]:
        """It, and the records that hold one."""
        return {record}.union(*map(self.wholes, self._containers[record]))

    def is_allocated(self, record: SourceType) -> bool:
        """Whether the crate's code makes one."""
        return any(map(self._is_made, self.wholes(record)))

    def is_only_held(self, record: SourceType) -> bool:
        """Whether all that the interface shows is pointers to one that C has made."""
        steps = [step for whole in self.wholes(record) for step in self._steps[whole]]
        handed = {step.form for step in steps if step.way == "to Rust"}
        takers = self._takers[record]
        if "element" in handed or any(_fills(*taker, record) for taker in takers):
            return False
        # What a callback is shown may be given back. To be changed, it must come from C.
        is_changed = any(_is_mutable(taker.type.bare.params[n]) for taker, n in takers)
        if is_changed or "pointee" not in handed:
            return record in self._made_by_c or (bool(handed) and not takers)
        return True

    def reads(self, field: str) -> bool:
        return (
            re.search(rf"\.(?:r#)?{re.escape(field)}\b(?!\s*(?:=[^=]|\())", self._code) is not None
        )

    def _is_made(self, record: SourceType) -> bool:
        name = re.escape(record.name)
        patterns = (
            rf"(?<!let )(?<!-> )\b{name}\s*\{{\s*(?:(?:r#)?\w+\s*(?::[^:]|,)|\.\.\w)",
            rf":\s*\[?{_PATH}{name}\s*(?:;[^\]]*\])?\s*=",
            rf"\b(?:MaybeUninit|zeroed|uninitialized)(?:::)?<{_PATH}{name}>",
            rf"alloc\([^;]*size_of::<{_PATH}{name}>",
            rf"\b{name}::default\(",
        )
        return any(re.search(pattern, self._code) for pattern in patterns) or any(
            self._lends_its_own(*taker) for taker in self._takers[record]
        )

    def _lends_its_own(self, extern: Declaration, index: int) -> bool:
        """Whether a call gives the address of a variable."""
        call = rf"\b{re.escape(extern.name)}\((?:{_ARGUMENT},){{{index}}}({_ARGUMENT})"
        return any(_OWNED.fullmatch(argument.strip()) for argument in re.findall(call, self._code))

    def _follow(self, declaration: Declaration) -> None:
        of, is_own = declaration.type.bare, declaration.is_definition
        if of.kind == "function":
            pending = _of_call(of, is_own=is_own)
            for index, param in enumerate(of.params):
                self._takers[param.bare.target.bare].append((declaration, index))
            if not is_own:
                self._made_by_c |= _given_by(of)
        else:
            pending = [_Step(of, "to C", "value") if is_own else _Step(of, "to Rust", "pointee")]
        while pending:
            step = pending.pop()
            if step not in self._steps[step.type]:
                self._steps[step.type][step] = declaration
                pending += self._within(step)

    def _within(self, step: _Step) -> list[_Step]:
        of, way, form = step
        if of.kind == "array":
            return [_Step(of.target.bare, way, "value" if form == "value" else "element")]
        if of.kind == "pointer":
            return _behind(step)
        parts = [*of.members, *(field for variant in of.variants for field in variant.type.members)]
        is_counted = any(_is_a_count(part.name) for part in parts)
        found = []
        for part in (*parts, *filter(None, [of.tag])):
            inner = part.type.bare
            self._containers[inner.elements[0].bare].add(of)
            inner_form: _Form = form if inner.is_record else "field's pointee"
            if inner.kind == "pointer" and is_counted:
                inner_form = "element"
            found.append(_Step(inner, "may" if way == "lent" else way, inner_form))
        return found


def _of_call(function: SourceType, *, is_own: bool) -> list[_Step]:
    """`is_own` says that Rust defines it. Beside a count, a pointer may be to an array."""
    is_counted = any(map(_is_a_count, function.labels))
    ways: tuple[_Way, _Way] = ("to Rust", "to C") if is_own else ("to C", "to Rust")
    values = [
        *((param.bare, ways[0]) for param in function.params),
        (function.target.bare, ways[1]),
    ]
    form: _Form = "element" if is_counted else "pointee"
    return [_Step(of, way, form if of.kind == "pointer" else "value") for of, way in values]


def _behind(step: _Step) -> list[_Step]:
    """For a pointer, the step's form is that of what it points to."""
    pointer, way, form = step
    target, is_mutable = pointer.target.bare, _is_mutable(pointer)
    if target.kind == "function":
        return _of_call(target, is_own=way not in ("to Rust", "lent"))
    if way == "lent":
        way = "to Rust"
    elif way == "to C" and is_mutable:
        way = "may" if form == "field's pointee" else "lent"
    elif way == "to Rust" and is_mutable and target.is_enum:
        # It may be there for Rust to write.
        way = "may"
    return [_Step(target, way, form)]


def _is_a_count(name: str) -> bool:
    return not _COUNTS.isdisjoint(words_of(name))


def _is_mutable(of: SourceType) -> bool:
    return of.bare.kind == "pointer" and "mut" in of.bare.name


def _given_by(function: SourceType) -> set[SourceType]:
    """What its result and its out-parameters are mutable pointers to."""
    results = (function.target, *(p.bare.target for p in function.params if _is_mutable(p)))
    return {result.bare.target.bare for result in results if _is_mutable(result)}


def _fills(function: Declaration, index: int, record: SourceType) -> bool:
    """Whether a parameter seems to be its caller's memory. A handle would come first."""
    of = function.type.bare
    is_set_up = record in _given_by(of) or "init" in words_of(function.name)
    return _is_mutable(of.params[index]) and (index > 0 or is_set_up or function.is_definition)
