"""Where the headers of a target's C library may be."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

FREESTANDING = ["-ffreestanding"]
# Headers that declare none of the library's own names, for a header that includes one in vain.
STAND_INS = [*FREESTANDING, "-isystem", str(Path(__file__).with_name("stand_ins"))]

_OWN_LIBRARY = ("--sysroot", "-isysroot", "-nostdinc", "-nostdlibinc")


def libraries(triple: str, flags: Sequence[str] = ()) -> Iterator[list[str]]:
    """Flags to try in turn: clang's own choice, Debian's cross library, and no library at all.

    For musl, Debian's comes first, since clang would take the machine's glibc for it.
    """
    debian = [] if any(flag.startswith(_OWN_LIBRARY) for flag in flags) else _debians(triple)
    if debian and is_musl(triple):
        yield debian
    yield []
    if debian and not is_musl(triple):
        yield debian
    yield FREESTANDING


def is_musl(triple: str) -> bool:
    return triple.rpartition("-")[2].startswith("musl")


def _debians(triple: str) -> list[str]:
    arch = re.sub(r"^i\d86$", "i686", triple.partition("-")[0])
    arch = re.sub(r"^(?:arm|thumb)v\d.*", "arm", arch)
    if "-linux-" in triple:
        name = f"{arch}-linux-{triple.rpartition('-')[2]}"
        homes, shared = [f"/usr/{name}/include"], ["/usr/include"]
        if is_musl(triple):
            multiarch = name.replace("i686", "i386")
            homes.append(f"/usr/include/{multiarch}")
            # The kernel's headers, and those of libraries that differ between machines.
            shared.append(f"/usr/include/{multiarch.replace('musl', 'gnu')}")
    else:
        is_mingw = triple.endswith("-windows-gnu")
        homes, shared = [f"/usr/{arch}-w64-mingw32/include"] if is_mingw else [], []
    home = next((folder for folder in homes if Path(folder).is_dir()), None)
    return ["-nostdlibinc", *(f"-idirafter{folder}" for folder in (home, *shared))] if home else []
