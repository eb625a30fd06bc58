"""What C's debug info says of external functions and variables: where each is, and its type."""

import posixpath
import re
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from attrlint.ir.metadata import Metadata, Node
from attrlint.ir.text.source import Source, unquote
from attrlint.model.findings import SourcePosition
from attrlint.support.regexes import regex

# Starts the name of a variable that was added to a C file to point to a declaration's type.
MARK = "__attrlint_"

# As LLVM prints them. The node of a function that is defined is `distinct`.
_DECLARED_FUNCTION = regex(
    r'= !DISubprogram\(name: ("[^"]*+")(?:, linkageName: ("[^"]*+"))?, scope: ![0-9]++, '
    r"file: (![0-9]++)"
)
_MARK = regex(rf'!DIGlobalVariable\(name: "{MARK}[0-9]+_[0-9]+_([0-9]+)_(\w+)"[^)]*\)')
_RECORD = regex(
    r'!DICompositeType\(tag: DW_TAG_(?:structure|union)_type, (?:name: "[^"]*+", )?'
    r"file: (![0-9]++), line: ([0-9]++), size: ([0-9]++)"
)
_C_LANGUAGE = regex(r"DW_L(?:ANG|NAME)_C(?:[0-9]*|_plus_plus\w*)")
_RECORD_TAGS = ("DW_TAG_structure_type", "DW_TAG_union_type", "DW_TAG_class_type")
_PARTS = ("baseType", "types", "elements")
_OUTLINED = ("tag", "name", "size", "encoding", "count", "cc", "offset", "align")
_DEEPEST = 60


class Mark(NamedTuple):
    """A declaration that has no debug info of its own."""

    name: str
    # The nodes of its file and of its type.
    file: str
    type: str
    line: int


