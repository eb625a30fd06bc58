"""The functions in clang's syntax tree, with the parameters' names that debug info lacks."""

from attrlint.support.regexes import regex

# With these, clang prints the tree and compiles nothing.
DUMP_FLAGS = ("-fsyntax-only", "-Xclang", "-ast-dump")

# After a node's place come words such as `used`, its name if it has one, and its quoted type.
_NODE = regex(r"(?:[|`]-(Function)|[| ] [|`]-ParmVar)Decl .*:[0-9]+ ((?:[^ ']+ )*)'")


def parameter_names(dump: str) -> dict[str, tuple[str, ...]]:
    """For each function at the top level, the names from its first declaration that has any."""
    declarations: list[tuple[str, list[str]]] = []
    names: list[str] = []
    for line in dump.split("\n"):
        node = _NODE.match(line)
        if line.startswith(("|-", "`-")):
            names = []
        if node and node[1]:
            declarations.append((node[2].split()[-1], names))
        elif node:
            names.append(_parameter_name(node[2].split()))
    functions: dict[str, tuple[str, ...]] = {}
    for function, labels in declarations:
        if not any(functions.get(function, ())):
            functions[function] = tuple(labels)
    return functions


def _parameter_name(words: list[str]) -> str:
    """Only the parameters of a function that is declared by a typedef are `implicit`."""
    return "" if words in ([], ["implicit"]) else words[-1]
