"""Give each member of a link the headers, lowered for its platform and for the names it uses."""

from collections import defaultdict
from collections.abc import Sequence

from attrlint.analysis.callbacks.slots import Pointers
from attrlint.link.members import Member
from attrlint.model.declarations import HeaderUse, Pairing, Probed, kind_of
from attrlint.model.interfaces import widest_vector
from attrlint.model.options import Options
from attrlint.run.results import PartialResult
from attrlint.source.languages.c.reading import read_headers
from attrlint.support.errors import InputError


def attach_headers(members: Sequence[Member], options: Options) -> PartialResult:
    """Set each member's `header`. The result says what was read, and what could not be."""
    if options.crate:
        from attrlint.run.crates import attach_to_crates

        return attach_to_crates(members, options)
    groups = defaultdict(list)
    for member in members:
        groups[member.interface.platform].append(member)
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
        uses.append(_use_of(headers, options))
    if members and not errors and (problem := _why_unused(members, read, options)):
        errors.append(problem)
    return PartialResult(errors=errors, header_uses=uses)


def _read_for(group: Sequence[Member], options: Options) -> Probed:
    interfaces = [member.interface for member in group]
    symbols = {symbol for interface in interfaces for symbol in interface.symbols()}
    hands_over = any(found.callbacks for member in group if (found := member.fact(Pointers)))
    platform, vector_bits = interfaces[0].platform, widest_vector(interfaces)
    return read_headers(options, platform, symbols, (), vector_bits, with_callbacks=hands_over)


def _use_of(headers: Probed, options: Options) -> HeaderUse:
    """The record of how headers were used. Only what the inputs name was probed."""
    interface = headers.described.interface
    lowered = set(interface.symbols())
    declared = (item for item in headers.declarations if item.symbol in lowered)
    pairings = [Pairing(kind_of(item), item.symbol, item.place) for item in declared]
    triple = interface.platform.triple
    return HeaderUse(triple, options.headers, headers.compilers, headers.files, pairings)


def _why_unused(
    members: Sequence[Member], read: Sequence[Probed], options: Options
) -> InputError | None:
    """An error if nothing at all was compared with the headers."""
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
        else "they declare nothing; check --header and -D"
    )
    message = f"nothing was compared with the headers, since {problem}"
    return InputError(message, path=options.headers.headers[0])
