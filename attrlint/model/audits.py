"""An audit: a project's findings, with what was covered and what each module holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

from attrlint.model.declarations import HeaderUse, Kind, Pairing
from attrlint.model.findings import Severity
from attrlint.model.ids import ModulePath
from attrlint.model.results import CheckResult, Coverage, FileHash
from attrlint.model.rules import Rule


class PassedObject(NamedTuple):
    """What a function passes `byval` or returns through `sret`."""

    attribute: str
    size: int
    type: str
    symbol: str
    parameter: int
    path: ModulePath
    line: int | None
    is_definition: bool


class Kernel(NamedTuple):
    symbol: str
    parameter_bytes: int
    limit: int | None
    # What stays in every thread's local or scratch memory: the largest copy of each parameter.
    copied_bytes: int
    path: ModulePath
    line: int | None

    @property
    def share(self) -> float:
        return self.parameter_bytes / self.limit if self.limit else -1


class ModuleStatistics(NamedTuple):
    triple: str
    # The name of the target's table, if one matches.
    target: str | None
    llvm: int
    producers: list[str]
    # How often each attribute is written on a declaration, a definition and a call.
    attributes: Counter[tuple[str, str]]
    objects: list[PassedObject]
    kernels: list[Kernel]
    # By cause and kind of site.
    fallbacks: Counter[tuple[str, str]]


Verdict = Literal["passed", "failed", "incomplete"]
_VERDICTS: tuple[Verdict, ...] = ("passed", "failed", "incomplete")
LARGEST_OBJECTS = 20


class HashedFile(NamedTuple):
    path: str
    size: int
    sha256: str
    # 0 for a snapshot, or a file of a crate.
    modules: int


class Audit(NamedTuple):
    """The defaults are those of a run that never started."""

    result: CheckResult
    fail_on: Severity = "warning"
    # The paths of the files that decided the run, if any did.
    config: str | None = None
    baseline: str | None = None
    rules_run: Sequence[Rule] = ()
    rules_not_run: Sequence[Rule] = ()
    files: Sequence[HashedFile] = ()
    modules: Mapping[str, ModuleStatistics] = {}
    # Symbols that no input defines, each with the number of modules that declare it.
    unresolved: Mapping[str, int] = {}
    # Declarations that another input defines, but that no link compared with the definition.
    unlinked: int = 0
    # The names of the programs and paths that were checked.
    subject: Sequence[str] = ()
    # The declared external variables; the result's coverage has the functions.
    variables: Coverage = Coverage()
    header_uses: Sequence[HeaderUse] = ()
    header_files: Sequence[FileHash] = ()

    @property
    def is_of_bindings(self) -> bool:
        return self.result.coverage.is_of_bindings

    @property
    def pairings(self) -> list[Pairing]:
        """Each once, whatever the number of targets: by kind, and then by name."""
        found = {pairing for use in self.header_uses for pairing in use.pairings}
        kinds = get_args(Kind)
        return sorted(
            found, key=lambda pairing: (kinds.index(pairing.kind), pairing.name, repr(pairing))
        )

    @property
    def exit_status(self) -> int:
        return self.result.exit_status(self.fail_on)

    @property
    def verdict(self) -> Verdict:
        return _VERDICTS[self.exit_status]

    @property
    def kernels(self) -> list[Kernel]:
        """The nearest to its limit first, and those without one last."""
        kernels = (kernel for module in self.modules.values() for kernel in module.kernels)
        return sorted(
            kernels,
            key=lambda kernel: (-kernel.share, -kernel.parameter_bytes, -kernel.copied_bytes),
        )

    @property
    def fallbacks(self) -> Counter[tuple[str, str]]:
        return _total(module.fallbacks for module in self.modules.values())

    @property
    def attributes_by_triple(self) -> dict[str, Counter[tuple[str, str]]]:
        groups = defaultdict(list)
        for module in self.modules.values():
            groups[module.triple].append(module.attributes)
        return {triple: _total(groups[triple]) for triple in sorted(groups)}

    def largest(self, attribute: str) -> list[PassedObject]:
        return self.objects(attribute)[:LARGEST_OBJECTS]

    def objects(self, attribute: str) -> list[PassedObject]:
        """The objects passed with an attribute, largest first.

        What many modules declare is listed once, at its definition if possible.
        """
        found = [
            passed
            for module in self.modules.values()
            for passed in module.objects
            if passed.attribute == attribute
        ]
        distinct: dict[tuple[str, int, int], PassedObject] = {}
        for passed in sorted(found, key=lambda passed: (-passed.size, not passed.is_definition)):
            distinct.setdefault((passed.symbol, passed.parameter, passed.size), passed)
        return list(distinct.values())


def _total(counters: Iterable[Counter[tuple[str, str]]]) -> Counter[tuple[str, str]]:
    total: Counter[tuple[str, str]] = Counter()
    for counter in counters:
        total.update(counter)
    return total
