"""Have Cargo build a package's dependencies, and tell how it would compile the package."""

import json
import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrlint.model.ids import ModuleId
from attrlint.model.options import CrateOptions, HeaderOptions
from attrlint.model.results import Skipped
from attrlint.source.compilers import AllowedFiles, Finished, as_shown, run_tool
from attrlint.source.languages.rust import capture
from attrlint.source.languages.rust.rustc import Crate, errors_in, explained, find_program
from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_ADVICE = "make `cargo build` work first, with the same features and target"
_LIBRARIES = {"lib", "rlib", "dylib", "cdylib", "staticlib"}
_DEPENDENCY = {"name": "", "targets": [{"kind": ["lib"]}], "features": {}, "dependencies": []}
# The flags that decide what a crate means, rather than what is made of it.
_KEPT = ("--crate-name", "--edition", "--cfg", "--extern", "--target", "--sysroot", "-L", "-Z")
_KEPT_CODEGEN = ("target-cpu", "target-feature", "panic", "debug-assertions", "metadata")
_CAUSE = regex(r"^(?: *error: |Caused by:\n *|.* panicked at .*\n *)(.*)", re.MULTILINE)


class Part(NamedTuple):
    """A package's library, or one of its programs."""

    package: str
    features: Sequence[str]
    program: str | None = None


class Cargo:
    def __init__(
        self, options: CrateOptions, folder: str, timeout: float, headers: HeaderOptions
    ) -> None:
        self._options, self._timeout, self._headers = options, timeout, headers
        self._cargo = find_program("cargo")
        # Cargo looks for its configuration from where it runs.
        self._folder = folder
        self._common = ["--color=never", *_given(offline=options.offline, locked=options.locked)]
        if options.manifest_path:
            self._common.append(f"--manifest-path={Path(options.manifest_path).absolute()}")
        self._shown = as_shown(options.manifest_path or Path(folder, "Cargo.toml"))

    def parts(self) -> list[Part]:
        """Those of the named packages, or else of the ones that `cargo build` would build."""
        done = self._run(["metadata", "--no-deps", "--format-version=1"])
        if not done.succeeded:
            raise self._failure(done, None, "give a package's folder, or one .rs file")
        try:
            workspace = json.loads(done.output)
            usual = workspace.get("workspace_default_members") or workspace["workspace_members"]
            members = {each["name"]: each for each in workspace["packages"]}
            wanted = self._options.packages or [n for n in members if members[n]["id"] in usual]
            members |= {f"{name}@{each['version']}": each for name, each in members.items()}
            chosen = {package: members.get(package, _DEPENDENCY) for package in wanted}
            parts = []
            for package, features in _share_out(self._options.features, chosen):
                part, targets = Part(package, features), chosen[package]["targets"]
                parts += [part for each in targets if _LIBRARIES & set(each["kind"])]
                parts += [part._replace(program=t["name"]) for t in targets if "bin" in t["kind"]]
        except (ValueError, LookupError, TypeError, AttributeError):
            problem = "cannot read what `cargo metadata` wrote; check which program cargo is"
            raise InputError(problem, path=self._shown) from None
        return parts

    def crate(self, part: Part, target: str | None, scratch: Path) -> Crate | Skipped:
        options, saved = self._options, scratch / "command.json"
        done = self._run(
            [
                "rustc",
                f"--package={part.package}",
                f"--bin={part.program}" if part.program else "--lib",
                *([f"--target={target}"] if target else []),
                *(f"--features={each}" for each in part.features),
                *_given(
                    all_features=options.all_features,
                    no_default_features=options.no_default_features,
                ),
                "--message-format=json",
            ],
            ["--", capture.MARK],
            RUSTC_WRAPPER=str(_wrapper(scratch, saved)),
            RUSTC_WORKSPACE_WRAPPER="",
        )
        if not saved.exists():
            if part.program and "requires the features" in done.messages:
                id = ModuleId(self._shown, (part.program,))
                return Skipped(id, "a program whose features are off")
            is_unknown = "package ID specification" in done.messages
            advice = "-p takes a member or a dependency, as `cargo tree` lists them"
            raise self._failure(done, target, advice if is_unknown else _ADVICE)
        (rustc, *words), folder, environment = json.loads(saved.read_text("utf-8"))
        # The job server is gone with Cargo.
        environment.pop("CARGO_MAKEFLAGS", None)
        beside = Path(rustc).with_name(f"rustdoc{Path(rustc).suffix}")
        is_beside = beside.is_absolute() and beside.exists() and "RUSTDOC" not in os.environ
        folders = folder, environment.get("CARGO_MANIFEST_DIR", folder)
        manifests = [str(Path(each, "Cargo.toml")) for each in folders]
        return Crate(
            str(Path(folder, _root(words))),
            tuple(_meaningful(words)),
            rustc,
            str(beside) if is_beside else find_program("rustdoc"),
            folder,
            environment,
            target,
            self._timeout,
            _ADVICE,
            None if "OUT_DIR" in environment else AllowedFiles(self._headers, manifests),
        )

    def _run(self, words: Sequence[str], rest: Sequence[str] = (), **variables: str) -> Finished:
        return run_tool(
            [self._cargo, *words, *self._common, *rest],
            self._timeout,
            folder=self._folder,
            environment={**os.environ, **variables},
        )

    def _failure(self, done: Finished, target: str | None, advice: str) -> InputError:
        if first := next(errors_in(done.output), None):
            where = "".join(f" in {s['file_name']}:{s['line_start']}" for s in first["spans"][:1])
            return InputError(explained(first, target, advice, f"rustc{where}"), path=self._shown)
        causes = [each.strip() for each in _CAUSE.findall(done.messages)]
        if "specification for target" in done.messages:
            advice = "`rustc --print target-list` gives the values of --target"
        said = ": ".join(each for each in causes if not each.startswith("process didn't exit"))
        return InputError(f"cargo fails: {said or 'it gave no reason'}; {advice}", path=self._shown)


