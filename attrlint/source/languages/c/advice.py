"""The C that would agree with a definition."""

from attrlint.model.declarations import Declaration
from attrlint.source.difference import Blame
from attrlint.source.languages.c.spelling import in_c


def advice(blame: Blame, declared: Declaration) -> str:
    expected = blame.slots[0].expected
    owner, _, field = blame.item.partition(".")
    if field:
        return f"write `{in_c(expected, field)};`"
    if owner:
        return f"write `typedef {in_c(expected, owner)};`"
    return f"declare it as `{in_c(expected, declared.name)};`"
