"""Put `capture` in the place of rustc, and read the command that it saved."""

import json
import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from attrlint.source.languages.rust import capture
from attrlint.source.languages.rust.rustc import find_program

# The flags that decide what a crate means, rather than what is made of it.
_KEPT = ("--crate-name", "--edition", "--cfg", "--extern", "--target", "--sysroot", "-L", "-Z")
_KEPT_CODEGEN = ("target-cpu", "target-feature", "panic", "debug-assertions", "metadata")


class Captured(NamedTuple):
    """How Cargo would have run rustc."""

    rustc: str
    words: Sequence[str]
    folder: str
    environment: Mapping[str, str]

    @staticmethod
    def read(saved: Path) -> "Captured":
        (rustc, *words), folder, environment = json.loads(saved.read_text("utf-8"))
        # The job server is gone with Cargo.
        environment.pop("CARGO_MAKEFLAGS", None)
        return Captured(rustc, words, folder, environment)

    @property
    def root(self) -> str:
        """The crate's root file, which Cargo names right after its name and edition."""
        rest = self.words[self.words.index("--crate-name") + 2 :]
        return str(Path(self.folder, next(word for word in rest if word[0] != "-")))

    @property
    def package_folder(self) -> str:
        return self.environment.get("CARGO_MANIFEST_DIR", self.folder)

    def rustdoc(self) -> str:
        beside = Path(self.rustc).with_name(f"rustdoc{Path(self.rustc).suffix}")
        is_beside = beside.is_absolute() and beside.exists() and "RUSTDOC" not in os.environ
        return str(beside) if is_beside else find_program("rustdoc")

    def values_of(self, *flags: str) -> Iterator[str]:
        """The values of an option, whether each is joined to it or follows it."""
        remaining = iter(self.words)
        for word in remaining:
            if word in flags:
                yield next(remaining, "")
            elif flag := next(filter(word.startswith, flags), None):
                yield word.removeprefix(flag).removeprefix("=")

    def meaningful_flags(self) -> Iterator[str]:
        for setting in self.values_of("-C", "--codegen"):
            if setting.replace("_", "-").startswith(_KEPT_CODEGEN):
                yield f"-C{setting}"
        remaining = iter(self.words)
        for word in remaining:
            if word in _KEPT:
                yield from (word, next(remaining, ""))
            elif word.startswith(_KEPT) and word != capture.MARK:
                yield word


@contextmanager
def capturing(saved: Path, wrapper: str | None, target_dir: str) -> Iterator[dict[str, str]]:
    """The variables that have Cargo save the marked command. `wrapper` is the user's own."""
    command = [sys.executable, "-I", "-S", capture.__file__, str(saved), wrapper or ""]
    with ExitStack() as cleanup:
        script = _script(saved.parent, command)
        if not os.access(script, os.X_OK):
            # The temporary folder is `noexec`. Cargo's is not, since build scripts run there.
            Path(target_dir).mkdir(parents=True, exist_ok=True)
            folder = cleanup.enter_context(TemporaryDirectory(prefix="attrlint-", dir=target_dir))
            script = _script(Path(folder), command)
        yield {"RUSTC_WRAPPER": str(script), "RUSTC_WORKSPACE_WRAPPER": ""}


def _script(folder: Path, command: Sequence[str]) -> Path:
    if sys.platform == "win32":
        script, text = folder / "rustc.cmd", "@" + " ".join(f'"{w}"' for w in command) + " %*"
    else:
        script, text = folder / "rustc.sh", f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
    script.write_bytes(os.fsencode(text))
    script.chmod(0o700)
    return script
