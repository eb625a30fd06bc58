"""The Rust that would agree with the header, where it can be written."""

from collections.abc import Mapping
from typing import get_args

from attrlint.model.declarations import Declaration
from attrlint.model.source_types import SourceType
from attrlint.source.difference import Blame, RecordCause, TypeDifference, short_name
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.languages.rust.spelling import (
    UntranslatableError,
    as_binding,
    identifier,
    signature_as_binding,
)
from attrlint.source.pieces import named_pieces, plain_name

Names = Mapping[SourceType, str]

_MOST_FIELDS = 8


def advice(difference: TypeDifference, blame: Blame, declared: Declaration, names: Names) -> str:
    """`names` has the binding's names for C's records."""
    mend, holder = _mend(difference, blame, declared, names), difference.holder
    if isinstance(holder, SourceType) and holder.scope and not holder.place:
        return f"in the crate `{holder.scope[0]}`, {mend}"
    return mend


def _mend(difference: TypeDifference, blame: Blame, declared: Declaration, names: Names) -> str:
    expected = blame.slots[0].expected
    try:
        if difference.cause in get_args(RecordCause):
            return _for_record(difference, names)
        a, b = difference.declared.bare, difference.expected.bare
        if difference.cause == "width" and a.is_enum and b.is_enum:
            return f"give `{a.name}` `#[repr(i{b.bits})]`"
        if not blame.item:
            return _for_declaration(declared, expected, names)
        owner, dot, field = blame.item.partition(".")
        if field.removeprefix("__").isdecimal():
            return f"write `{as_binding(expected, names)}`"
        if dot:
            return f"write `{identifier(field)}: {as_binding(expected, names)}`"
        return f"write `type {owner} = {as_binding(expected, names)};`"
    except UntranslatableError:
        return f"make it agree with `{in_c(expected)}`"


def _for_declaration(declared: Declaration, expected: SourceType, names: Names) -> str:
    name, function, own = identifier(declared.name), expected.bare, declared.type.bare
    if function.kind != "function":
        is_const = expected.elements[0].is_const
        static = f"static {'' if is_const else 'mut '}{name}: {as_binding(expected, names)}"
        return (
            f"define it as `{static}`" if declared.is_definition else f"declare it as `{static};`"
        )
    labels = own.labels if len(own.labels) == len(function.params) else ["_"] * len(function.params)
    written, abi = f"fn {name}{signature_as_binding(function, names, labels)}", function.convention
    if declared.is_definition:
        return f'define it as `extern "{abi or "C"}" {written}`'
    is_other_abi = own.convention and abi not in ("", own.convention)
    return f"declare it as `{written};`" + f', in an `extern "{abi}"` block' * bool(is_other_abi)


def _for_record(difference: TypeDifference, names: Names) -> str:
    declared, expected = difference.declared.bare, difference.expected.bare
    name = short_name(declared)
    if difference.cause == "unspecified":
        return f"add `#[repr(C)]` to `{name}`"
    if difference.cause == "align":
        return f"add `#[repr(align({difference.expected.align // 8}))]` to `{name}`"
    own, wanted = named_pieces(declared), named_pieces(expected)
    is_plain = all(each.name and not each.is_bit_field for each in expected.members)
    lacking = [each for key, each in wanted.items() if key not in own]
    if is_plain and lacking and own.keys() <= wanted.keys() and len(lacking) <= _MOST_FIELDS:
        fields = (f"`{identifier(each.path)}: {as_binding(each.type, names)}`" for each in lacking)
        return f"add {', '.join(fields)}, in the header's order"
    if is_plain and declared.kind == expected.kind and _outline(declared) == _outline(expected):
        return f"give `{name}` the header's packing and alignment, with `repr(packed)` or `align`"
    if is_plain and 0 < len(expected.members) <= _MOST_FIELDS:
        fields = (f"{identifier(m.name)}: {as_binding(m.type, names)}" for m in expected.members)
        return f"write `{expected.kind} {name} {{ {', '.join(fields)} }}`"
    return f"give `{name}` the header's fields, in their order"


def _outline(record: SourceType) -> list[tuple[str, int, str]]:
    return [(plain_name(each.name), each.bits, each.type.bare.kind) for each in record.members]
