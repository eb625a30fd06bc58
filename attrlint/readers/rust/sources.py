"""The files that a crate is compiled from, and the places of its items in them."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import product

from attrlint.model.errors import InputError
from attrlint.model.findings import Location
from attrlint.model.regexes import regex
from attrlint.readers.rust.items import Path
from attrlint.readers.rust.rustc import Crate
from attrlint.readers.rust.rustdoc import Listing, Namespace, Span
from attrlint.readers.rust.tokens import Token, tokenize
from attrlint.readers.source_files import SourceFiles, as_shown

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
        before = self.text(span.file).split("\n", span.line - 1)[:-1]
        return sum(map(len, before)) + len(before) + span.column - 1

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
        for each, (number, text) in product((pattern, _WORD), holding):
            for found in each.finditer(text.partition("//")[0]):
                if found[1] == name:
                    return self._files.locate(span.file, number, name, found.start(1) + 1)
        return self._files.locate(span.file, span.line, column=span.column)

    def _whole(self, path: str) -> str:
        return os.path.join(self._folder, path)  # noqa: PTH118 (Path is slow for a large crate)
