"""The Rust that would agree with the header, ready to paste where it can be written."""

import re
from itertools import groupby
from typing import get_args

from attrlint.model.declarations import Declaration
from attrlint.model.source_types import Member, SourceType
from attrlint.source.difference import Blame, RecordCause, TypeDifference, short_name
from attrlint.source.languages.c.spelling import in_c
from attrlint.source.languages.rust.spelling import identifier
from attrlint.source.languages.rust.translation import (
    MOST_FIELDS,
    Translation,
    UntranslatableError,
    Vocabulary,
    is_plain,
    with_abi,
)
from attrlint.source.pieces import named_pieces, plain_name
from attrlint.source.wording import shortened

_LONGEST = 600


def advice(
    difference: TypeDifference, blame: Blame, declared: Declaration, vocabulary: Vocabulary
) -> str:
    mend, holder = _Advice(blame, declared, vocabulary).text(difference), difference.holder
    if isinstance(holder, SourceType) and holder.scope and not holder.place:
        return f"in the crate `{holder.scope[0]}`, {mend}"
    return mend


class _Advice:
    def __init__(self, blame: Blame, declared: Declaration, vocabulary: Vocabulary) -> None:
        self._blame, self._declared, self._text = blame, declared, vocabulary.text
        self._owner, *self._fields = (blame.item or declared.name).split(".")
        self._translation = Translation(vocabulary, blame.scope, self._owner)

    def text(self, difference: TypeDifference) -> str:
        is_of_record = difference.cause in get_args(RecordCause)
        try:
            text = self._for_record(difference) if is_of_record else self._for_value(difference)
        except UntranslatableError:
            text = ""
        if definitions := self._translation.new_types.values():
            text = text and f"{text}, with the new `{' '.join(definitions)}`"
        for name in self._translation.unportable:
            text = text and f"{text}; `{name}` depends on the target, which `libc::{name}` follows"
        if 0 < len(text) <= _LONGEST:
            return text
        if is_of_record:
            return f"give `{self._owner}` the header's fields, in their order"
        return shortened(f"make it agree with `{in_c(self._blame.slots[-1].expected)}`")

    def _head(self, *field: str) -> str:
        """What is written before the name of the item, or of one of its fields."""
        head = self._text.heads.get((*self._blame.scope[1:], self._owner, *field), "")
        return head and f"{head} "

    def _for_value(self, difference: TypeDifference) -> str:
        a, b = difference.declared.bare, difference.expected.bare
        if difference.cause == "width" and a.is_enum and (b.is_enum or self._fields == ["tag"]):
            name = a.name if a.scope else self._owner
            return f"give `{name}` `#[repr({'C' if b.bits == 32 else f'u{b.bits}'})]`"
        declared, expected = self._blame.slots[0].declared, self._blame.slots[0].expected
        if not self._blame.item:
            return self._for_declaration(declared.bare, expected)
        # An alias may name what is only ever pointed to.
        is_opaque = expected.bare.kind == "opaque"
        written = self._translation.mended(declared, expected, "pointed" if is_opaque else "stored")
        if not self._fields:
            return f"write `{self._head() or 'type '}{self._owner} = {written};`"
        field = self._fields[-1]
        if field.removeprefix("__").isdecimal():
            return f"write `{written}`"
        return f"write `{self._head(*self._fields)}{identifier(field)}: {written}`"

    def _for_declaration(self, own: SourceType, expected: SourceType) -> str:
        declared, function, translation = self._declared, expected.bare, self._translation
        name, head = identifier(declared.name), self._head()
        if declared.is_table_field:
            return f"give it the signature `fn{translation.signature(own, function)}`"
        if (own.kind == "function") != (function.kind == "function"):
            keyword = "fn" if function.kind == "function" else "static mut"
            if expected.elements[0].is_const:
                keyword = "static"
            head = f"{re.sub(r'(safe|unsafe|extern|fn|static)(?! *::).*', '', head)}{keyword} "
        if function.kind != "function":
            static = f"{head}{name}: {translation.mended(declared.type, expected, 'stored')}"
            return (
                f"define it as `{static}`"
                if declared.is_definition
                else f"declare it as `{static};`"
            )
        name += self._text.generics.get((*declared.scope[1:], declared.name), "")
        written, abi = name + translation.signature(own, function, "_"), function.convention
        if declared.is_definition:
            qualifiers = with_abi(head.removesuffix("fn ").strip(), function)
            return f"define it as `{qualifiers} fn {written}`"
        text = f"declare it as `{head}{written};`"
        is_other_abi = own.convention and abi not in ("", own.convention)
        return f'{text}, in an `extern "{abi}"` block' if is_other_abi else text

    def _for_record(self, difference: TypeDifference) -> str:
        declared, expected = difference.declared.bare, difference.expected.bare
        name = short_name(declared)
        if difference.cause == "unspecified":
            return f"add `#[repr(C)]` to `{name}`"
        if difference.cause == "align":
            return f"add `#[repr(align({difference.expected.align // 8}))]` to `{name}`"
        if declared.variants:
            return f"give each variant of `{name}` the fields of the union's member for it"
        if not is_plain(expected) or name != self._owner:
            raise UntranslatableError
        own, wanted = named_pieces(declared), named_pieces(expected)
        is_whole = len(own) == len(declared.members) and len(wanted) == len(expected.members)
        is_in_order = list(own) == [key for key in wanted if key in own]
        if declared.kind == expected.kind and own and is_in_order:
            if 0 < len(wanted) - len(own) <= MOST_FIELDS and is_whole:
                return self._additions(declared, expected)
            if _outline(declared) == _outline(expected):
                return f"give `{name}` the header's packing, with `repr(packed)` or `repr(align)`"
        if not 0 < len(expected.members) <= MOST_FIELDS:
            return self._first_step(difference)
        fields = ", ".join(self._field(member, declared) for member in expected.members)
        visibility = self._head().removesuffix(f"{declared.kind} ")
        return f"write `{visibility}{expected.kind} {name} {{ {fields} }}`"

    def _additions(self, declared: SourceType, expected: SourceType) -> str:
        own = {plain_name(member.name): member.name for member in declared.members}
        steps, where = [], "at the start"
        for is_there, run in groupby(expected.members, lambda m: plain_name(m.name) in own):
            members = list(run)
            if is_there:
                where = f"after `{identifier(own[plain_name(members[-1].name)])}`"
            else:
                fields = ", ".join(self._field(member, declared) for member in members)
                steps.append(f"`{fields}` {where}")
        return f"add {' and '.join(steps)}"

    def _first_step(self, difference: TypeDifference) -> str:
        """For a struct that is too long to write out, where the two first part."""
        declared, expected = difference.declared.bare, difference.expected.bare
        names = [plain_name(member.name) for member in declared.members]
        for index, member in enumerate(expected.members):
            if index and names[index : index + 1] != [plain_name(member.name)]:
                if names[index - 1] != plain_name(expected.members[index - 1].name):
                    break
                field, before = self._field(member, declared), declared.members[index - 1].name
                return f"follow the header's order, which has `{field}` after `{before}`"
        raise UntranslatableError

    def _field(self, wanted: Member, record: SourceType) -> str:
        """Under the crate's name for it, and as public as it or the first field is."""
        own = named_pieces(record).get(plain_name(wanted.name))
        name = own.member.name if own else wanted.name
        head = self._head(name if own or not record.members else record.members[0].name)
        written = self._translation.mended(own.type if own else record, wanted.type, "stored")
        return f"{head}{identifier(name)}: {written}"


def _outline(record: SourceType) -> list[tuple[str, int, str]]:
    return [
        (plain_name(member.name), member.bits, member.type.bare.kind) for member in record.members
    ]
