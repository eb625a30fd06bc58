"""What a C definition's own debug info says of the values that its IR parameters hold."""

from attrlint.abi.prototypes import prototype_of
from attrlint.analysis.producers import Quirk, has_quirk
from attrlint.analysis.source_names import source_names
from attrlint.analysis.symbols import function_named
from attrlint.analysis.unit import Unit
from attrlint.ir.declared import read_excerpt
from attrlint.model.prototypes import Prototype, SourceValue
from attrlint.source.debug_types import DebugTypes
from attrlint.source.languages.c.spelling import in_c
from attrlint.support.regexes import regex

_C = regex(r"DW_LANG_C[0-9]*")


def defined_prototype(unit: Unit, symbol: str) -> Prototype | None:
    """A definition's C prototype.

    None without debug info, and for what C++ or Rust may pass by rules of their own.
    """
    if not has_quirk(unit, Quirk.DESCRIBES_C_TYPES):
        return None
    function = function_named(unit, symbol)
    module, layout = unit.module, unit.types.layout
    if module.debug.parameter_count(function) is None:
        return None
    subprogram = module.metadata[module.sites.attachments(function)["dbg"]]
    if not _C.fullmatch(module.metadata[subprogram.text("unit")].text("language")):
        return None
    node = subprogram.text("type")
    of = DebugTypes(read_excerpt(module.declared.excerpt(node)), layout).read(node)
    prototype = prototype_of(of, unit.signature(function.shape), layout, in_c)

    def named(param: SourceValue) -> SourceValue:
        names = (source_names(unit, function.name, p.position).parameter for p in param.pieces)
        return param._replace(name=next(filter(None, names), ""))

    return prototype and prototype._replace(params=tuple(map(named, prototype.params)))