class Declared:
    def __init__(self, source: Source, metadata: Metadata) -> None:
        self._source = source
        self._metadata = metadata
        self._paths: dict[str, str] = {}
        self._outlines: dict[str, str | None] = {}

    @cached_property
    def sources(self) -> set[str]:
        """The C and C++ files that clang made the module of, if it recorded their types."""
        return {
            self.path(unit.text("file"))
            for unit in self._metadata.compile_units
            if unit.text("emissionKind") == "FullDebug"
            and "clang version" in unit.text("producer")
            and _C_LANGUAGE.fullmatch(unit.text("language") or unit.text("sourceLanguageName"))
        }

    def path(self, file: str) -> str:
        """The path of a file's node, joined to its directory."""
        if file not in self._paths:
            node = self._metadata[file]
            whole = posixpath.join(node.text("directory"), node.text("filename"))
            self._paths[file] = posixpath.normpath(whole)
        return self._paths[file]

    def functions(self) -> Iterator[tuple[str, str]]:
        """The symbol and the file's node of each that is described without a body."""
        found = _DECLARED_FUNCTION.findall(self._source.text, self._source.metadata_start)
        return ((unquote(symbol or name), file) for name, symbol, file in found)

    @cached_property
    def marks(self) -> list[Mark]:
        marks = []
        for match in _MARK.finditer(self._source.text, self._source.metadata_start):
            node = self._metadata[match[0]]
            of = self._metadata[node.text("type")].text("baseType")
            marks.append(Mark(match[2], node.text("file"), of, node.number("line") - int(match[1])))
        return marks

    def position(self, mark: Mark) -> tuple[SourcePosition, str]:
        """Where a marked declaration is, and the directory that a relative path starts from."""
        file = self._metadata[mark.file]
        path = posixpath.normpath(file.text("filename"))
        return SourcePosition(path, mark.line, None), file.text("directory")

    def record_sizes(self) -> Iterator[tuple[str, int, int]]:
        """The file's node, the line and the bits of each struct and union."""
        found = _RECORD.findall(self._source.text, self._source.metadata_start)
        return ((file, int(line), int(bits)) for file, line, bits in found)

    def makes_objects_of(self, struct: str, size: int) -> bool:
        """Whether it has a struct on the stack, on the heap, in a global or in another type."""
        text, end = self._source.text, self._source.metadata_start
        placed = rf"(?:alloca|[{{,x]) %struct\.{re.escape(struct)}(?![\w*])"
        allocated = rf"alloc\w*\([^\n)]*\bi[0-9]+ (?:noundef )?{size}\b"
        variables = self._metadata.of_kind("DIGlobalVariable")
        return re.compile(f"{placed}|{allocated}").search(text, 0, end) is not None or any(
            struct in self._names_of(variable.text("type")) for variable in variables
        )

    def _names_of(self, reference: str) -> Iterator[str]:
        """The names of a type through its typedefs and arrays, up to a pointer."""
        seen = {""}
        while reference not in seen:
            seen.add(reference)
            node = self._metadata[reference]
            if node.text("tag") == "DW_TAG_pointer_type":
                return
            yield node.text("name")
            reference = node.text("baseType")

    def outline(self, of: str, depth: int = 0) -> str | None:
        """A digest of a type without its typedefs and `const`. A header's struct goes by its place.

        None for a type that leads back to itself, or is very deep.
        """
        if not of[1:].isdecimal():
            return of
        if of not in self._outlines:
            self._outlines[of] = None
            self._outlines[of] = self._outline(of, depth + 1) if depth < _DEEPEST else None
        return self._outlines[of]

    def _outline(self, reference: str, depth: int) -> str | None:
        node = self._metadata[reference]
        tag, own = node.text("tag"), list(map(node.text, _OUTLINED))
        inner = map(node.text, _PARTS) if node.kind else self._metadata.elements(reference)
        if tag in ("DW_TAG_typedef", "DW_TAG_const_type"):
            return self.outline(node.text("baseType"), depth)
        if tag in _RECORD_TAGS and (path := self.path(node.text("file"))) not in self.sources:
            own, inner = [*own, path, node.text("line")], []
        if tag == "DW_TAG_enumeration_type":
            inner = []
        parts = [self.outline(part, depth) for part in inner]
        if None in parts:
            return None
        return blake2b(repr((own, parts)).encode(), digest_size=8).hexdigest()

    def excerpt(self, of: str) -> str:
        """The nodes of a type, as text for `read_excerpt`.

        A header's struct is left opaque where only another struct's field points to it, since
        through such pointers one type reaches most of a program's.
        """
        lines: dict[str, str] = {}
        # With whether it is inside a record, and whether a pointer has been followed since.
        pending, distant = deque([(of, False, False)]), {}
        while pending:
            reference, is_inside, is_distant = pending.popleft()
            if reference in lines or not reference[1:].isdecimal():
                continue
            node = self._metadata[reference]
            is_record = node.text("tag") in _RECORD_TAGS
            if is_record and is_distant and self.path(node.text("file")) not in self.sources:
                distant[reference] = node
                continue
            is_pointer = node.text("tag").endswith(("pointer_type", "reference_type"))
            way = (True, False) if is_record else (is_inside, is_distant or is_inside & is_pointer)
            lines[reference], inner = self._written(reference, node)
            # What is near comes first, so that a node is distant only if every way to it is.
            add = pending.extend if way[1] else pending.extendleft
            add((part, *way) for part in inner)
        for reference, node in distant.items():
            fields = {name: node.fields[name] for name in ("tag", "name") if name in node.fields}
            opaque = Node(node.kind, fields | {"flags": "DIFlagFwdDecl"})
            lines.setdefault(reference, self._written(reference, opaque)[0])
        return "".join(f"{reference} = {text}\n" for reference, text in lines.items())

    def _written(self, reference: str, node: Node) -> tuple[str, list[str]]:
        """A node's text, and the nodes that a type needs of those that it names."""
        if not node.kind:
            elements = self._metadata.elements(reference)
            return f"!{{{', '.join(elements)}}}", elements
        fields = ", ".join(f"{name}: {value}" for name, value in node.fields.items())
        is_method = node.kind == "DISubprogram"
        return f"!{node.kind}({fields})", [] if is_method else [*map(node.text, (*_PARTS, "file"))]


def read_excerpt(text: str) -> Metadata:
    return Metadata(Source(text.encode("latin-1")), 0)
