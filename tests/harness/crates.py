"""Helpers for checking Rust against C headers with the real compilers."""

import json
import os
import re
import tomllib
from bisect import bisect_right
from pathlib import Path

from scenes import write
from support import ROOT, X86_64, run, tool, unavailable

# tests/source/install-tools has a Rust with the library of each.
TARGETS = (
    X86_64,
    "aarch64-unknown-linux-gnu",
    "i686-linux-android",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
)
C_PRELUDE = "#include <stddef.h>\n#include <stdint.h>\n"
_OWN_NAME = re.compile(r"\b(?:_?[fgvstueSTUEKL]|[cC]b)\b")


def bindings(*args):
    """The JSON document of `attrlint bindings`, with the exit status under "status"."""
    tool("rustc")
    result = run("bindings", "--format", "json", "--clang", tool("clang-22"), *args)
    return json.loads(result.stdout) | {"status": result.exit_code}


def package(folder, name, source, manifest="", root="lib.rs"):
    head = f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n'
    write(f"{folder}/Cargo.toml", head + manifest)
    write(f"{folder}/src/{root}", source)


def installed(name):
    """A folder that tests/source/install-tools made."""
    path = Path(os.environ.get("ATTRLINT_BINDING_TOOLS", "/nonexistent"), name)
    return path if path.exists() else unavailable(f"ATTRLINT_BINDING_TOOLS has no {name}")


def use_rust_for(target, monkeypatch):
    """The machine's own Rust serves its target; an older one, with more libraries, the rest."""
    if target != X86_64:
        monkeypatch.setenv("PATH", str(installed("cross-rust") / "bin"), prepend=os.pathsep)


def read_pairs(name):
    """Pairs of `c` and `rust` by title. Short names get a number, so that all fit one file."""
    pairs = tomllib.loads((ROOT / "tests" / "source" / name).read_text())
    for number, pair in enumerate(pairs.values()):
        for side in ("c", "rust"):
            pair[side] = _OWN_NAME.sub(rf"\g<0>_{number}", pair[side])
    return pairs


def check_together(pairs, folder, *args):
    """One run for all the pairs: its document, and each pair's findings by title."""
    rust, starts = "", []
    for number, pair in enumerate(pairs.values()):
        starts.append(rust.count("\n") + 1)
        rust += f"mod pair{number} {{ use core::ffi::*;\n{pair['rust']}\n}}\n"
    (folder / "ffi.rs").write_text(rust)
    (folder / "api.h").write_text(C_PRELUDE + "".join(f"{each['c']}\n" for each in pairs.values()))
    report = bindings(folder / "ffi.rs", "--header", folder / "api.h", *args)
    assert report["errors"] == [], report["errors"]
    found = {title: [] for title in pairs}
    titles = list(pairs)
    for finding in report["findings"]:
        found[titles[bisect_right(starts, finding["line"]) - 1]].append(finding)
    return report, found
