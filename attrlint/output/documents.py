"""What a format is given beside the result, and what it gives back."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from attrlint.model.findings import Severity
from attrlint.model.rules import Rule
from attrlint.output.wording import inert_json


class Settings(NamedTuple):
    # Those that ran, by id.
    rules: Mapping[str, Rule]
    fail_on: Severity = "warning"
    # Whether the formats for people list every note, instead of some for each rule.
    show_notes: bool = False


class Document(NamedTuple):
    # Made as they are written, so a large output is never held whole. They may hold styles.
    pieces: Iterable[str]
    # What a service will not take or show of it, for standard error.
    notice: str = ""


def of_lines(lines: Iterable[str]) -> Document:
    return Document(f"{line}\n" for line in lines)


def json_pieces(document: object) -> Iterator[str]:
    """A document as JSON, piece by piece.

    An iterator in the document stands for an array of records, made as they are written.
    """
    yield from map(inert_json, _pieces(document, "\n"))
    yield "\n"


def json_text(document: object) -> str:
    return "".join(json_pieces(document))


def _pieces(value: object, line_start: str) -> Iterator[str]:
    inner = line_start + " "
    if isinstance(value, Iterator):
        opening = "["
        # Only without `indent` does the json module use its fast encoder.
        for record in value:
            yield f"{opening}{inner}{json.dumps(record)}"
            opening = ","
        yield "[]" if opening == "[" else f"{line_start}]"
    elif isinstance(value, dict) and value:
        for index, (key, member) in enumerate(value.items()):
            yield f"{',' if index else '{'}{inner}{json.dumps(key)}: "
            yield from _pieces(member, inner)
        yield f"{line_start}}}"
    elif isinstance(value, list) and value:
        for index, member in enumerate(value):
            yield f"{',' if index else '['}{inner}"
            yield from _pieces(member, inner)
        yield f"{line_start}]"
    else:
        yield json.dumps(value)
