"""From a file, a folder or a package's name to each crate, for each target."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from attrlint.model.builds import Build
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

# Given an empty folder.
_Recipe = Callable[[Path], tuple[Crate, Build] | Skipped]


def read_crates(
    options: CrateOptions, headers: HeaderOptions
) -> Iterator[Probed | Skipped | InputError]:
    try:
        # A missing clang is told before a build that may take minutes.
        Clang(headers)
        recipes, skipped = _recipes(options, headers)
    except InputError as error:
        yield error
        return
    yield from skipped
    for recipe in recipes:
        try:
            with TemporaryDirectory(prefix="attrlint-") as scratch:
                found = _read(recipe, Path(scratch))
            yield from found
        except InputError as error:
            yield error
        except OSError as error:
            yield InputError(f"cannot be probed: {error}", path=options.path)
        except RecursionError:
            yield InputError("a type or a macro nests too deeply", path=options.path)


def _read(recipe: _Recipe, scratch: Path) -> list[Probed | Skipped | InputError]:
    """The crate, and an error for each extern that could not be reached."""
    planned = recipe(scratch)
    if isinstance(planned, Skipped):
        return [planned]
    crate, build = planned
    probed = read_crate(crate, scratch)
    libraries = tuple(dict.fromkeys(probed.build.libraries + build.libraries))
    unreached = [
        InputError(
            f"`{symbol}` was not compared, since no probe of it compiles; "
            "declare it in a module, or in an `extern` block that this crate spells out",
            place.line,
            place.path,
        )
        for symbol, (lack, place, _) in probed.absences.items()
        if lack == "unreached" and place
    ]
    return [probed._replace(build=build._replace(libraries=libraries)), *unreached]


def _recipes(options: CrateOptions, headers: HeaderOptions) -> tuple[list[_Recipe], list[Skipped]]:
    path, timeout = Path(options.path), headers.timeout or _SECONDS
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a forbidden folder)
        raise InputError("no such file or folder", path=options.path)
    if path.name == "Cargo.toml":
        options, path = options._replace(manifest_path=options.path), path.parent
    if path.is_dir():
        cargo = Cargo(options, str(path), timeout, headers)
        return [partial(cargo.crate, part) for part in cargo.parts()], cargo.skipped()
    if path.suffix != ".rs" or not path.is_file():
        raise InputError(
            "not Rust; give a .rs file, or a Cargo package's folder", path=options.path
        )
    if options.is_for_cargo:
        problem = (
            "a lone file is compiled without Cargo; for Cargo's options, give the package's folder"
        )
        raise InputError(problem, path=options.path)
    trusted = headers._replace(trusted=(*headers.trusted, options.path))
    build = Build(trusted, (str(path.absolute().parent),))

    def recipe(target: str | None, _scratch: Path) -> tuple[Crate, Build]:
        return lone_file(options.path, options.edition, target, timeout, headers), build

    return [partial(recipe, target) for target in dict.fromkeys(options.targets) or [None]], []
