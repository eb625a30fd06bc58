"""Compare each module's calls with what the other inputs define or declare."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from attrlint.abi.compare import compare
from attrlint.abi.scalars import needs_evidence, weigh
from attrlint.analysis.calls.mismatches import Mismatch, unless_unused
from attrlint.analysis.calls.places import SiteRequest, places
from attrlint.analysis.unit import Unit
from attrlint.link.rounds import Link, once_per_link
from attrlint.link.table import Pair, Program
from attrlint.model.differences import Aspect, Circumstance, Difference, Harm
from attrlint.model.prototypes import Prototype
from attrlint.model.signatures import Signature
from attrlint.targets import Target

# A pair, the signature of the calls that differ (None for a declaration alone), and how they do.
_Found = tuple[Pair, Signature | None, Difference]
# Gives, as its one answer, what a module's debug info says of a definition.
Describe = Callable[[Unit, str], list[Prototype | None]]


def linked_mismatches(link: Link, describe: Describe) -> list[Mismatch]:
    """One for each call, so that each can be waived by itself."""
    return [mismatch for found in _differences(link, describe) for mismatch in _placed(*found)]


@once_per_link
def disputed_pairs(link: Link) -> list[tuple[Pair, Signature]]:
    """The functions that are not declared and called just as they are defined, with that."""
    found = []
    for pair in link.pairs:
        symbol, user, definer, _ = pair
        defined, seen = definer.interface.definitions.get(symbol), user.function(symbol)
        if (
            defined
            and seen
            and not (_settles(defined, seen) and user.calls(symbol) in ((), (seen,)))
        ):
            found.append((pair, defined))
    return found


@once_per_link
def differing_calls(link: Link) -> list[tuple[Pair, Signature, Signature]]:
    """Each signature of a call that is not its definition's, extra arguments aside, with that."""
    return [
        (pair, call, described)
        for pair, described in disputed_pairs(link)
        if pair.symbol in pair.user.interface.declarations
        for call in pair.user.calls(pair.symbol)
        if call != (defined := described.in_ir)
        and not (defined.variadic and call._replace(params=call.params[: call.fixed]) == defined)
    ]


def against_header(
    declared: Signature, own: Signature, target: Target | None, is_defined: bool = False
) -> Iterator[Difference]:
    """The differences with a header, which calls what a module defines and is called otherwise."""
    declared = _with_parameters_of(own, declared)
    yield from compare(*((declared, own) if is_defined else (own, declared)), target)


def _differences(link: Link, describe: Describe) -> list[_Found]:
    found: list[_Found] = []
    for pair, defined in disputed_pairs(link):
        if pair.is_with_header:
            found += _with_header(pair, defined)
        elif not _settles(defined, pair.user.function(pair.symbol)):
            for call in pair.user.calls(pair.symbol):
                found += (
                    (pair, call, difference)
                    for difference in _with_body(pair, call, defined, describe)
                )
    return found + [
        mismatch for program in link.programs for mismatch in _among_declarations(program)
    ]


def _with_body(
    pair: Pair, call: Signature, defined: Signature, describe: Describe
) -> Sequence[Difference]:
    """Where values seem to go astray, the definition's debug info tells which bytes matter."""
    found = compare(call, defined, pair.target)
    if pair.definer.described or not any(difference.legs for difference in found):
        return found
    return [
        difference
        for prototype in pair.definer.ask(describe, pair.symbol)
        for difference in compare(call, defined._replace(prototype=prototype), pair.target)
    ]


def _settles(defined: Signature, seen: Signature | None) -> bool:
    """Whether a module's own check of its calls, against what it sees, holds for the definition."""
    return (
        seen is not None
        and defined.in_ir == seen.in_ir
        and not (defined.is_unprototyped or defined.vector_bits)
    )


