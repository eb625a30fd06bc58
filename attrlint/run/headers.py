"""Give each member of a link the headers, lowered for its platform and for the names it uses."""

from collections import defaultdict
from collections.abc import Sequence

from attrlint.link.members import Member
from attrlint.model.declarations import HeaderUse, Pairing, Probed, kind_of
from attrlint.model.interfaces import widest_vector
from attrlint.model.options import Options
from attrlint.run.results import PartialResult
from attrlint.source.languages.c.reading import read_headers
from attrlint.support.errors import InputError


def attach_headers(members: Sequence[Member], options: Options) -> PartialResult:
    """Set each member's `header`. The result says what was read, and what could not be."""
    groups = defaultdict(list)
    for member in members:
        # Each crate has types and constants of its own to ask about.
        groups[member if member.source else member.interface.platform].append(member)
    errors, uses, read = [], [], []
    for group in groups.values():
        try:
            read.append(headers := _read_for(group, options))
        except InputError as error:
            errors.append(error)
            continue
        header = Member.without_bodies(headers, "header")
        for member in group:
            member.header = header
        uses.append(_use_of(headers, group[0], options))
    if members and not errors and (problem := _why_unused(members, read, options)):
        errors.append(problem)
    return PartialResult(errors=errors, header_uses=uses)


def _read_for(group: Sequence[Member], options: Options) -> Probed:
    interfaces, crate = [member.interface for member in group], group[0].source
    platform, vector_bits = interfaces[0].platform, widest_vector(interfaces)
    if crate is None:
        symbols = {symbol for interface in interfaces for symbol in interface.symbols()}
        return read_headers(options, platform, symbols, (), vector_bits)
    names = {name for item in crate.declarations for name in (item.symbol, item.name)}
    constants, types = {item.name for item in crate.constants}, {item.name for item in crate.types}
    return read_headers(options, platform, names, constants, vector_bits, types)


def _use_of(headers: Probed, member: Member, options: Options) -> HeaderUse:
    """Only what the inputs name was probed."""
    interface, crate = headers.described.interface, member.source
    use = HeaderUse(
        interface.platform.triple, options.headers, headers.compilers, headers.files, []
    )
    if crate:
        from attrlint.source.bindings import bindings_of

        compilers, pairings = [*headers.compilers, *crate.compilers], bindings_of(member).pairings()
        return use._replace(compilers=compilers, pairings=pairings, crate_files=crate.files)
    lowered = set(interface.symbols())
    declared = (item for item in headers.declarations if item.symbol in lowered)
    return use._replace(
        pairings=[Pairing(kind_of(item), item.symbol, item.place) for item in declared]
    )


def _why_unused(
    members: Sequence[Member], read: Sequence[Probed], options: Options
) -> InputError | None:
    """An error if nothing at all was compared with the headers."""
    if crates := [member for member in members if member.source]:
        from attrlint.source.bindings import bindings_of

        if any(bindings_of(crate).matches for crate in crates):
            return None
        problem = (
            "the headers declare none of the externs; check --header, -I and -D"
            if any(bindings_of(crate).coverage().uncompared for crate in crates)
            else "there are no externs; check the features and the target, or name a dependency "
            "with -p"
        )
        path = options.crate.path if options.crate else ""
        return InputError(f"nothing was compared, since {problem}", path=path)
    has_code = not all(headers.is_empty for headers in read)
    is_used = any(
        not set(member.header.interface.symbols()).isdisjoint(member.interface.symbols())
        for member in members
        if member.header
    )
    if is_used or (has_code and options.headers.may_go_unused):
        return None
    problem = (
        "they declare no function or variable that the inputs use; check --header, -I and -D"
        if has_code
        else "they declare nothing when read as C; check --header and -D (C++ is not read)"
    )
    message = f"nothing was compared with the headers, since {problem}"
    return InputError(message, path=options.headers.headers[0])
