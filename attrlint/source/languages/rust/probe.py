"""Compile a copy of a crate with probes in it, dropping those that do not compile."""

import os
import shutil
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from attrlint.ir.probes import FUNCTION, VARIABLE
from attrlint.source.languages.rust.items import Alias, Extern, Record, Scope
from attrlint.source.languages.rust.rustc import Crate, errors_in, spans_of
from attrlint.source.languages.rust.sources import ENCODING, Namespace, Sources
from attrlint.source.languages.rust.syntax import (
    Token,
    Tokens,
    at,
    extern_abi,
    find,
    flattened,
)
from attrlint.support.regexes import regex

# Stands for a probe's number until it has one.
NUMBER = "\0"


class Insertion(NamedTuple):
    file: str
    # In characters; None for the end of the file.
    offset: int | None
    text: str
    # For a probe beside an `extern` block: where the item that it names is written.
    item_offset: int = 0


def by_path(item: Extern | Record | Alias, sources: Sources) -> Insertion | None:
    """A probe of an extern's address, or of a type."""
    spelled = spelled_path((*item.scope.path, item.name))
    if isinstance(item, Extern):
        text = _probe(_address(spelled, item.is_function))
        return in_reach_of(text, item.scope, "value", item.name, sources)
    text = _probe(f"&raw const ATTRLINT_USED as *const {spelled}")
    return in_reach_of(text, item.scope, "type", item.name, sources)


def spelled_path(path: Sequence[str]) -> str:
    return "crate" + "".join(f"::r#{name}" for name in path)


def in_reach_of(
    text: str, scope: Scope, namespace: Namespace, name: str, sources: Sources
) -> Insertion | None:
    """At the crate's root; or, for a private item, at the end of the module that holds it."""
    if scope.is_local:
        return None
    if scope.is_open:
        return Insertion(sources.root, None, text)
    span = sources.span(namespace, (*scope.path, name))
    if span is None or span.file not in sources.paths:
        return None
    module = _module_around(sources.tokens(span.file), sources.offset(span))
    return Insertion(span.file, module and module.end - 1, text)


def beside_blocks(names: Collection[str], sources: Sources) -> Iterator[Insertion]:
    """After each `extern` block, be it in a body or a macro, that may declare one of the names."""
    for file in sources.paths:
        pending: list[Tokens] = [sources.tokens(file)] if "extern" in sources.text(file) else []
        while pending:
            tokens = pending.pop()
            for index, token in enumerate(tokens):
                is_abi_variable = [at(tokens, index - n).text for n in (3, 2)] == ["extern", "$"]
                if extern_abi(tokens, index) or (is_abi_variable and token.text == "{"):
                    conditions = _conditions(tokens, index)
                    for offset, text in _probes_of(token.inner, names, conditions):
                        yield Insertion(file, token.end, text, offset)
                elif token.inner:
                    pending.append(token.inner)


def _address(path: str, is_function: bool) -> str:
    return path if is_function else f"&raw const {path}"


def _probe(address: str) -> str:
    """`#[used]` has it compiled wherever it stands, and however often a macro repeats it."""
    return (
        f"const _: () = {{ unsafe fn {FUNCTION}{NUMBER}() -> *const () {{ "
        f"let {VARIABLE} = {address}; {VARIABLE} as *const () }} "
        f"#[used] static ATTRLINT_USED: unsafe fn() -> *const () = {FUNCTION}{NUMBER}; }};"
    )


def _module_around(tokens: Tokens, offset: int) -> Token | None:
    found = None
    while True:
        index = bisect_left(tokens, offset, key=attrgetter("start")) - 1
        if at(tokens, index).end <= offset:
            return found
        if at(tokens, index - 2).text == "mod":
            found = tokens[index]
        tokens = tokens[index].inner


def _probes_of(block: Tokens, names: Collection[str], conditions: str) -> Iterator[tuple[int, str]]:
    """In a macro, a probe repeats as its item does."""
    start = 0
    for index, token in enumerate(block):
        if token.text == "(" and at(block, index - 1).text == "$":
            repeat = at(block, find(block, index, "*", "+", "?")).text
            for offset, text in _probes_of(token.inner, names, conditions):
                yield offset, f"$({text}){repeat}"
        elif token.text == ";":
            start = index + 1
        elif token.text in ("fn", "static") and find(block, start, "fn", "static") == index:
            named = index + 1 + (at(block, index + 1).text == "mut")
            name = at(block, named)
            if name.text == "$" or name.name in names:
                path = flattened(block[named : named + 1 + (name.text == "$")])
                own = _conditions(block, index)
                yield name.start, f"{conditions} {own} {_probe(_address(path, token.text == 'fn'))}"


