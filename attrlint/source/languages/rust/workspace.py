"""Choose the packages of a Cargo workspace, and the features that a build of them all turns on."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from attrlint.model.options import CrateOptions, PackageOptions
from attrlint.support.files import read_text
from attrlint.support.regexes import regex

_LIBRARIES = {"lib", "rlib", "dylib", "cdylib", "staticlib"}
# A line of `cargo tree`, with TREE_FLAGS.
_TREE_LINE = regex(r"([01])(\S+) v.*\|(\S*)")
TREE_FLAGS = ("--depth=1", "--prefix=depth", "--edges=normal", "--no-dedupe", "--format={p}|{f}")


class Package(NamedTuple):
    """Of a dependency, only the name is known."""

    name: str
    # What tells it to `--package`.
    spec: str
    manifest: str | None = None
    has_library: bool = True
    programs: Sequence[str] = ()
    features: Sequence[str] = ()
    # As `cargo metadata` has them.
    dependencies: Sequence[Mapping[str, Any]] = ()

    def has(self, feature: str) -> bool:
        owner, slash, _ = feature.partition("/")
        names = [self.name, *map(_name_in_manifest, self.dependencies)]
        return owner.removesuffix("?") in names if slash else feature in self.features


class Workspace:
    def __init__(self, metadata: Mapping[str, Any], options: CrateOptions, folder: str) -> None:
        """`metadata` is what `cargo metadata --no-deps` wrote in the folder."""
        self._options = options
        self.root: str = metadata["workspace_root"]
        self.target_dir: str = metadata["target_directory"]
        self._members = [_member(package) for package in metadata["packages"]]
        self._usual = metadata.get("workspace_default_members", metadata["workspace_members"])
        self._manifest = _nearest_manifest(options.manifest_path or folder)
        self._configured = {package.name: package for package in options.configured}
        self.chosen = [package for package in self._wanted() if not self._is_excluded(package)]

    def left_out(self) -> list[Package]:
        """The members that `default-members` passes over."""
        if self._options.packages or not self._is_at_root:
            return []
        return [m for m in self._members if m not in self.chosen and not self._is_excluded(m)]

    def settings_of(self, package: Package) -> PackageOptions | None:
        return self._configured.get(package.spec) or self._configured.get(package.name)

    def features_of(self, package: Package) -> list[str]:
        """As in `cargo build`, each package takes those that it has. Cargo refuses the rest."""
        asked = " ".join(self._options.features).replace(",", " ").split()
        own = [f for f in asked if package.has(f) or not any(p.has(f) for p in self.chosen)]
        settings = self.settings_of(package)
        own += settings.features if settings else ()
        return [feature.removeprefix(f"{package.name}/") for feature in own]

    def qualified_features(self, packages: Sequence[Package]) -> Iterator[str]:
        """For one command on several packages. Cargo's first resolver needs exactly this form."""
        for package in packages:
            is_current = Path(package.manifest or "").resolve() == self._manifest
            for feature in self.features_of(package):
                yield feature if is_current or "/" in feature else f"{package.name}/{feature}"

    @property
    def _is_at_root(self) -> bool:
        return self._manifest.parent == Path(self.root).resolve()

    def _wanted(self) -> list[Package]:
        options = self._options
        if options.packages and not options.workspace:
            return list(
                {p.spec: p for spec in options.packages for p in self._named(spec)}.values()
            )
        if not (options.workspace or self._is_at_root):
            return self._usual_members()
        is_whole = options.workspace or not _has_default_members(self._manifest)
        configured = (package for name in self._configured for package in self._named(name))
        dependencies = [package for package in configured if not package.manifest]
        return [*(self._members if is_whole else self._usual_members()), *dependencies]

    def _usual_members(self) -> list[Package]:
        return [member for member in self._members if member.spec in self._usual]

    def _named(self, spec: str) -> list[Package]:
        members = [member for member in self._members if _is_named(member, spec)]
        return members or [Package(spec.partition("@")[0], spec)]

    def _is_excluded(self, package: Package) -> bool:
        return any(_is_named(package, spec) for spec in self._options.exclude)


def united_features(tree: str, packages: Sequence[Package]) -> dict[str, list[str]]:
    """By package: its features and its dependencies', from `cargo tree` on all of them."""
    by_name = {package.name: package for package in packages}
    united: dict[str, list[str]] = {}
    owner = None
    for depth, name, listed in _TREE_LINE.findall(tree):
        features = listed.split(",") if listed else []
        if depth == "0":
            owner = by_name.get(name)
            united[name] = features
        elif owner:
            namesakes = [d for d in owner.dependencies if d["name"] == name and not d["kind"]]
            # Two versions of one package cannot be told apart here.
            if len(set(map(_name_in_manifest, namesakes))) == 1:
                united[owner.name] += (f"{_name_in_manifest(namesakes[0])}?/{f}" for f in features)
    return united


def _member(package: Mapping[str, Any]) -> Package:
    targets = package["targets"]
    return Package(
        package["name"],
        package["id"],
        package["manifest_path"],
        any(_LIBRARIES & set(target["kind"]) for target in targets),
        [target["name"] for target in targets if "bin" in target["kind"]],
        list(package["features"]),
        package["dependencies"],
    )


def _is_named(package: Package, spec: str) -> bool:
    name, _, version = spec.partition("@")
    has_version = not version or package.spec.endswith((f"#{version}", f"@{version}"))
    return spec == package.spec or (fnmatchcase(package.name, name) and has_version)


def _name_in_manifest(dependency: Mapping[str, Any]) -> str:
    return str(dependency["rename"] or dependency["name"])


def _nearest_manifest(path: str) -> Path:
    start = Path(path).resolve()
    manifests = (folder / "Cargo.toml" for folder in (start, *start.parents))
    return next(filter(Path.is_file, manifests), start)


def _has_default_members(manifest: Path) -> bool:
    """`cargo metadata` gives a root package as the default, whether or not that was asked for."""
    text = read_text(str(manifest))
    try:
        return "default-members" in tomllib.loads(text).get("workspace", {})
    except tomllib.TOMLDecodeError:  # Cargo reads a newer TOML than Python does.
        return "default-members" in text
