"""Bytes by key, in a private folder of bounded size that several runs can share."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from attrlint.model.options import CACHE_SUBFOLDER, CacheOptions
from attrlint.support.regexes import regex

_BLOCK = 4096
_LARGEST_ENTRY = 1 << 30
_CHECKSUM_BYTES = 32
# It gets a byte for each block written, so its length tells the size without a listing.
_LEDGER = "ledger"
_NOTICES = {
    ".gitignore": b"*\n",
    "CACHEDIR.TAG": b"Signature: 8a477f597d28d172789f06886806bc55\n",
}
# A store, an entry or an unfinished one. Nothing else is ever deleted.
_OWN_NAME = regex(r"[0-9a-f]{64}(\.[0-9a-f]+)?")
# A restored folder may hold anything, such as a link to a user's file or a pipe.
_WARY = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
# Entries quote their inputs, which others may have no right to read.
_PRIVATE_FOLDER, _PRIVATE_FILE = 0o700, 0o600


class CacheStore:
    """The entries that one version and one set of options made. Names and keys are SHA-256s."""

    def __init__(self, options: CacheOptions, name: str) -> None:
        self._root = Path(options.folder, CACHE_SUBFOLDER)
        self._name = name
        self._prefix = f"{self._root / name}{os.sep}"
        self._may_write = options.limit > 0
        self._is_prepared = False
        _make_private(self._root)

    def exists(self) -> bool:
        return os.access(self._prefix, os.F_OK)

    def get(self, key: str) -> bytes | None:
        """The entry, if it is there and intact. It then counts as just used."""
        try:
            with open(self._prefix + key, "rb", 0, opener=_open_warily) as file:
                entry = file.read(min(os.fstat(file.fileno()).st_size, _LARGEST_ENTRY)) or b""
        except OSError:
            return None
        payload = entry[_CHECKSUM_BYTES:]
        if entry[:_CHECKSUM_BYTES] != self._checksum(key, payload):
            return None
        with suppress(OSError):
            os.utime(self._prefix + key)
        return payload

    def put(self, key: str, payload: bytes) -> None:
        """Store an entry if that can be done. Only `trimmed_afterwards` applies the limit."""
        entry = self._checksum(key, payload) + payload
        if not self._may_write or len(entry) > _LARGEST_ENTRY:
            return
        with suppress(OSError):
            if not self._is_prepared:
                self._prepare()
            _write_whole(self._prefix + key, entry)
            with open(self._root / _LEDGER, "ab", 0, opener=_open_warily) as ledger:
                ledger.write(b"." * _blocks(len(entry)))

    def _checksum(self, key: str, payload: bytes) -> bytes:
        """An entry's digest.

        It covers the key, so that an entry under another's name is no entry.
        """
        digest = sha256(f"{self._name}{key}".encode())
        digest.update(payload)
        return digest.digest()

    def _prepare(self) -> None:
        for folder in (self._root.parent, self._root, Path(self._prefix)):
            folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        for name, text in _NOTICES.items():
            path = self._root / name
            with suppress(FileExistsError), open(path, "xb", opener=_open_warily) as file:
                file.write(text)
        self._is_prepared = True


@contextmanager
def trimmed_afterwards(options: CacheOptions | None) -> Iterator[None]:
    """Around one run: bring the cache back under its limit, sparing all that the run used.

    A run that needs more than the limit would otherwise evict each entry before its next use.
    """
    root = Path(options.folder, CACHE_SUBFOLDER) if options else None
    started = _file_time_now(root) if root else 0
    yield
    if options and root:
        with suppress(OSError), open(root / _LEDGER, "r+b", 0, opener=_open_warily) as ledger:
            most_blocks = options.limit // _BLOCK
            if (counted := ledger.seek(0, os.SEEK_END)) > most_blocks:
                kept = _sweep(root, most_blocks * 3 // 4, started)
                # Other runs may have written meanwhile.
                ledger.truncate(kept + max(0, ledger.seek(0, os.SEEK_END) - counted))


def _file_time_now(root: Path) -> int:
    """The time as the entries will have it, or 0 if there are none yet. Clocks can differ."""
    with suppress(OSError):
        os.utime(root)
        return root.stat().st_mtime_ns
    return 0


def _make_private(root: Path) -> None:
    """Close a folder that an older version, or a restore, left open to others."""
    with suppress(OSError):
        mode = root.stat().st_mode
        if stat.S_ISDIR(mode) and mode & 0o077 and not root.is_symlink():
            root.chmod(mode & _PRIVATE_FOLDER)


def _open_warily(path: str, flags: int) -> int:
    return os.open(path, flags | _WARY, _PRIVATE_FILE)


def _blocks(size: int) -> int:
    return size // _BLOCK + 1


def _write_whole(path: str, data: bytes) -> None:
    unfinished = Path(f"{path}.{os.urandom(8).hex()}")
    try:
        with open(unfinished, "xb", opener=_open_warily) as file:
            file.write(data)
        unfinished.replace(path)
    except BaseException:
        unfinished.unlink(missing_ok=True)
        raise


def _sweep(root: Path, most_blocks: int, spared_since: int) -> int:
    """Delete the entries that were used longest ago. Returns the blocks that are left."""
    stores = [found for found in _own_files(root) if found.is_dir(follow_symlinks=False)]
    entries = []
    for entry in (found for store in stores for found in _own_files(store)):
        with suppress(OSError):
            status = entry.stat(follow_symlinks=False)
            entries.append((status.st_mtime_ns, _blocks(status.st_size), entry.path))
    left = sum(blocks for _, blocks, _ in entries)
    for used, blocks, path in sorted(entries):
        if left <= most_blocks or used >= spared_since:
            break
        with suppress(OSError):
            Path(path).unlink(missing_ok=True)
            left -= blocks
    for store in stores:
        with suppress(OSError):
            Path(store).rmdir()
    return left


def _own_files(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as found:
        return [entry for entry in found if _OWN_NAME.fullmatch(entry.name)]
    return []
