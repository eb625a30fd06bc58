"""What a rule is given: one module, its target, and ways to point into it."""

from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any, TypeVar

from attrlint.abi.signature import signature_of
from attrlint.flow import ModuleFlow
from attrlint.ir.gpu_triples import implied_triple
from attrlint.ir.layout import DataLayout, parse_layout
from attrlint.ir.model import Function, Instruction, Shape, Site, Span
from attrlint.ir.module import Module
from attrlint.model.findings import Location
from attrlint.model.ids import Origin
from attrlint.model.interfaces import Platform
from attrlint.model.options import TargetOptions
from attrlint.model.signatures import Signature
from attrlint.support.regexes import regex
from attrlint.targets import NEWEST_LLVM, Target, find_target

T = TypeVar("T")

# Apple numbers its compilers differently, so their version says nothing about LLVM's.
_UPSTREAM_CLANG = regex(r"(?!.*Apple).*?clang version ([0-9]{1,3})\.")


class Unit:
    def __init__(self, module: Module, origin: Origin, options: TargetOptions) -> None:
        self.module = module
        self.origin = origin
        self.path = str(origin.id)
        self.is_text = origin.is_text
        self.options = options
        self.triple = options.triple or module.triple or implied_triple(module)
        self._stated_version = options.llvm_version or _producer_version(module)
        self.llvm_version = self._stated_version or NEWEST_LLVM
        self.target: Target | None = find_target(self.triple, self.llvm_version)
        if self.target and self.target.reads_abi_flag:
            abi = module.metadata.flags.get("target-abi", "")
            self.target = find_target(self.triple, self.llvm_version, abi)
        self.types = module.types(self._layout())
        self.flow = ModuleFlow(module, self.types)
        self.analyses: dict[object, Any] = {}
        self.signature: Callable[[Shape], Signature] = cache(
            partial(signature_of, types=self.types)
        )

    @property
    def platform(self) -> Platform:
        abi = self.module.metadata.flags.get("target-abi", "")
        return Platform(self.triple, abi, self._stated_version)

    def close(self) -> None:
        """Drop the analyses, which refer back to the unit and would keep its text alive."""
        self.analyses.clear()
        self.flow.close()

    def line(self, offset: int) -> int | None:
        return self.module.places.line(offset) if self.is_text else None

    def locate(self, site: Site, parameter: int | None = None, message: str = "") -> Location:
        """A parameter (from 1), the result (0) or the name (None) of a call or function."""
        span = self.module.sites.detail(site).span(parameter)
        return self.locate_span(span, self.module.sites.attachments(site).get("dbg", ""), message)

    def locate_callee(self, callee: Function, parameter: int | None = None) -> Location:
        verb = "defined" if callee.is_definition else "declared"
        return self.locate(callee, parameter, f"{verb} here")

    def locate_instruction(self, instruction: Instruction, message: str = "") -> Location:
        span = Span(instruction.offset, instruction.offset + len(instruction.opcode))
        return self.locate_span(span, instruction.debug, message)

    def locate_span(self, span: Span, debug: str = "", message: str = "") -> Location:
        source, folder = self.module.metadata.position(debug) if debug else (None, "")
        excerpt = self.module.places.excerpt(span)
        holder = self.module.symbols.function_at(span.start)
        return Location(
            self.origin.shown_path,
            self.line(span.start),
            excerpt.column if self.is_text else None,
            holder.name if holder else None,
            source,
            message,
            excerpt.text,
            excerpt.mark,
            span.start,
            self.origin.id,
            folder,
            self.module.debug.name(holder) if holder else "",
        )

    def _layout(self) -> DataLayout:
        own = self.module.layout
        if self.options.triple and self.module.triple:
            original = find_target(self.module.triple)
            if _architecture(original) != _architecture(self.target):
                own = None
        return own or parse_layout(self.target.layout if self.target else "")


def once_per_unit(analysis: Callable[[Unit], T]) -> Callable[[Unit], T]:
    """Share an analysis between the rules of one module."""

    @wraps(analysis)
    def remembered(unit: Unit) -> T:
        if analysis not in unit.analyses:
            unit.analyses[analysis] = analysis(unit)
        result: T = unit.analyses[analysis]
        return result

    return remembered


def _architecture(target: Target | None) -> tuple[str, int] | None:
    return target and (target.family, parse_layout(target.layout).pointer_bits())


def _producer_version(module: Module) -> int | None:
    matches = (_UPSTREAM_CLANG.match(name) for name in module.metadata.compilers)
    return next((int(match[1]) for match in matches if match), None)
