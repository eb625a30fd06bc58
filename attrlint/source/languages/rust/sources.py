"""A crate's source files, and from rustdoc's JSON its items' places.

That format changes often, so little is taken from it, and any surprise is one clear error.
"""

import json
import os
import pathlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple

from attrlint.model.crates import Path
from attrlint.model.findings import Location
from attrlint.source.compilers import Finished, SourceFiles
from attrlint.source.languages.rust.rustc import Crate
from attrlint.source.languages.rust.syntax import Token, tokenize
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown
from attrlint.support.regexes import regex

Namespace = Literal["value", "type", "member"]

_FLAGS = (
    "-Zunstable-options", "--output-format=json", "--document-private-items",
    "--document-hidden-items",
)  # fmt: skip
_NAMESPACES: dict[str, Namespace] = {
    "function": "value", "static": "value", "constant": "value",
    "struct": "type", "union": "type", "enum": "type", "type_alias": "type",
}  # fmt: skip


class Span(NamedTuple):
    """For an item that a macro makes, that of the macro's call."""

    file: str
    line: int
    column: int
    last_line: int


class Listing:
    """Items are known by their path from the crate's root, which ends with their name."""

    def __init__(self, document: Mapping[str, Any], copy: str) -> None:
        self._index, self._copy = document["index"], copy
        root = self._index[str(document["root"])]
        self.crate_name: str = root["name"]
        self.spans: dict[tuple[Namespace, Path], Span] = {}
        self._module(root["inner"]["module"], ())

    def _module(self, module: Mapping[str, Any], path: Path) -> None:
        for item in self._items(module["items"]):
            # A kind without particulars, such as an extern type, is a bare string.
            if isinstance(item["inner"], str):
                continue
            ((kind, inner),) = item["inner"].items()
            whole = (*path, item["name"])
            if kind == "module":
                self._module(inner, whole)
            elif kind in _NAMESPACES:
                self._place(_NAMESPACES[kind], whole, item)
            if kind in ("struct", "union", "enum"):
                self._members(inner, whole)

    def _members(self, record: Mapping[str, Any], path: Path) -> None:
        ids = record["variants"] if "variants" in record else _field_ids(record)
        for member in self._items(ids):
            self._place("member", (*path, member["name"]), member)
        impls = (item["inner"]["impl"] for item in self._items(record["impls"]))
        for impl in impls:
            for item in self._items([] if impl["trait"] else impl["items"]):
                if "assoc_const" in item["inner"]:
                    self._place("value", (*path, item["name"]), item)

    def _items(self, ids: list[Any]) -> Iterator[Any]:
        return (self._index[str(id)] for id in ids if str(id) in self._index)

    def _place(self, namespace: Namespace, path: Path, item: Mapping[str, Any]) -> None:
        if span := item["span"]:
            (line, column), (last_line, _) = span["begin"], span["end"]
            file = span["filename"].removeprefix(self._copy)
            self.spans[namespace, path] = Span(file, line, max(column, 1), last_line)


@contextmanager
def listing_items(
    crate: Crate, scratch: pathlib.Path, copy: str
) -> Iterator[Callable[[], Listing]]:
    """Start rustdoc, the slowest step, and give a function that waits for its listing.

    `copy` is the folder that the crate lies in, if it is a copy.
    """
    folder = scratch / "doc"
    with crate.started(crate.rustdoc, *_FLAGS, f"--out-dir={folder}") as finish:
        finished = cache(finish)
        yield cache(lambda: _listing(crate, finished(), folder, copy))


def _listing(crate: Crate, done: Finished, folder: pathlib.Path, copy: str) -> Listing:
    if not done.succeeded:
        # Another crate's macro may still make it read what only `cfg(doc)` turns on.
        raise crate.failure(done, "rustdoc", copy, knows_files=False)
    version = "unknown"
    try:
        document = json.loads(next(folder.glob("*.json")).read_bytes())
        version = str(document["format_version"])
        return Listing(document, copy)
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise InputError(
            f"cannot read rustdoc's JSON (format version {version}: {error!r}); "
            "use a newer attrlint, or a Rust from 1.85 to 1.95",
            path=as_shown(crate.root),
        ) from None


def _field_ids(record: Mapping[str, Any]) -> list[Any]:
    kind = record.get("kind", {"plain": record})
    return (
        []
        if kind == "unit"
        else list(kind["tuple"] if "tuple" in kind else kind["plain"]["fields"])
    )


ENCODING = ("utf-8", "surrogateescape")

