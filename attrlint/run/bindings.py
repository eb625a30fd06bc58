"""One run of the rules over a crate's bindings and the headers, before any waiver."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from attrlint.analysis.bindings import Bindings
from attrlint.lints.catalogue import selected_rules
from attrlint.lints.running import check_bindings
from attrlint.model.coverage import Coverage, joined
from attrlint.model.declarations import REASONS, Probed
from attrlint.model.errors import InputError, distinct_errors
from attrlint.model.findings import Finding
from attrlint.model.header_uses import HeaderUse, Pairing, kind_of
from attrlint.model.interfaces import widest_vector
from attrlint.model.options import CrateOptions, Options
from attrlint.model.results import CheckResult, Covered, summary_of
from attrlint.model.skipped import Skipped
from attrlint.readers.headers.clang import Clang
from attrlint.readers.headers.reading import read_headers
from attrlint.readers.rust.discovery import read_crates
from attrlint.run.check import Run
from attrlint.run.linking import Linker


class _Checked(NamedTuple):
    """One crate for one target."""

    triple: str
    findings: list[Finding]
    coverage: Coverage
    covered: Covered
    header_use: HeaderUse


def run_bindings(crate: CrateOptions, options: Options) -> Run:
    checked: list[_Checked] = []
    errors: list[InputError] = []
    skipped: list[Skipped] = []
    with TemporaryDirectory(prefix="attrlint-") as scratch:
        for each in _checks(crate, options, Path(scratch)):
            if isinstance(each, InputError):
                errors.append(each)
            elif isinstance(each, Skipped):
                skipped += [each] * (each not in skipped)
            else:
                checked.append(each)
    coverage = joined(each.coverage for each in checked)._replace(is_of_bindings=True)
    if not (errors or any(each.coverage.compared for each in checked)):
        errors.append(_nothing_compared(coverage, crate))
    covered = list({each.covered.id: each.covered for each in checked}.values())
    result = CheckResult(
        _merged(checked),
        distinct_errors(errors),
        summary_of(covered)._replace(skipped=len(skipped)),
        modules=covered,
        skipped=skipped,
        coverage=coverage,
    )
    uses = [each.header_use for each in checked]
    return Run(result, [], [], Linker([], [], options).link, {}, [], uses)


def _checks(
    crate: CrateOptions, options: Options, scratch: Path
) -> Iterator[_Checked | Skipped | InputError]:
    try:
        # A missing clang is told before a build that may take minutes.
        Clang(options.headers)
    except InputError as error:
        yield error
        return
    for found in read_crates(crate, options.headers, scratch):
        try:
            yield _check(found, options) if isinstance(found, Probed) else found
        except InputError as error:
            yield error


def _check(crate: Probed, options: Options) -> _Checked:
    platform = crate.described.interface.platform
    headers = read_headers(
        options,
        platform,
        {name for each in crate.declarations for name in (each.symbol, each.name)},
        {each.name for each in crate.constants},
        widest_vector([crate.described.interface]),
        {each.name for each in crate.types},
    )
    bindings = Bindings(crate, headers)
    absences = {ours.symbol: absence for ours, absence in bindings.undeclared} | {**crate.absences}
    coverage = Coverage(
        frozenset(each.ours.symbol for each in bindings.matches),
        {symbol: REASONS[absence.lack] for symbol, absence in absences.items()},
        types=frozenset("::".join((*each.scope, each.name)) for each in bindings.records),
        constants=frozenset(ours.name for ours, _ in bindings.constants),
        sides={each.ours.symbol: "header" for each in bindings.matches},
    )
    functions = sum(each.type.kind == "function" for each in crate.declarations)
    return _Checked(
        platform.triple,
        list(check_bindings(selected_rules(options).values(), bindings)),
        coverage,
        Covered(str(crate.described.id), functions, 0, True, crate.described.id),
        HeaderUse(
            platform.triple,
            options.headers,
            [*headers.compilers, *crate.compilers],
            headers.files,
            list(_pairings(bindings)),
            crate.files,
        ),
    )


def _pairings(bindings: Bindings) -> Iterator[Pairing]:
    for ours, theirs in bindings.matches:
        yield Pairing(kind_of(ours), ours.symbol, theirs.place, ours.place)
    for record, in_c in bindings.record_pairs:
        yield Pairing("type", "::".join((*record.scope, record.name)), in_c.place, record.place)
    for constant, macro in bindings.constants:
        yield Pairing("constant", constant.name, macro.place, constant.place)


def _merged(checked: Sequence[_Checked]) -> list[Finding]:
    """A finding is given once, and names its targets if there are several to choose from."""
    alike: defaultdict[object, dict[str, Finding]] = defaultdict(dict)
    for each in checked:
        for finding in each.findings:
            key = finding.rule, finding.location, finding.message, finding.severity
            alike[key].setdefault(each.triple, finding)
    has_choice = len({each.triple for each in checked}) > 1
    return [
        first._replace(message=f"{first.message} (on {', '.join(group)})") if has_choice else first
        for group in alike.values()
        for first in list(group.values())[:1]
    ]


def _nothing_compared(coverage: Coverage, crate: CrateOptions) -> InputError:
    problem = (
        "the headers declare none of the externs; check --header, -I and -D"
        if coverage.uncompared
        else "there are no externs; check the features and the target, or name a dependency with -p"
    )
    return InputError(f"nothing was compared, since {problem}", path=crate.path)
