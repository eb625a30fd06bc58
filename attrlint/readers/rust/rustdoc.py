"""Where a crate's items are written, and its constants' values, from rustdoc's JSON.

The format changes often, so little is taken from it, and any surprise is one clear error.
"""

import json
import pathlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, Literal, NamedTuple

from attrlint.model.errors import InputError
from attrlint.model.regexes import regex
from attrlint.readers.rust.items import Path
from attrlint.readers.rust.rustc import Crate
from attrlint.readers.source_files import as_shown
from attrlint.readers.tools import Finished

Namespace = Literal["value", "type", "member"]

_FLAGS = (
    "-Zunstable-options", "--output-format=json", "--document-private-items",
    "--document-hidden-items",
)  # fmt: skip
_NAMESPACES: dict[str, Namespace] = {
    "function": "value", "static": "value", "constant": "value",
    "struct": "type", "union": "type", "enum": "type", "type_alias": "type",
}  # fmt: skip
_INTEGER = regex(r"(-?[0-9_]+)[iu]([0-9]+|size)")


class Span(NamedTuple):
    """For an item that a macro makes, that of the macro's call."""

    file: str
    line: int
    column: int
    last_line: int


class Number(NamedTuple):
    path: Path
    value: int
    # 0 for a pointer's width, or an enum's.
    bits: int
    is_variant: bool = False


class Listing:
    """Items are known by their path from the crate's root, which ends with their name."""

    def __init__(self, document: Mapping[str, Any]) -> None:
        self._index = document["index"]
        root = self._index[str(document["root"])]
        self.crate_name: str = root["name"]
        self.spans: dict[tuple[Namespace, Path], Span] = {}
        self.numbers: list[Number] = []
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
            if kind == "constant":
                if number := _INTEGER.fullmatch(inner.get("const", inner)["value"] or ""):
                    bits = 0 if number[2] == "size" else int(number[2])
                    self.numbers.append(Number(whole, int(number[1]), bits))
            elif kind == "enum":
                self._variants(inner["variants"], whole)
            elif kind in ("struct", "union"):
                for field in self._items(_field_ids(inner)):
                    self._place("member", (*whole, field["name"]), field)

    def _variants(self, ids: list[Any], path: Path) -> None:
        value = -1
        for variant in self._items(ids):
            inner, whole = variant["inner"]["variant"], (*path, variant["name"])
            value = int(inner["discriminant"]["value"]) if inner["discriminant"] else value + 1
            self._place("member", whole, variant)
            if inner["kind"] == "plain":
                self.numbers.append(Number(whole, value, 0, is_variant=True))

    def _items(self, ids: list[Any]) -> Iterator[Any]:
        return (self._index[str(each)] for each in ids if str(each) in self._index)

    def _place(self, namespace: Namespace, path: Path, item: Mapping[str, Any]) -> None:
        if span := item["span"]:
            (line, column), (last_line, _) = span["begin"], span["end"]
            self.spans[namespace, path] = Span(span["filename"], line, max(column, 1), last_line)


@contextmanager
def listing_items(crate: Crate, scratch: pathlib.Path) -> Iterator[Callable[[], Listing]]:
    """Start rustdoc, the slowest step, and give a function that waits for its listing."""
    folder = scratch / "doc"
    with crate.started(crate.rustdoc, *_FLAGS, f"--out-dir={folder}") as finish:
        finished = cache(finish)
        yield cache(lambda: _listing(crate, finished(), folder))


def _listing(crate: Crate, done: Finished, folder: pathlib.Path) -> Listing:
    if not done.succeeded:
        # It also reads what only `cfg(doc)` turns on.
        raise crate.failure(done, "rustdoc", knows_files=False)
    version = "unknown"
    try:
        document = json.loads(next(folder.glob("*.json")).read_bytes())
        version = str(document["format_version"])
        return Listing(document)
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
