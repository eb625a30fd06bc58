"""Have rustdoc read a crate as it is built. It always turns `cfg(doc)` on, which no build does."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrlint.source.languages.rust.probe import copy_files, copy_of
from attrlint.source.languages.rust.rustc import Crate
from attrlint.source.languages.rust.sources import ENCODING
from attrlint.source.languages.rust.syntax import Tokens, at, find, tokenize
from attrlint.support.regexes import regex

_MAY_TEST_DOC = regex(r"[(,]\s*doc\s*[,)]")
# Nothing sets it, and it is as long as `doc`, so every place stays where it is.
_NEVER = "d_0"


def without_cfg_doc(crate: Crate, files: Sequence[str], copy: Path) -> Crate:
    """The crate itself, or a copy in that folder if any of its conditions tests for `doc`."""
    paths = filter(Path.is_file, (Path(crate.folder, file) for file in files))
    texts = {str(path): path.read_bytes().decode(*ENCODING) for path in paths}
    changed = {
        file: _renamed(text, offsets)
        for file, text in texts.items()
        if _MAY_TEST_DOC.search(text) and (offsets := list(_tests_of_doc(tokenize(text))))
    }
    if not changed:
        return crate
    copy_files(texts, copy)
    for file, text in changed.items():
        copy_of(file, copy).write_bytes(text.encode(*ENCODING))
    return crate._replace(root=str(copy_of(crate.root, copy)))


def _tests_of_doc(tokens: Tokens, is_condition: bool = False) -> Iterator[int]:
    for index, token in enumerate(tokens):
        before = at(tokens, index - 1 - (at(tokens, index - 1).text == "!")).text
        if is_condition and token.text == "doc":
            yield token.start
        elif before == "cfg_attr":
            comma = find(token.inner, 0, ",")
            yield from _tests_of_doc(token.inner[:comma], is_condition=True)
            yield from _tests_of_doc(token.inner[comma:])
        elif token.inner:
            yield from _tests_of_doc(token.inner, is_condition or before == "cfg")


def _renamed(text: str, offsets: Sequence[int]) -> str:
    for offset in offsets:
        text = text[:offset] + _NEVER + text[offset + len(_NEVER) :]
    return text
