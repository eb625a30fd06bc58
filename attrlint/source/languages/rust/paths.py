"""How one module of a crate can name a type."""

from collections.abc import Iterator
from itertools import chain

from attrlint.model.crates import CrateText, Import, Namespace, Path

_NOTHING = Namespace({}, [])
_HOMES_OF_C_TYPES = ("ffi", "raw", "libc")
_CRATES = ("core", "std", "libc")


class Paths:
    """A path that is resolved begins with `crate`, or with the name of another crate."""

    def __init__(self, text: CrateText, scope: Path) -> None:
        """`scope` begins with the crate, and may end with functions or types."""
        self._text, self._module = text, scope[1:]
        while self._module and self._module not in text.namespaces.keys() | text.spellings.keys():
            self._module = self._module[:-1]
        self._spelled = text.spellings.get(self._module, {})
        self._resolving: set[tuple[Path, str]] = set()

    @property
    def has_libc(self) -> bool:
        return any(path[0] == "libc" and len(path) > 1 for path in self._foreign_paths())

    def in_scope(self, name: str) -> str | None:
        """A name as this module can use it, if the module imports it or has written it."""
        return name if self._resolve(self._module, name, self._module) else self._spelled.get(name)

    def to_own(self, path: Path) -> str:
        """`path` leads from the crate's root. A re-export nearer the root is preferred."""
        *route, name = path
        home, here = ("crate", *path), self._module
        if self._resolve(here, name, here) == home:
            return name
        spelled = self._spelled.get(name)
        if spelled and self._follow(here, (*filter(None, spelled.split("::")),)) == home:
            return spelled
        outer = (tuple(route[:depth]) for depth in range(len(route)))
        module = next((m for m in outer if self._resolve(m, name, here) == home), tuple(route))
        return "::".join(("crate", *module, name))

    def to_c_type(self, name: str) -> str:
        """Such as `c_int`, by the way that the crate names its like."""
        if found := self.in_scope(name):
            return found
        for sibling, spelled in self._spelled.items():
            route = spelled.removesuffix(sibling)
            if sibling.startswith("c_") and route.lstrip(":").startswith(_CRATES):
                return route + name
        homes = (path[:-1] for path in self._foreign_paths() if path[-1].startswith("c_"))
        return "::".join((*next(homes, ("core", "ffi")), name))

    def _foreign_paths(self) -> Iterator[Path]:
        text = self._text
        imports = (i.path for space in text.namespaces.values() for i in space.names.values())
        globs = ((*g.path, "*") for space in text.namespaces.values() for g in space.globs)
        written = (s for spellings in text.spellings.values() for s in spellings.values())
        paths = chain(imports, globs, (tuple(s.lstrip(":").split("::")) for s in written))
        return (path for path in paths if path[0] in _CRATES)

    def _resolve(self, module: Path, name: str, viewer: Path) -> Path | None:
        if (module, name) in self._resolving:
            return None
        self._resolving.add((module, name))
        try:
            return next(filter(None, self._meanings(module, name, viewer)), None)
        finally:
            self._resolving.remove((module, name))

    def _meanings(self, module: Path, name: str, viewer: Path) -> Iterator[Path | None]:
        def is_visible(item: Import) -> bool:
            return item.is_public or viewer[: len(module)] == module

        names, globs = self._text.namespaces.get(module, _NOTHING)
        if name in names:
            if is_visible(item := names[name]):
                is_own = item.path == ("crate", *module, name)
                yield item.path if is_own else self._follow(module, item.path)
            return
        for glob in filter(is_visible, globs):
            source = self._follow(module, glob.path)
            if source[0] == "crate":
                yield self._resolve(source[1:], name, module)
            elif source[-1] in _HOMES_OF_C_TYPES and name.startswith("c_"):
                yield (*source, name)

    def _follow(self, module: Path, path: Path) -> Path:
        """In the 2015 edition, an import starts at the root."""
        first, *rest = path or ("crate",)
        starts = {"crate": (), "self": module, "super": module[:-1]}
        if first in starts:
            found: Path = ("crate", *starts[first])
        elif first in _CRATES:
            return path
        else:
            known = (self._text.namespaces.get(m, _NOTHING).names for m in (module, ()))
            start = next(
                (m for m, names in zip((module, ()), known, strict=True) if first in names), None
            )
            found = (start is not None and self._resolve(start, first, module)) or (first,)
        for name in rest:
            inner = self._resolve(found[1:], name, module) if found[0] == "crate" else None
            found = found[:-1] if name == "super" else inner or (*found, name)
        return found
