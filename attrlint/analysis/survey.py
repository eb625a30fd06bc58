"""What an audit says about one module, beyond its findings."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from attrlint.analysis.fast_isel.predict import fallbacks
from attrlint.analysis.gpu.footprints import kernel_footprints
from attrlint.analysis.unit import Unit
from attrlint.ir.model import Shape
from attrlint.model.audits import Kernel, ModuleStatistics, PassedObject


def survey(unit: Unit) -> ModuleStatistics:
    return ModuleStatistics(
        unit.triple,
        unit.target.name if unit.target else None,
        unit.llvm_version,
        unit.module.metadata.compilers,
        _attributes(unit),
        [passed for name in ("byval", "sret") for passed in _objects(unit, name)],
        [
            Kernel(kernel.name, size, limit, copied, unit.path, unit.line(kernel.offset))
            for kernel, size, limit, copied in kernel_footprints(unit)
        ],
        Counter((fallback.cause.name, fallback.kind) for fallback in fallbacks(unit)),
    )


def _attributes(unit: Unit) -> Counter[tuple[str, str]]:
    functions = unit.module.functions.values()
    calls: defaultdict[Shape, int] = defaultdict(int)
    for _, shape, offsets in unit.module.calls.groups:
        calls[shape] += len(offsets)
    sites = {
        "declarations": Counter(
            [function.shape for function in functions if not function.is_definition]
        ),
        "definitions": Counter(
            [function.shape for function in functions if function.is_definition]
        ),
        "calls": calls,
    }
    counts: Counter[tuple[str, str]] = Counter()
    for site, shapes in sites.items():
        names: defaultdict[str, int] = defaultdict(int)
        for shape, count in shapes.items():
            for name, times in _written_on(shape):
                names[name] += count * times
        counts.update({(name, site): count for name, count in names.items()})
    return counts


@lru_cache(maxsize=1 << 14)
def _written_on(shape: Shape) -> list[tuple[str, int]]:
    return list(Counter(name for _, param in shape.positions() for name in param.names).items())


def _objects(unit: Unit, attribute: str) -> Iterator[PassedObject]:
    for function in unit.module.functions.values():
        params = function.shape.params if attribute in function.shape.names else ()
        for position, param in enumerate(params, 1):
            pointee = param.pointee if attribute in param.names else None
            if pointee and (size := unit.types.size(pointee)) is not None:
                yield PassedObject(
                    attribute, size, pointee.text, function.name, position, unit.path,
                    unit.line(function.offset), function.is_definition,
                )  # fmt: skip
