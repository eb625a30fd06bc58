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
    # The headers that the build script says it depends on, such as one that it gives bindgen.
    watched: tuple[str, ...] = ()
    # Whether it is built for the machine that attrlint runs on.
    is_native: bool = True
