"""Check modules against the headers, which are lowered once for each platform among them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrlint.lints.running import check_link, without_repeats
from attrlint.model.declarations import REASONS, Probed
from attrlint.model.errors import InputError
from attrlint.model.findings import Finding
from attrlint.model.header_uses import HeaderUse, Pairing, kind_of
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Interface, Platform, widest_vector
from attrlint.model.options import HeaderOptions, Options
from attrlint.model.rules import Rule
from attrlint.model.signatures import Signature
from attrlint.readers.headers.reading import read_headers
from attrlint.run.checked import Checked
from attrlint.run.linking import Linker
from attrlint.run.scan import Scanned


class Compared(NamedTuple):
    # With those of the earlier findings that still stand.
    findings: list[Finding]
    errors: list[InputError]
    # For each platform: the symbols that the headers were asked about, each with the reason
    # why they lack it, or None.
    lacking: Mapping[Platform, Mapping[str, str | None]]
    uses: list[HeaderUse]
    # For each platform on which the headers could be read.
    prototypes: dict[Platform, Mapping[str, Signature]]


def check_against_headers(
    modules: Sequence[Scanned[Checked]],
    described: Sequence[Described],
    rules: Sequence[Rule],
    options: Options,
    earlier: Sequence[Finding],
) -> Compared:
    members: defaultdict[Platform, list[tuple[ModuleId, Interface]]] = defaultdict(list)
    for id, interface in (
        *((each.origin.id, each.value.interface) for each in modules),
        *((each.id, each.interface) for each in described),
    ):
        if interface:
            members[interface.platform].append((id, interface))
    found: list[Finding] = []
    errors, uses = [], []
    lacking: dict[Platform, Mapping[str, str | None]] = {}
    prototypes: dict[Platform, Mapping[str, Signature]] = {}
    declared: dict[ModuleId | None, set[str]] = {}
    has_code = False
    for platform, group in members.items():
        interfaces = [interface for _, interface in group]
        symbols = {name for each in interfaces for name in each.symbols()}
        try:
            headers = read_headers(options, platform, symbols, (), widest_vector(interfaces))
        except InputError as error:
            errors.append(error)
            lacking[platform] = dict.fromkeys(symbols, "the headers could not be read")
            continue
        has_code = has_code or not headers.is_empty
        linker = Linker(
            [m for m in modules if m.value.interface and m.value.interface.platform == platform],
            [each for each in described if each.interface.platform == platform],
            options,
            headers.described,
        )
        found += check_link(rules, linker.link)
        errors += linker.errors
        uses.append(_use_of(headers, options.headers))
        prototypes[platform] = headers.described.interface.definitions
        definitions = set(headers.described.interface.symbols())
        declared |= {id: definitions for id, _ in group}
        lacking[platform] = {
            name: None if name in definitions else REASONS[headers.absence_of(name).lack]
            for name in symbols
        }
    is_used = any(reason is None for reasons in lacking.values() for reason in reasons.values())
    if members and not (errors or is_used):
        errors.append(_nothing_compared(options.headers, has_code))
    # A header outranks a guess, the table of the C library included.
    standing = [
        each
        for each in earlier
        if not (each.provisional and each.symbol in declared.get(each.location.module, ()))
    ]
    return Compared(without_repeats([*found, *standing]), errors, lacking, uses, prototypes)


def _nothing_compared(options: HeaderOptions, has_code: bool) -> InputError:
    problem = (
        "they declare no function or variable that the inputs use; check --header, -I and -D"
        if has_code
        else "they declare nothing when read as C; check --header and -D (C++ is not read)"
    )
    return InputError(
        f"nothing was compared with the headers, since {problem}", path=options.headers[0]
    )


def _use_of(headers: Probed, options: HeaderOptions) -> HeaderUse:
    """Only what the inputs name was probed."""
    interface = headers.described.interface
    lowered = set(interface.symbols())
    pairings = [
        Pairing(kind_of(each), each.symbol, each.place)
        for each in headers.declarations
        if each.symbol in lowered
    ]
    return HeaderUse(interface.platform.triple, options, headers.compilers, headers.files, pairings)
