"""Have Cargo build a package's dependencies, and tell how it would compile the package."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from attrlint.model.builds import Build
from attrlint.model.ids import ModuleId
from attrlint.model.options import CrateOptions, HeaderOptions
from attrlint.model.results import Skipped
from attrlint.source.compilers import AllowedFiles, Finished, run_tool
from attrlint.source.languages.rust import capture
from attrlint.source.languages.rust.build_scripts import PRINT_COMMANDS, build_of, hides_macros
from attrlint.source.languages.rust.captured import Captured, capturing
from attrlint.source.languages.rust.rustc import Crate, errors_in, explained, find_program
from attrlint.source.languages.rust.workspace import TREE_FLAGS, Package, Workspace, united_features
from attrlint.support.errors import InputError
from attrlint.support.files import as_shown
from attrlint.support.regexes import regex

_BUILD_FAILS = "`cargo build` fails too, so make it work first, with the same features and target"
_BUILD_WORKS = "`cargo build` works, so this is a limit of attrlint; please report it"
# What Cargo says of a wrong option, and what to do about that.
_MISUSES = {
    "package ID specification": "-p takes a member or a dependency, as `cargo tree` lists them",
    "is ambiguous": "add the version, as in `-p NAME@VERSION`",
    "specification for target": "`rustc --print target-list` gives the values of --target",
    "features for packages outside": "turn a dependency's features on in Cargo.toml",
    r"contains? th\w+ feature|not have (?:the|that) feature": (
        "check --features, and `features` in the configuration"
    ),
}
_CAUSE = regex(r"^(?: *error: |Caused by:\n *|.* panicked at .*\n *)(.*)", re.MULTILINE)


class Part(NamedTuple):
    """A package's library, or one of its programs, for one target."""

    package: Package
    target: str | None
    # The flags that choose its features.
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
        self._shown = as_shown(options.manifest_path or Path(folder, "Cargo.toml"))
        self._workspace = self._read_workspace()
        self._usual_targets, self._wrapper = self._read_settings()

    def skipped(self) -> list[Skipped]:
        reason = "a member that is not among `default-members`; see --workspace"
        left_out = self._workspace.left_out()
        return [Skipped(ModuleId(self._shown, (member.name,)), reason) for member in left_out]

    def parts(self) -> Iterator[Part]:
        workspace = self._workspace
        united = cache(self._united_features)
        for package in workspace.chosen:
            for target in self._targets_of(package):
                features = united(target).get(package.name, []) if package.manifest else []
                features = [*features, *workspace.features_of(package)]
                part = Part(package, target, self._feature_flags(features, [package]))
                if package.has_library:
                    yield part
                yield from (part._replace(program=name) for name in package.programs)

    def crate(self, part: Part, scratch: Path) -> tuple[Crate, Build] | Skipped:
        package = part.package
        selection = [
            # With its own manifest, features are the package's under every resolver.
            *self._manifest_flag(package.manifest),
            f"--package={package.spec}",
            f"--bin={part.program}" if part.program else "--lib",
            *_target_flag(part.target),
            *part.features,
        ]
        advice = cache(partial(self._advice, selection))
        captured, done = self._capture(selection, scratch / "command.json")
        if captured and hides_macros(captured):
            # In the usual folder, the variable would make each later build compile all C anew.
            apart = [*selection, f"--target-dir={Path(self._workspace.target_dir, 'attrlint')}"]
            captured, done = self._capture(apart, scratch / "printing.json", **PRINT_COMMANDS)
        if captured is None:
            if part.program and "requires the features" in done.messages:
                id = ModuleId(self._shown, (part.program,))
                return Skipped(id, "a program whose features are off")
            raise self._failure(done, part.target, _misuse(done) or advice())
        settings = self._workspace.settings_of(package)
        environment, headers = captured.environment, settings.headers if settings else self._headers
        manifests = [str(Path(f, "Cargo.toml")) for f in (captured.folder, captured.package_folder)]
        crate = Crate(
            captured.root,
            tuple(captured.meaningful_flags()),
            captured.rustc,
            captured.rustdoc(),
            captured.folder,
            environment,
            part.target,
            self._timeout,
            advice,
            None if "OUT_DIR" in environment else AllowedFiles(headers, manifests),
            self._wrapper,
        )
        headers = headers._replace(package=package.name, trusted=(*headers.trusted, *manifests))
        return crate, build_of(captured, done.output, headers)

    def _capture(
        self, selection: Sequence[str], saved: Path, **variables: str
    ) -> tuple[Captured | None, Finished]:
        """There is no command if Cargo did not get as far as the crate."""
        with capturing(saved, self._wrapper, self._workspace.target_dir) as wrapping:
            words = ["rustc", *selection, "--message-format=json", "--", capture.MARK]
            done = self._run(words, **wrapping, **variables)
        return Captured.read(saved) if saved.exists() else None, done

    def _read_workspace(self) -> Workspace:
        done = self._run(["metadata", *self._manifest_flag(), "--no-deps", "--format-version=1"])
        if not done.succeeded:
            raise self._failure(done, None, "give a package's folder, or one .rs file")
        try:
            return Workspace(json.loads(done.output), self._options, self._folder)
        except (ValueError, LookupError, TypeError, AttributeError):
            problem = "cannot read what `cargo metadata` wrote; check which program cargo is"
            raise InputError(problem, path=self._shown) from None

    def _read_settings(self) -> tuple[Sequence[str], str | None]:
        """Cargo's `build.target` and `build.rustc-wrapper`. It fails if `build` is not set."""
        words = ["-Zunstable-options", "config", "get", "--format=json-value", "build"]
        done = self._run(words, RUSTC_BOOTSTRAP="1")
        build = json.loads(done.output) if done.succeeded else {}
        targets = os.environ.get("CARGO_BUILD_TARGET") or build.get("target", ())
        wrapper = os.environ.get("CARGO_BUILD_RUSTC_WRAPPER", build.get("rustc-wrapper"))
        wrapper = os.environ.get("RUSTC_WRAPPER", wrapper)
        targets = [targets] if isinstance(targets, str) else targets
        return list(map(self._located, targets)), self._located(wrapper) if wrapper else None

    def _located(self, setting: str) -> str:
        """A path in Cargo's configuration starts from the folder that holds `.cargo`."""
        if "/" not in setting and not setting.endswith(".json"):
            return setting
        start = Path(self._folder).absolute()
        paths = (folder / setting for folder in (start, *start.parents))
        return str(next(filter(Path.exists, paths), setting))

    def _targets_of(self, package: Package) -> Sequence[str | None]:
        settings = self._workspace.settings_of(package)
        targets = (settings and settings.targets) or self._options.targets or self._usual_targets
        return list(dict.fromkeys(targets)) or [None]

    def _united_features(self, target: str | None) -> dict[str, list[str]]:
        """`cargo rustc` takes one package, and so would not see what the others turn on."""
        members = [package for package in self._workspace.chosen if package.manifest]
        if len(members) < 2:
            return {}
        features = self._feature_flags(list(self._workspace.qualified_features(members)), members)
        packages = (f"--package={member.spec}" for member in members)
        words = ["tree", *self._manifest_flag(), *packages, *features, *_target_flag(target)]
        done = self._run([*words, *TREE_FLAGS])
        if not done.succeeded:
            raise self._failure(done, target, _misuse(done) or _BUILD_FAILS)
        united = united_features(done.output, members)
        for member in members:
            settings = self._workspace.settings_of(member)
            # It asks for a build of its own, without the defaults that this one had.
            if settings and settings.no_default_features:
                united.pop(member.name, None)
        return united

    def _feature_flags(self, features: Sequence[str], packages: Sequence[Package]) -> list[str]:
        settings = map(self._workspace.settings_of, packages)
        is_bare = all(setting and setting.no_default_features for setting in settings)
        switches = _given(
            all_features=self._options.all_features,
            no_default_features=self._options.no_default_features or is_bare,
        )
        return [*(f"--features={feature}" for feature in dict.fromkeys(features)), *switches]

    def _manifest_flag(self, own: str | None = None) -> list[str]:
        manifest = own or self._options.manifest_path
        return [f"--manifest-path={Path(manifest).absolute()}"] if manifest else []

    def _advice(self, selection: Sequence[str]) -> str:
        """The build is blamed only once it has been seen to fail by itself."""
        return _BUILD_WORKS if self._run(["build", *selection]).succeeded else _BUILD_FAILS

    def _run(self, words: Sequence[str], **variables: str) -> Finished:
        switches = _given(offline=self._options.offline, locked=self._options.locked)
        return run_tool(
            [self._cargo, "--color=never", *switches, *words],
            self._timeout,
            folder=self._folder,
            environment={**os.environ, **variables},
        )

    def _failure(self, done: Finished, target: str | None, advice: str) -> InputError:
        if first := next(errors_in(done.output), None):
            where = "".join(f" in {s['file_name']}:{s['line_start']}" for s in first["spans"][:1])
            return InputError(explained(first, target, advice, f"rustc{where}"), path=self._shown)
        causes = [cause.strip() for cause in _CAUSE.findall(done.messages)]
        said = ": ".join(cause for cause in causes if not cause.startswith("process didn't exit"))
        return InputError(f"cargo fails: {said or 'it gave no reason'}; {advice}", path=self._shown)


def _misuse(done: Finished) -> str | None:
    fitting = (advice for words, advice in _MISUSES.items() if re.search(words, done.messages))
    return next(fitting, None)


def _target_flag(target: str | None) -> list[str]:
    return [f"--target={target}"] if target else []


def _given(**switches: bool) -> list[str]:
    """The flags of the switches that are on."""
    return [f"--{name.replace('_', '-')}" for name, is_on in switches.items() if is_on]
