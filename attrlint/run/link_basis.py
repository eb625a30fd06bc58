"""What a link's outcome rests on, so that a later run can tell whether it still holds."""

from collections.abc import Hashable, Sequence
from importlib import import_module
from typing import NamedTuple

from attrlint.cache.codec import Deferred
from attrlint.cache.results import key_of
from attrlint.link.members import Member, Request
from attrlint.link.rounds import Link
from attrlint.run.jobs import Visited
from attrlint.run.requests import Rereader
from attrlint.run.results import Checked, LinkPart

# Each module with its link part.
Modules = Sequence[tuple[Visited[Checked], Deferred]]

# These only look at a module, so a cache entry may name a function of theirs.
_ANSWERING_PACKAGES = ("attrlint.analysis.", "attrlint.lints.")


class _Asked(NamedTuple):
    """What the link asked about one module's bodies."""

    # The cache's key for the module, when it last gave these answers.
    module_key: str
    requests: Deferred
    # A digest; empty if they are not plain data.
    answers: str


class Basis(NamedTuple):
    """Each list has one entry a module."""

    link_parts: list[str]
    asked: list[_Asked | None]
    # Every symbol, between newlines.
    symbols: str


def basis_of(link: Link, modules: Modules) -> Basis:
    members = {member.id: member for member in link.members}
    symbols = {name for program in link.programs for name in (*program.users, *program.definers)}
    return Basis(
        [link_part.digest for _, link_part in modules],
        [_asked_of(members[module.origin.id], module.key) for module, _ in modules],
        "\n".join(["", *symbols, ""]),
    )


def if_still_true(basis: Basis, modules: Modules, rereader: Rereader) -> Basis | None:
    """The basis, brought up to date; None if the modules now tell the link something else.

    A module that was asked about and has changed since is asked the same again.
    """
    if not _has_same_link_parts(basis, modules):
        return None
    renewed = list(basis.asked)
    changed = {
        index: (module, asked)
        for index, ((module, _), asked) in enumerate(zip(modules, basis.asked, strict=True))
        if asked and asked.module_key != module.key
    }
    if not changed:
        return basis
    requests = {module.origin.id: _requests_in(asked) for module, asked in changed.values()}
    answers, problems = rereader.answers(requests), rereader.take_problems()
    # An old question may make no sense of the new body, which is no fault of the module's.
    if problems.errors or problems.unfinished:
        return None
    for index, (module, asked) in changed.items():
        if not asked.answers or _digest(answers[module.origin.id]) != asked.answers:
            return None
        renewed[index] = asked._replace(module_key=module.key)
    return basis._replace(asked=renewed)


def _asked_of(member: Member, module_key: str) -> _Asked | None:
    if not member.answers:
        return None
    requests = Deferred([request.named() for request in member.answers])
    return _Asked(module_key, requests, _digest(list(member.answers.values())))


def _requests_in(asked: _Asked) -> list[Request]:
    named: list[tuple[str, Hashable]] = asked.requests.value()
    requests = []
    for name, question in named:
        module, _, function = name.partition(":")
        if module.startswith(_ANSWERING_PACKAGES):
            requests.append(Request(getattr(import_module(module), function), question))
    return requests


def _digest(answers: list[list[object]]) -> str:
    try:
        return key_of(answers)
    except TypeError:
        return ""


def _has_same_link_parts(basis: Basis, modules: Modules) -> bool:
    added: list[str] = []
    for (_, link_part), digest in zip(modules, basis.link_parts, strict=True):
        is_same = (
            link_part.digest == digest or _without_new(link_part, basis, added).digest == digest
        )
        if not (digest and is_same):
            return False
    return len(set(added)) == len(added)


def _without_new(link_part: Deferred, basis: Basis, added: list[str]) -> Deferred:
    """Less the definitions that are new to the program, which nothing can be using yet."""
    part: LinkPart = link_part.value()
    defined = part.interface.definitions
    new = {symbol for symbol in defined if f"\n{symbol}\n" not in basis.symbols}
    added += new
    older = part.interface._replace(
        definitions={symbol: defined[symbol] for symbol in defined if symbol not in new},
        self_called=part.interface.self_called - new,
    )
    without = Deferred(part._replace(interface=older))
    without.encoded()
    return without
