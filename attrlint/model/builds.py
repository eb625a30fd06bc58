"""What a crate's build tells of the C that it binds."""

from typing import NamedTuple

from attrlint.model.options import HeaderOptions


class Build(NamedTuple):
    # What the user has said of this crate's headers.
    headers: HeaderOptions = HeaderOptions()
    # The crate's own: where its source is, and what its build script made.
    folders: tuple[str, ...] = ()
    # As the linker's `-l` takes them: those that the crate names, and those of other packages.
    libraries: tuple[str, ...] = ()
    other_libraries: tuple[str, ...] = ()
    library_dirs: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    # The root of the Cargo workspace that it is a member of.
    workspace: str | None = None
