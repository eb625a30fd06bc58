"""Symbols that assembly or the linker defines, for which there need be no header."""

import re
from collections.abc import Iterable

from attrlint.source.search.index import code_of, files_under
from attrlint.support.regexes import regex

_ASSEMBLY = (".s", ".S", ".asm")
# The directives of gas, NASM and MASM, and the usual macros around them.
_GLOBAL = regex(
    r"(?:\.globa?l|\bGLOBA?L|\bENTRY|\bPUBLIC|^[ \t]*global)[ \t(]+(\w[\w, \t]*)", re.MULTILINE
)
_OF_THE_LINKER = regex(
    r"_{0,2}(?:etext|edata)|_?end|__(?:start|stop)_\w+|__(?:preinit|init|fini)_array_(?:start|end)"
    r"|__(?:executable|ehdr|bss)_start|__dso_handle|_DYNAMIC|_GLOBAL_OFFSET_TABLE_"
    r"|__ImageBase|_mh_execute_header|__heap_base|__data_end"
)


def is_the_linkers(symbol: str) -> bool:
    return _OF_THE_LINKER.fullmatch(symbol) is not None


def defined_in_assembly(folders: Iterable[str], sources: Iterable[str]) -> set[str]:
    """`sources` are the crate's own, which may hold a `global_asm!`."""
    files = (file for folder in folders for file in files_under(folder, _ASSEMBLY))
    lists = (names for file in (*files, *sources) for names in _GLOBAL.findall(code_of(file)))
    return {name for names in lists for name in re.findall(r"\w+", names)}
