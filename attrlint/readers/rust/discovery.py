"""From a file, a folder or a package's name to each crate, for each target."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from attrlint.model.declarations import Probed
from attrlint.model.errors import InputError
from attrlint.model.options import CrateOptions, HeaderOptions
from attrlint.model.skipped import Skipped
from attrlint.readers.rust.cargo import Cargo
from attrlint.readers.rust.reading import read_crate
from attrlint.readers.rust.rustc import Crate, lone_file

# A build of many dependencies takes minutes.
_SECONDS = 1800

# Given a target and an empty folder.
_Recipe = Callable[[str | None, Path], Crate | Skipped]


def read_crates(
    options: CrateOptions, headers: HeaderOptions, scratch: Path
) -> Iterator[Probed | Skipped | InputError]:
    try:
        recipes = _recipes(options, headers)
    except InputError as error:
        yield error
        return
    folders = (scratch / str(number) for number in count())
    for target in dict.fromkeys(options.targets) or [None]:
        for recipe, folder in zip(recipes, folders, strict=False):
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