def _conditions(tokens: Tokens, index: int) -> str:
    """The attributes before an item that may switch it off: `cfg`, and a macro's variables."""
    found = []
    while index > 0 and tokens[index - 1].text not in (";", "{"):
        index -= 1
        token, before = tokens[index], at(tokens, index - 1).text
        if before == "#" and at(token.inner, 0).text in ("cfg", "$"):
            found.append(flattened(tokens[index - 1 : index + 1]))
        elif before == "$" and at(token.inner, 0).text == "#":
            found.append(flattened(tokens[index - 1 : index + 2]))
    return " ".join(found)


# The last leaves out every function that neither a probe nor an export needs.
_EMIT = ("-g", "-Copt-level=0", "-Ccodegen-units=1", "-Zcross-crate-inline-threshold=always")
_FEATURE = regex(r"add `#!\[(feature\(\w+\))\]`")

# For each file of the copy, the bytes that each probe takes.
_Ranges = dict[str, dict[int, range]]


def compile_probes(
    crate: Crate, sources: Sources, insertions: Sequence[Insertion], scratch: Path
) -> str:
    """The IR, whose probes are numbered by their index among the insertions."""
    copy, output = scratch / "copy", scratch / "probe.ll"
    remaining = dict(enumerate(insertions))
    while True:
        ranges = _write_copy(sources, remaining, copy)
        moved = crate._replace(
            root=str(copy_of(sources.root, copy)),
            environment=_environment(crate.environment, insertions, copy),
        )
        done = moved.run(crate.rustc, *_EMIT, f"--emit=llvm-ir={output}", f"--out-dir={scratch}")
        if done.succeeded:
            return output.read_bytes().decode(*ENCODING) if output.exists() else ""
        refused = {
            number
            for error in errors_in(done.messages)
            for file, offset in spans_of(error)
            for number, taken in ranges.get(os.path.normpath(file), {}).items()
            if offset in taken
        }
        # What the standard library's macros expand to is unstable, and rustc says which parts.
        features = {f"-Zcrate-attr={feature}" for feature in _FEATURE.findall(done.messages)}
        if not refused and features <= set(crate.flags):
            raise crate.failure(done, copy=str(copy))
        crate = crate._replace(flags=(*crate.flags, *sorted(features - set(crate.flags))))
        remaining = {
            number: insertion for number, insertion in remaining.items() if number not in refused
        }


def _environment(
    given: Mapping[str, str], insertions: Sequence[Insertion], copy: Path
) -> Mapping[str, str]:
    """Generated code is included by an absolute path, which must lead to the copy if probed."""
    generated = given.get("OUT_DIR")
    if generated and any(
        Path(insertion.file).is_relative_to(generated) for insertion in insertions
    ):
        return {**given, "OUT_DIR": str(copy_of(generated, copy))}
    return given


def copy_of(file: str, copy: Path) -> Path:
    """`..` is resolved first, so that no path leads out of the copy."""
    whole = Path(os.path.normpath(file))
    return copy / whole.relative_to(whole.anchor)


def _write_copy(sources: Sources, insertions: Mapping[int, Insertion], copy: Path) -> _Ranges:
    by_file: defaultdict[Path, dict[int, Insertion]] = defaultdict(dict)
    for number, insertion in insertions.items():
        by_file[copy_of(insertion.file, copy)][number] = insertion
    copy_files(sources.paths, copy)
    ranges: _Ranges = {}
    for file in sources.paths:
        if (target := copy_of(file, copy)) in by_file:
            text, ranges[str(target)] = _with_probes(sources.text(file), by_file[target])
            target.write_bytes(text)
    return ranges


def copy_files(files: Iterable[str], copy: Path) -> None:
    for file in files:
        # A path such as `a/../b.rs` needs `a` to exist.
        for folder in (*Path(file).parents, Path(file) / ".."):
            copy_of(str(folder), copy).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy_of(file, copy))


def _with_probes(text: str, insertions: Mapping[int, Insertion]) -> tuple[bytes, dict[int, range]]:
    # The file may end in a comment.
    text += "\n"
    offsets = {number: insertion.offset or len(text) for number, insertion in insertions.items()}
    written, ranges, at = bytearray(), {}, 0
    for number in sorted(offsets, key=offsets.__getitem__):
        written += text[at : offsets[number]].encode(*ENCODING)
        start, at = len(written), offsets[number]
        written += f" {insertions[number].text.replace(NUMBER, str(number))}".encode(*ENCODING)
        ranges[number] = range(start, len(written))
    return bytes(written + text[at:].encode(*ENCODING)), ranges
