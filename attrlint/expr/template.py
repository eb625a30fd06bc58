"""Text with fields in braces, such as "`{symbol}` copies {size} bytes"."""

import re
from typing import NamedTuple

from attrlint.expr.fields import find_field
from attrlint.expr.slots import Slot
from attrlint.model.results import spell
from attrlint.support.errors import UsageError
from attrlint.support.regexes import regex

# Not `str.format`, whose fields can reach into Python objects.
_BRACES = regex(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


class Template(NamedTuple):
    text: str

    def fill(self, slot: Slot) -> str:
        def replace(match: re.Match[str]) -> str:
            if match[1] is None:
                return match[0][0]
            value = find_field(match[1].strip()).read(slot)
            return "?" if value is None else spell(value)

        return _BRACES.sub(replace, self.text)


def parse_template(text: str) -> Template:
    for match in _BRACES.finditer(text):
        if match[1] is not None:
            find_field(match[1].strip())
        elif len(match[0]) == 1:
            raise UsageError(f"a lone `{match[0]}`; double it to mean the character itself")
    return Template(text)
