"""What a run looks for, and how it goes about it."""

from collections.abc import Callable
from typing import NamedTuple

# Told the bytes read so far and in all, as each input is finished. Each program starts anew.
Progress = Callable[[int, int], None]

# All that the cache writes is in a folder of this name, which a search for inputs never enters.
CACHE_SUBFOLDER = "attrlint-entries"


class CacheOptions(NamedTuple):
    folder: str
    # In bytes.
    limit: int


class TargetOptions(NamedTuple):
    """What the user says about the target, in place of what the module says."""

    triple: str | None = None
    llvm_version: int | None = None
    gpu_arch: str | None = None
    ptx: str | None = None

    def overridden_by(self, other: "TargetOptions") -> "TargetOptions":
        return self._replace(**{key: value for key, value in other._asdict().items() if value})


class HeaderOptions(NamedTuple):
    """The C headers that say what the other side is, and how to compile them."""

    # Paths, or names on the include path.
    headers: tuple[str, ...] = ()
    include_dirs: tuple[str, ...] = ()
    # `NAME` or `NAME=VALUE`.
    defines: tuple[str, ...] = ()

    # -- A configuration cannot set these, since it may come from a pull request --
    clang: str | None = None
    clang_args: tuple[str, ...] = ()
    # Seconds for each run of a compiler.
    timeout: float | None = None
    # Those of the headers and folders that the caller named, which may lie anywhere.
    trusted: tuple[str, ...] = ()

    # The folder that all else must lie in, but for the system's. None for the current folder's.
    checkout: str | None = None
    # Whether they are configured for more than these inputs, which so need not use them.
    may_go_unused: bool = False
    # Whether attrlint found the headers, since the user named none.
    is_found: bool = False
    # The Cargo package that they are for, if any.
    package: str = ""

    @property
    def flags(self) -> list[str]:
        """All but the headers, as a compiler's command line has them."""
        folders, defines = (f"-I{d}" for d in self.include_dirs), (f"-D{d}" for d in self.defines)
        return [*folders, *defines, *self.clang_args]

    def extended_by(self, other: "HeaderOptions") -> "HeaderOptions":
        """These options and another's, whose folders are searched first and definitions win."""
        return HeaderOptions(
            tuple(dict.fromkeys(self.headers + other.headers)),
            other.include_dirs + self.include_dirs,
            self.defines + other.defines,
            other.clang or self.clang,
            self.clang_args + other.clang_args,
            other.timeout or self.timeout,
            self.trusted + other.trusted,
            self.checkout or other.checkout,
        )


def checked_defines(defines: tuple[str, ...]) -> tuple[str, ...]:
    for define in defines:
        name = define.partition("=")[0].partition("(")[0]
        if not (name.isidentifier() and define.isprintable()):
            raise ValueError(f"must be NAME or NAME=VALUE on one line, not {define!r}")
    return defines


class PackageOptions(NamedTuple):
    """What a configuration says of one Cargo package."""

    name: str
    # Together with those that are for every package.
    headers: HeaderOptions = HeaderOptions()
    features: tuple[str, ...] = ()
    no_default_features: bool = False
    targets: tuple[str, ...] = ()


class CrateOptions(NamedTuple):
    """The Rust whose bindings are checked. The fields from `packages` to `locked` are Cargo's."""

    # A `.rs` file, or a folder in a Cargo workspace.
    path: str = "."
    targets: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    workspace: bool = False
    exclude: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    all_features: bool = False
    no_default_features: bool = False
    manifest_path: str | None = None
    offline: bool = False
    locked: bool = False
    # Of a lone file.
    edition: str = "2021"
    configured: tuple[PackageOptions, ...] = ()

    @property
    def is_for_cargo(self) -> bool:
        has_features = self.features or self.all_features or self.no_default_features
        has_packages = self.packages or self.workspace or self.exclude
        return bool(has_packages or self.manifest_path or has_features)


class Options(NamedTuple):
    # Rule ids, families or `all`. None selects the default rules.
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    # Folders of custom rule pages.
    rule_dirs: tuple[str, ...] = ()
    # Whether the inputs form one program.
    link: bool = True
    # Whether the user said so. Only then does a lit test join the link.
    is_link_explicit: bool = False
    target: TargetOptions = TargetOptions()
    headers: HeaderOptions = HeaderOptions()
    # Set when bindings are checked, in place of IR.
    crate: CrateOptions | None = None

    # -- These never change a result --
    # None uses every core when there is enough work.
    jobs: int | None = None
    progress: Progress | None = None
    cache: CacheOptions | None = None
