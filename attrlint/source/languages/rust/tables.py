"""Structs of function pointers that are filled by name at run time, as with `dlsym`."""

from collections.abc import Iterator

from attrlint.model.declarations import Declaration
from attrlint.model.source_types import SourceType
from attrlint.source.languages.rust.items import Items, Record
from attrlint.source.languages.rust.syntax import Tokens
from attrlint.source.names import words_of


def may_be_a_table(record: Record, items: Items) -> bool:
    """Whether some field is written as a pointer to a foreign function."""
    fields = record.fields.values()
    return not record.is_generic and any(_is_foreign(field.written, items) for field in fields)


def table_fields(record: SourceType, code: str) -> Iterator[Declaration]:
    """A name of one word, such as `read`, counts only if the code also has it as a string."""
    for member in record.members:
        function, name = _function_in(member.type), member.name
        is_foreign = function is not None and function.convention != "Rust"
        if (
            function
            and is_foreign
            and member.place
            and (len(words_of(name)) > 1 or is_looked_up(name, code))
        ):
            scope = (*record.scope, record.name)
            yield Declaration(name, name, function, member.place, is_table_field=True, scope=scope)


def is_looked_up(name: str, code: str) -> bool:
    """Whether the code has a name as a string, with or without a final NUL."""
    return f'"{name}"' in code or f'"{name}\\' in code


def _is_foreign(written: Tokens, items: Items) -> bool:
    aliases = (alias for token in written for alias in items.aliases.get(token.name, ()))
    spellings = (written, *(alias.written for alias in aliases))
    return any(token.text == "extern" for spelling in spellings for token in spelling)


def _function_in(of: SourceType) -> SourceType | None:
    """Be it in an `Option`, in the `Result` that bindgen writes, or in libloading's `Symbol`."""
    bare = of.bare
    if bare.is_record and bare.inner:
        return _function_in(bare.inner)
    if bare.variants and bare.variants[0].name == "Ok":
        return _function_in(bare.variants[0].type.members[0].type)
    is_function = bare.kind == "pointer" and bare.target.bare.kind == "function"
    return bare.target.bare if is_function else None