_DECLARED: dict[Namespace, re.Pattern[str]] = {
    "value": re.compile(
        r"\b(?:fn|static(?:\s+mut)?|const(?!\s+(?:fn|extern|unsafe)\b))\s+(?:r#)?(\w+)"
    ),
    "type": re.compile(r"\b(?:struct|union|enum|type)\s+(?:r#)?(\w+)"),
    "member": re.compile(r"(?:^|[{,)\]]|\bpub)\s*+(?!pub\b)(?:r#)?(\w+)"),
}
_WORD = regex(r"(\w+)")
_LONGEST_RECORD = 400


class Sources:
    def __init__(self, crate: Crate, paths: Iterable[str], listing: Callable[[], Listing]) -> None:
        """`listing` waits for rustdoc, so it is called only when a span is needed."""
        self._folder, self._listing = crate.folder, listing
        self.root = self._whole(crate.root)
        # Absolute, but otherwise as rustc spells them.
        self.paths = dict.fromkeys(filter(os.path.isfile, [self.root, *map(self._whole, paths)]))
        self._files = SourceFiles(crate.allowed)
        self._texts: dict[str, str] = {}
        self._line_starts: dict[str, list[int]] = {}
        self._tokens: dict[str, list[Token]] = {}

    def text(self, file: str) -> str:
        if file not in self._texts:
            try:
                with open(file, "rb") as stream:  # noqa: PTH123
                    self._texts[file] = stream.read().decode(*ENCODING)
            except OSError as error:
                problem = f"cannot be read: {(error.strerror or '').lower()}"
                raise InputError(problem, path=as_shown(file)) from None
        return self._texts[file]

    def tokens(self, file: str) -> list[Token]:
        if file not in self._tokens:
            self._tokens[file] = tokenize(self.text(file))
        return self._tokens[file]

    def span(self, namespace: Namespace, path: Path) -> Span | None:
        span = self._listing().spans.get((namespace, path))
        return span and span._replace(file=self._whole(span.file))

    def offset(self, span: Span) -> int:
        if span.file not in self._line_starts:
            ends = re.finditer("\n", self.text(span.file))
            self._line_starts[span.file] = [0, *(end.end() for end in ends)]
        starts = self._line_starts[span.file]
        return starts[min(span.line, len(starts)) - 1] + span.column - 1

    def at_offset(self, file: str, offset: int) -> Location:
        text = self.text(file)
        column = offset - text.rfind("\n", 0, offset)
        return self._files.locate(file, text.count("\n", 0, offset) + 1, column=column)

    def item(self, namespace: Namespace, path: Path) -> Location | None:
        """rustdoc lists nothing in a body, so such an item is looked for by its name."""
        name, pattern = path[-1], _DECLARED[namespace]
        if span := self.span(namespace, path):
            return self._within(span, name, pattern)
        found = [
            (file, match.start(1))
            for file in self.paths
            if name in self.text(file)
            for match in pattern.finditer(self.text(file))
            if match[1] == name
        ]
        return self.at_offset(*found[0]) if len(found) == 1 else None

    def first_mention(self, name: str) -> Location:
        """For an item that a macro makes in a body. A name that it pastes together has none."""
        word = re.compile(rf"\b{re.escape(name)}\b")
        found = ((file, m.start()) for file in self.paths if (m := word.search(self.text(file))))
        return self.at_offset(*next(found, (self.root, 0)))

    def member(self, path: Path, owner: Location) -> Location:
        """A field or a variant."""
        line = owner.line or 1
        span = self.span("member", path) or Span(owner.path, line, 1, line + _LONGEST_RECORD)
        if span.line < line <= span.last_line:
            span = span._replace(line=line, column=1)
        return self._within(span, path[-1], _DECLARED["member"])

    def _within(self, span: Span, name: str, pattern: re.Pattern[str]) -> Location:
        """A macro's call can hold many items, and an item can begin lines before its name."""
        if span.line == span.last_line:
            return self._files.locate(span.file, span.line, name, span.column)
        lines = self._files.lines(span.file)[span.line - 1 : span.last_line]
        holding = [(number, text) for number, text in enumerate(lines, span.line) if name in text]
        for wanted, (number, text) in product((pattern, _WORD), holding):
            for found in wanted.finditer(text.partition("//")[0]):
                if found[1] == name:
                    return self._files.locate(span.file, number, name, found.start(1) + 1)
        return self._files.locate(span.file, span.line, column=span.column)

    def _whole(self, path: str) -> str:
        return os.path.join(self._folder, path)  # noqa: PTH118 (Path is slow for a large crate)
