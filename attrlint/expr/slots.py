"""What a row describes: one parameter or result of a declaration, definition or call."""

from typing import NamedTuple

from attrlint.analysis.unit import Unit
from attrlint.ir.model import Call, Function, Param, Site, Type, make_param

# An operand bundle can touch memory, and so cancel these promises of the callee.
MEMORY_PROMISES = frozenset({"readnone", "readonly", "writeonly"})

_INERT_BUNDLES = frozenset({"ptrauth", "kcfi", "convergencectrl", "deactivation-symbol"})
_READING_BUNDLES = frozenset({"deopt", "funclet"})
# Stands for a parameter that a callee does not have.
_ABSENT = Param(Type("other", ""))


class Slot(NamedTuple):
    unit: Unit
    site: Site
    # From 1; 0 is the result.
    position: int
    param: Param

    @property
    def symbol(self) -> str | None:
        return self.site.callee if isinstance(self.site, Call) else self.site.name

    @property
    def function(self) -> Function | None:
        """The function whose signature this is: itself, or a callee named directly or by alias."""
        site = self.site
        return self.unit.module.symbols.resolve(site.callee) if isinstance(site, Call) else site

    def on_callee(self) -> "Slot | None":
        callee = self.function if isinstance(self.site, Call) else None
        if callee is None:
            return None
        exists = self.position <= len(callee.shape.params)
        param = callee.shape.at(self.position) if exists else _ABSENT
        return Slot(self.unit, callee, self.position, param)

    def effective(self) -> "Slot":
        """The slot with what LLVM's `paramHasAttr` and `hasRetAttr` borrow from the callee."""
        call = self.site
        if not isinstance(call, Call):
            return self
        callee = self.unit.module.functions.get(call.callee or "")
        if callee is None or self.position > len(callee.shape.params):
            return self
        declared = callee.shape.at(self.position)
        missing = declared.names - self.param.names
        if not (missing and call.shape.same_type(callee.shape)):
            return self
        if missing & MEMORY_PROMISES:
            missing -= _cancelled_promises(self.unit, call)
        gained = [attr for attr in declared.attrs if attr.name in missing]
        return self._replace(param=make_param(self.param.type, [*self.param.attrs, *gained]))


def is_indirect(unit: Unit, site: Site) -> bool:
    """Whether it is a call through a pointer; inline assembly is not one."""
    return (
        isinstance(site, Call) and site.callee is None and not unit.module.calls.is_assembly(site)
    )


def _cancelled_promises(unit: Unit, call: Call) -> frozenset[str]:
    tags = set(unit.module.calls.bundles(call)) - _INERT_BUNDLES
    if not tags or call.callee == "llvm.assume":
        return frozenset()
    return MEMORY_PROMISES - {"readonly"} if tags <= _READING_BUNDLES else MEMORY_PROMISES