def _given(**switches: bool) -> list[str]:
    """The flags of the switches that are on."""
    return [f"--{name.replace('_', '-')}" for name, is_on in switches.items() if is_on]


def _share_out(
    features: Sequence[str], packages: Mapping[str, Any]
) -> Iterator[tuple[str, list[str]]]:
    """As in `cargo build`, each package takes the features that it has. Cargo refuses the rest."""
    asked = " ".join(features).replace(",", " ").split()
    owners = {f: [name for name in packages if _has(packages[name], f)] for f in asked}
    for name in packages:
        yield name, [each for each in asked if name in owners[each] or not owners[each]]


def _has(package: Mapping[str, Any], feature: str) -> bool:
    owner, slash, _ = feature.partition("/")
    names = [package["name"], *(d["rename"] or d["name"] for d in package["dependencies"])]
    return owner.removesuffix("?") in names if slash else feature in package["features"]


def _wrapper(scratch: Path, saved: Path) -> Path:
    command = [sys.executable, "-I", "-S", capture.__file__, str(saved)]
    if sys.platform == "win32":
        script, text = (
            scratch / "rustc.cmd",
            "@" + " ".join(f'"{each}"' for each in command) + " %*",
        )
    else:
        script, text = scratch / "rustc.sh", f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'
    script.write_bytes(os.fsencode(text))
    script.chmod(0o700)
    return script


def _root(words: Sequence[str]) -> str:
    """Cargo names it right after the crate's name and edition."""
    return next(each for each in words[words.index("--crate-name") + 2 :] if each[0] != "-")


def _meaningful(words: Sequence[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word.startswith("-C"):
            setting = word[2:] or next(remaining, "")
            if setting.replace("_", "-").startswith(_KEPT_CODEGEN):
                yield f"-C{setting}"
        elif word in _KEPT:
            yield from (word, next(remaining, ""))
        elif word.startswith(_KEPT) and word != capture.MARK:
            yield word
