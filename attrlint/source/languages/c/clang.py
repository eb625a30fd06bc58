"""Find the user's clang, and run it on some headers followed by a probe."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from attrlint.model.interfaces import Platform
from attrlint.model.options import HeaderOptions
from attrlint.source.compilers import AllowedFiles, Finished, make_dependencies, run_tool
from attrlint.source.languages.c.dialects import (
    C,
    Dialect,
    has_code,
    likely_dialects,
    named_dialect,
)
from attrlint.source.languages.c.libraries import FREESTANDING, STAND_INS, is_musl, libraries
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown
from attrlint.support.regexes import regex

# What diagnostics call the generated text.
STDIN = "<stdin>"

_SECONDS = 60
_HOST = Platform("")
_VERSIONED = regex(r"clang-([0-9]+)(?:\.exe)?")
_DIAGNOSTIC = regex(
    r"^(?:(.+?):([0-9]+):([0-9]+): |[^:\n]*: )?(?:fatal )?(error|note): (.*)", re.MULTILINE
)
_WORD = regex(r"\w[-+.\w]*", re.ASCII)
_SEARCH_LIST = regex(r"search starts here:(.*)End of search list", re.DOTALL)
_SEARCHED = regex(r"^ (.*?)(?: \(framework directory\))?$", re.MULTILINE)
MAKE_ESCAPES = r"(?:\\(?=[ #])|\$(?=\$))(.)"
DIAGNOSTIC_FLAGS = (
    "-w", "-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics",
    "-fno-color-diagnostics", "-fdiagnostics-format=clang", "-fshow-column", "-fmessage-length=0",
    "-fno-crash-diagnostics", "-Xclang", "-fno-diagnostics-use-presumed-location",
)  # fmt: skip
_FLAGS = ("-fno-builtin", *DIAGNOSTIC_FLAGS)
_RISCV_EXTENSIONS = {"d": "imafd", "f": "imaf", "e": "e"}


class Diagnostic(NamedTuple):
    # Empty where clang names no place.
    path: str
    line: int
    column: int
    is_error: bool
    message: str


class Clang:
    def __init__(
        self, options: HeaderOptions, platform: Platform = _HOST, vector_bits: int = 0
    ) -> None:
        self._options = options
        self._triple = platform.triple
        self.includes = "".join(f"#include {_spelled(header)}\n" for header in options.headers)
        # Every file that a run has read.
        self.files: dict[str, None] = {}
        self._program = find_clang(options.clang)
        self._target = [*target_flags(platform), *_vector_flags(platform.triple, vector_bits)]
        self._named_dialect = named_dialect(options.headers, options.clang_args)
        self._dialect = self._named_dialect or C
        self._library: list[str] = []

    @property
    def _compiler(self) -> list[str]:
        return [self._program, *self._dialect, *self._target]

    @property
    def command(self) -> list[str]:
        options = self._options
        folders = (f"-I{Path(folder).absolute()}" for folder in options.include_dirs)
        defines = (f"-D{define}" for define in options.defines)
        return [*self._compiler, *folders, *defines, *options.clang_args, *_FLAGS, *self._library]

    @cached_property
    def allowed(self) -> AllowedFiles:
        """The checkout, and wherever clang searches when the configuration has no say."""
        return AllowedFiles(self._options, self._options.clang_args, self.search_path)

    @cached_property
    def search_path(self) -> list[str]:
        """The folders that clang searches, without those of `-I`.

        They are settled once the headers have been preprocessed.
        """
        flags = self._options.clang_args
        command = [*self._compiler, *flags, *_FLAGS, *self._library, "-v", "-fsyntax-only"]
        done = self._run(command, "")
        folders = search_folders(done.messages)
        if not (folders or done.succeeded):
            raise self.failure(done)
        return folders

    def identity(self) -> object:
        """What changes when clang is replaced, or when a file or a variable adds a flag."""
        flags = self._run([*self.command, "-###", "-fsyntax-only"], "").messages
        file = Path(self._program).stat()
        return flags, file.st_size, file.st_mtime_ns

    def preprocess(self) -> str:
        """The headers with their macros. This settles their dialect and their C library."""
        done, files = self._preprocessed()
        likely = [] if self._named_dialect else likely_dialects(done.output, done.messages)
        if likely and not (done.succeeded and self._compiles() and has_code(done.output)):
            done, files = self._in_another_dialect(likely)
        if files is None:
            # After a missing header, clang lists the others only in this way.
            files = self._run_listing_files(["-MG"], "-M")[1]
        self._admit(files)
        if not done.succeeded:
            raise self.failure(done)
        if is_musl(self._triple) and not self._library and "#define __GLIBC__ " in done.output:
            raise InputError(
                f"{self._triple} needs musl's headers, and clang finds only glibc's, whose types "
                "differ; install them (Debian's musl-dev), or give --clang-arg=--sysroot=FOLDER",
                path=self._options.headers[0],
            )
        return done.output

    def _preprocessed(self) -> tuple[Finished, list[str] | None]:
        """Preprocess with the first library that has every header that is included."""
        tries = []
        for library in (*libraries(self._triple, self._options.clang_args), STAND_INS):
            self._library = library
            done, files = self._run_listing_files(["-E", "-dD"])
            tries.append((self._library, done, files))
            if done.succeeded or "file not found" not in done.messages:
                break
        if not done.succeeded:
            # A try without a library only tells that the headers need one.
            self._library, done, files = [t for t in tries if t[0][:1] != FREESTANDING][-1]
        return done, files

    def _in_another_dialect(self, likely: Sequence[Dialect]) -> tuple[Finished, list[str] | None]:
        """The first that compiles; or else the likeliest, whose errors say the most."""
        for dialect in likely:
            self._dialect = dialect
            done, files = self._preprocessed()
            if done.succeeded and self._compiles():
                return done, files
        self._dialect = likely[0]
        return self._preprocessed()

    def _compiles(self) -> bool:
        return self._run([*self.command, "-fsyntax-only"], self.includes).succeeded

    def run(self, flags: Sequence[str], probe: str = "") -> Finished:
        """Compile the headers and a probe. Raises if that read a file which is not allowed."""
        done, files = self._run_listing_files(flags, probe=probe)
        self._admit(files)
        return done

    def _run_listing_files(
        self, flags: Sequence[str], listing: str = "-MD", probe: str = ""
    ) -> tuple[Finished, list[str] | None]:
        """A run, and the files that it read if it told them."""
        with TemporaryDirectory(prefix="attrlint-") as scratch:
            rules = Path(scratch, "files.d")
            command = [*self.command, *flags, listing, "-MF", str(rules)]
            done = self._run(command, self.includes + probe)
            return done, make_dependencies(rules, MAKE_ESCAPES) if rules.exists() else None

    def _run(self, command: Sequence[str], source: str) -> Finished:
        return run_tool([*command, "-o", "-", "-"], self._options.timeout or _SECONDS, stdin=source)

    def _admit(self, files: list[str] | None) -> None:
        """Refuse a run that read a forbidden file.

        Nothing that it wrote may be shown before this.
        """
        allowed, header = self.allowed, self._options.headers[0]
        if files is None:
            raise InputError(
                "clang wrote no IR and no list of the files that it read; check which program "
                "that is, its flags, and that it compiles the header",
                path=header,
            )
        new = [file for file in files if file not in self.files]
        self.files |= dict.fromkeys(filter(os.path.isfile, new))
        allowed.require(new, by=", ".join(self._options.headers))

    def failure(self, done: Finished) -> InputError:
        """Why a run failed, with what to do about it."""
        errors = (diagnostic for diagnostic in diagnostics(done.messages) if diagnostic.is_error)
        said = done.messages.strip().partition("\n")[0] or "it gave no reason"
        first = next(errors, Diagnostic("", 0, 0, True, said))
        headers, target = self._options.headers, self._triple or "this machine"
        is_lost = first.message.endswith("file not found")
        if is_lost and first.path == STDIN and first.line <= len(headers):
            return InputError(
                f"no such header for {target} (clang: {first.message}); "
                "give its path, or its folder with -I",
                path=headers[first.line - 1],
            )
        if not first.path:
            advice = "check --clang, --clang-arg and the target"
            return InputError(f"clang fails for {target}: {first.message}; {advice}")
        advice = (
            "give that file's folder with -I; another target needs its own C library's headers"
            if is_lost
            else "give the -I and -D that the library is built with, and any header that it "
            "expects to come first"
        )
        if self._library == STAND_INS:
            advice = f"the target's C library has no headers here, so install them; or {advice}"
        dialect = " as C++" if "-xc++" in self._dialect else ""
        message = f"the header does not compile{dialect} for {target}: {first.message}; {advice}"
        if first.path.startswith("<"):
            return InputError(message, path=headers[-1])
        return InputError(message, first.line, as_shown(first.path))


def search_folders(messages: str) -> list[str]:
    """The include path, as a run with `-v` prints it."""
    search_list = _SEARCH_LIST.search(messages)
    return _SEARCHED.findall(search_list[1]) if search_list else []


def diagnostics(messages: str) -> Iterator[Diagnostic]:
    for path, line, column, level, message in _DIAGNOSTIC.findall(messages):
        yield Diagnostic(path, int(line or 0), int(column or 0), level == "error", message.strip())


def find_clang(named: str | None) -> str:
    if found := shutil.which(named or "clang"):
        return str(Path(found).absolute())
    if named:
        raise InputError(f"cannot run {named}: there is no such program; check --clang")
    versions = [
        (int(match[1]), str(path))
        for folder in reversed(os.get_exec_path())
        for path in Path(folder).glob("clang-*")
        if (match := _VERSIONED.fullmatch(path.name)) and shutil.which(path)
    ]
    if not versions:
        raise InputError(
            "clang is needed, and there is none on the path; install it, or name it with --clang"
        )
    return sorted(versions, key=lambda version: version[0])[-1][1]


def _spelled(header: str) -> str:
    """A header's name for `#include`.

    That has no escapes, so a name that would end it early is refused.
    """
    is_file = os.path.isfile(header)  # noqa: PTH113 (Path.is_file raises in a forbidden folder)
    if not is_file and os.path.exists(header) and os.sep in header:  # noqa: PTH110
        raise InputError("a header must be a regular file; a folder is given with -I", path=header)
    name = str(Path(header).absolute()) if is_file else header
    delimiters = [('"', '"'), ("<", ">")] if is_file else [("<", ">")]
    for opening, closing in delimiters:
        if not set(name) & {closing, "\n", "\r", "\0"} and not name.endswith("\\"):
            return f"{opening}{name}{closing}"
    raise InputError("`#include` cannot spell this header's name; rename it", path=header)


def target_flags(platform: Platform) -> list[str]:
    triple, abi = platform.triple, platform.abi
    for word in filter(None, (triple, abi)):
        if not _WORD.fullmatch(word):
            raise InputError(f"`{word}` is not a target that clang knows; name one with --target")
    # For Apple's systems, clang writes a `thumb` that it does not accept.
    accepted = re.sub(r"^thumb(?=.*(?:-apple-|-macho$))", "arm", triple)
    flags = [f"--target={accepted}"] if triple else []
    if abi and triple.startswith("riscv"):
        flags.append(f"-march=rv{triple[5:7]}{_RISCV_EXTENSIONS.get(abi[-1], 'ima')}")
    if abi and triple.startswith(("riscv", "loongarch", "mips")):
        flags.append(f"-mabi={abi}")
    return flags


def _vector_flags(triple: str, bits: int) -> list[str]:
    """The flags that a vector of this width needs.

    On x86, a wide vector travels in a register only if the features have one for it.
    """
    if bits <= 128 or not re.match(r"x86_64|i\d86", triple):
        return []
    return ["-mavx" if bits <= 256 else "-mavx512f"]
