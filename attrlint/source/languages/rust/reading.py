"""From a file, a folder or a package's name to each crate, for each target."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from attrlint.model.declarations import Probed
from attrlint.model.options import CrateOptions, HeaderOptions
from attrlint.model.results import Skipped
from attrlint.source.languages.c.clang import Clang
from attrlint.source.languages.rust.cargo import Cargo
from attrlint.source.languages.rust.probing import read_crate
from attrlint.source.languages.rust.rustc import Crate, lone_file
from attrlint.support.errors import InputError

# A build of many dependencies takes minutes.
_SECONDS = 1800

# Given a target and an empty folder.
_Recipe = Callable[[str | None, Path], Crate | Skipped]


def read_crates(
    options: CrateOptions, headers: HeaderOptions
) -> Iterator[Probed | Skipped | InputError]:
    try:
        # A missing clang is told before a build that may take minutes.
        Clang(headers)
        recipes = _recipes(options, headers)
    except InputError as error:
        yield error
        return
    with TemporaryDirectory(prefix="attrlint-") as scratch:
        for number, (target, recipe) in enumerate(
            product(dict.fromkeys(options.targets) or [None], recipes)
        ):
            folder = Path(scratch, str(number))
            try:
                folder.mkdir()
                crate = recipe(target, folder)
                yield crate if isinstance(crate, Skipped) else read_crate(crate, folder)
            except InputError as error:
                yield error
            except OSError as error:
                yield InputError(f"cannot be probed: {error}", path=options.path)
            except RecursionError:
                yield InputError("a type or a macro nests too deeply", path=options.path)


def _recipes(options: CrateOptions, headers: HeaderOptions) -> list[_Recipe]:
    path, timeout = Path(options.path), headers.timeout or _SECONDS
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a forbidden folder)
        raise InputError("no such file or folder", path=options.path)
    if path.name == "Cargo.toml":
        options, path = options._replace(manifest_path=options.path), path.parent
    if path.is_dir():
        cargo = Cargo(options, str(path), timeout, headers)
        return [partial(cargo.crate, part) for part in cargo.parts()]
    if path.suffix != ".rs" or not path.is_file():
        raise InputError(
            "not Rust; give a .rs file, or a Cargo package's folder", path=options.path
        )
    if options.is_for_cargo:
        problem = (
            "a lone file is compiled without Cargo; for Cargo's options, give the package's folder"
        )
        raise InputError(problem, path=options.path)
    return [lambda target, _: lone_file(options.path, options.edition, target, timeout, headers)]