def _with_header(pair: Pair, defined: Signature) -> Iterator[_Found]:
    symbol, user, _, target = pair
    seen, calls = user.function(symbol), user.calls(symbol)
    assert seen is not None
    if user.role == "header":
        for difference in against_header(seen, defined, target, is_defined=True):
            yield pair, None, difference._replace(circumstance=Circumstance.CALLED_BY_HEADER)
    elif calls:
        for call in calls:
            yield from (
                (pair, call, difference) for difference in against_header(defined, call, target)
            )
    elif not seen.is_unprototyped:
        for difference in against_header(defined, seen, target):
            harm = min(difference.harm, Harm.WARNING)
            yield pair, None, difference._replace(harm=harm, circumstance=Circumstance.NEVER_CALLED)


def _with_parameters_of(other: Signature, declared: Signature) -> Signature:
    """The declaration, with the other side's parameters if it has no prototype.

    C's `int f();` agrees with any parameters, so only its result is left to compare.
    """
    if not declared.is_unprototyped:
        return declared
    params = tuple(param for param in other.params if "sret" not in param.attrs)
    fixed = other.fixed - len(other.params) + len(params) + len(declared.params)
    return declared._replace(params=declared.params + params, fixed=fixed, variadic=other.variadic)


def _among_declarations(program: Program) -> Iterator[_Found]:
    """Where nothing defines a function no side is known to be right, so the commonest is taken."""
    for symbol, users in program.undefined():
        seen = ((user, user.function(symbol)) for user in users if user.calls(symbol))
        declared = {user: own for user, own in seen if own and not own.is_unprototyped}
        signatures = list(declared.values())
        if not signatures or signatures.count(signatures[0]) == len(signatures):
            continue
        usual = Counter(signatures).most_common(1)[0][0]
        reference = next(user for user, signature in declared.items() if signature == usual)
        for user, signature in declared.items():
            pair = Pair(symbol, user, reference, program.target)
            for difference in _either_way(signature, usual, program.target):
                yield from ((pair, call, difference) for call in user.calls(symbol))


def _either_way(own: Signature, other: Signature, target: Target | None) -> Iterator[Difference]:
    """What goes wrong if either declaration is the true one; never more than a warning."""
    worst = {difference.position: difference for difference in compare(own, other, target)}
    for back in compare(other, own, target):
        position = None if back.position is None else back.callee_position
        if position not in worst and back.position is not None:
            worst[position] = back.reversed()
        elif position in worst and back.harm > worst[position].harm:
            worst[position] = worst[position]._replace(harm=back.harm, consequence=back.consequence)
    for found in worst.values():
        # A declaration may drop a result that its module never uses.
        drops_result = found.position == 0 and not (own.result.parts and other.result.parts)
        is_lenient = drops_result and found.aspect is Aspect.TYPE and not (target and target.slots)
        yield found._replace(
            harm=min(found.harm, Harm.NOTE if is_lenient else Harm.WARNING),
            circumstance=Circumstance.UNDEFINED,
        )


def _placed(pair: Pair, call: Signature | None, difference: Difference) -> Iterator[Mismatch]:
    symbol, user, definer, target = pair
    weighs = needs_evidence(difference) and difference.circumstance is not Circumstance.UNDEFINED
    calls = places(
        user, SiteRequest(symbol, difference.position, call, difference.if_result_used, weighs)
    )
    callees = places(
        definer, SiteRequest(symbol, difference.callee_position, needs_evidence=weighs)
    )
    for callee in callees:
        for site in calls:
            weighed = unless_unused(difference, site.is_result_used)
            # A header has no calls, so it is the definition that has to change.
            at, other, against = (
                (callee, site, user) if user.role == "header" else (site, callee, definer)
            )
            yield Mismatch(
                weigh(weighed, site.evidence, callee.evidence, target),
                symbol,
                at.location,
                (other.location,),
                group=f"against {against.id}",
                names=callee.names,
                is_compiled=at.is_compiled,
                is_fortran=at.is_fortran,
            )
