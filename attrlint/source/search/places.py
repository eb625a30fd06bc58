"""The groups of files among which a crate's headers are looked for."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrlint.source.search.index import files_under

# Those of ISO C and POSIX that declare functions or variables, and what C libraries commonly add.
_C_HEADERS = """
    aio aliases alloca argp argz assert byteswap complex cpio ctype dirent dlfcn envz err errno
    error execinfo fcntl fenv fmtmsg fnmatch fstab fts ftw getopt glob grp gshadow iconv ifaddrs
    inttypes io langinfo libgen libintl link locale malloc math mcheck mntent monetary mqueue
    netdb nl_types obstack poll printf process pthread pty pwd regex resolv sched search
    semaphore setjmp shadow signal spawn stdio stdio_ext stdlib string strings syslog termios
    threads time ttyent uchar ucontext ulimit unistd utime utmp utmpx wchar wctype wordexp
"""
_C_FOLDERS = ("sys", "bits", "net", "netinet", "arpa", "gnu")


def of_c_library(system_dirs: Sequence[str]) -> Iterator[str]:
    """Of two that have one name, only the one that `#include` would take."""
    names: set[str] = set()
    for folder in system_dirs:
        paths = [str(Path(folder, f"{name}.h")) for name in _C_HEADERS.split()]
        for name in _C_FOLDERS:
            paths += files_under(str(Path(folder, name)), is_system=True, is_flat=True)
        if not is_clangs_own(folder):
            new = {p.removeprefix(folder): p for p in filter(os.path.isfile, paths)}
            yield from (path for name, path in new.items() if name not in names)
            names.update(new)


def of_system(system_dirs: Sequence[str]) -> Iterator[str]:
    for folder in system_dirs:
        if not is_in(folder, system_dirs):
            yield from files_under(folder, is_system=True)


def beside(header: str, system_dirs: Sequence[str]) -> Iterator[str]:
    """In a folder that all libraries share, only its own files and the header's subfolder."""
    folder = str(Path(header).parent)
    is_system = is_in(header, system_dirs)
    yield from files_under(folder, is_system=is_system, is_flat=folder in system_dirs)
    if folder in system_dirs:
        yield from files_under(header.removesuffix(".h"), is_system=True)


def is_in(path: str, folders: Sequence[str]) -> bool:
    return any(str(parent) in folders for parent in Path(path).parents)


def is_clangs_own(folder: str) -> bool:
    """Its headers with the C library's names only lead on to the library's."""
    return Path(folder, "__stddef_max_align_t.h").is_file()
