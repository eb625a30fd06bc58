"""The functions in clang's syntax tree, with the parameters' names that debug info lacks."""

from attrlint.support.regexes import regex

# With these, clang prints the tree and compiles nothing.
DUMP_FLAGS = ("-fsyntax-only", "-Xclang", "-ast-dump")

# The lines of the tree, and the kind of node.
_NODE = regex(r"([| ]*[|`]-)(\w*)")
# After a node's place come words such as `used`, its name if it has one, and its quoted type.
_WORDS = regex(r".*:[0-9]+ ((?:[^ ']+ )*)'")


def parameter_names(dump: str) -> dict[str, tuple[str, ...]]:
    """For each function, the names from its first declaration that has any."""
    declarations: list[tuple[str, list[str]]] = []
    # The indent of the last function's parameters, for as long as more may follow.
    inside = 0
    for line in dump.split("\n"):
        node = _NODE.match(line)
        if node is None:
            continue
        indent, kind = len(node[1]), node[2]
        inside = inside if indent >= inside else 0
        if kind == "FunctionDecl" and not inside and (words := _words(line)):
            declarations.append((words[-1], []))
            inside = indent + 2
        elif kind == "ParmVarDecl" and indent == inside:
            declarations[-1][1].append(_parameter_name(_words(line)))
    functions: dict[str, tuple[str, ...]] = {}
    for function, labels in declarations:
        if not any(functions.get(function, ())):
            functions[function] = tuple(labels)
    return functions


def _words(line: str) -> list[str]:
    match = _WORDS.match(line)
    return match[1].split() if match else []


def _parameter_name(words: list[str]) -> str:
    """A parameter's name in clang's dump, or nothing.

    Only the parameters of a function that is declared by a typedef are `implicit`.
    """
    return "" if words in ([], ["implicit"]) else words[-1]
