"""Read the files that people edit, write files whole, and tell what lies in a checkout."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from attrlint.support.errors import UsageError

_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")


def read_text(path: str) -> str:
    """A file as UTF-8. Other bytes are kept in the way that Python keeps them in file names."""
    try:
        return Path(path).read_text("utf-8-sig", "surrogateescape")
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {(error.strerror or '').lower()}") from None


def write_file(path: str, data: bytes | Iterable[bytes]) -> None:
    """Replace a file in one step, keeping its owner, its mode and any symbolic link to it."""
    pieces = [data] if isinstance(data, bytes) else data
    try:
        # A device or pipe cannot be replaced by renaming.
        if path.startswith(_STREAMS) or (Path(path).exists() and not Path(path).is_file()):
            with Path(path).open("ab") as stream:
                stream.writelines(pieces)
        elif _is_read_only(Path(path)):
            raise UsageError(f"cannot write {path}: it is read-only")
        else:
            _replace(Path(os.path.realpath(path)), pieces)
    except BrokenPipeError:
        pass
    except OSError as error:
        raise UsageError(f"cannot write {path}: {(error.strerror or '').lower()}") from None


def _is_read_only(file: Path) -> bool:
    """Whether its mode forbids writing, which renaming ignores, as `os.access` does for root."""
    return file.exists() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK))


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    import shutil

    temporary = target.with_name(f".attrlint-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            keeps_owner = not target.exists() or _copy_owner(target, temporary)
            if target.exists():
                shutil.copymode(target, temporary)
            file.writelines(pieces)
        if keeps_owner:
            temporary.replace(target)
        else:
            # Only root can give a file away, so someone else's file is overwritten in place.
            shutil.copyfile(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def _copy_owner(source: Path, copy: Path) -> bool:
    """Give the copy the source's owner and group, and say whether that was allowed."""
    wanted, status = source.stat(), copy.stat()
    try:
        if (status.st_uid, status.st_gid) != (wanted.st_uid, wanted.st_gid):
            os.chown(copy, wanted.st_uid, wanted.st_gid)
    except OSError:
        return False
    return True


OUTSIDE = "it leads outside the checkout"


def checkout_of(folder: str | Path) -> Path:
    """The nearest folder with a `.git`, at or above this one; without any, this one."""
    start = Path(os.path.realpath(folder))
    return next(
        (folder for folder in (start, *start.parents) if os.path.lexists(folder / ".git")), start
    )


def lies_in(path: str | Path, checkout: str | Path) -> bool:
    """Whether a path is in a checkout, once links are followed.

    `.git` is no part of a checkout, and can hold a token.
    """
    real, top = Path(os.path.realpath(path)), os.path.realpath(checkout)
    return real.is_relative_to(top) and ".git" not in real.relative_to(top).parts


def as_shown(path: Path | str) -> str:
    """A path from the current folder if it lies inside, and otherwise absolute."""
    whole = Path(os.path.abspath(path))  # noqa: PTH100 (links stay as the user has them)
    here = Path.cwd()
    if whole.is_relative_to(here):
        return str(whole.relative_to(here))
    # A build may know the current folder by the name of a link.
    with suppress(ValueError):
        return str(Path(os.path.realpath(whole.parent), whole.name).relative_to(here))
    return str(whole)
