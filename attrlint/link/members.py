"""An input's part in a link: its interface, its facts, and what can be asked of its bodies."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal, NamedTuple, TypeVar, cast

from attrlint.model.declarations import Probed
from attrlint.model.ids import ModuleId
from attrlint.model.interfaces import Described, Interface, Storage
from attrlint.model.signatures import Signature

T = TypeVar("T")
Question = TypeVar("Question", bound=Hashable)

# module: it uses what it declares, and offers what it defines.
# header: it is the other side of the modules that name it, of their definitions too.
# old build: what it exports stands for the callers that were compiled against it.
Role = Literal["module", "header", "old build"]


class Request(NamedTuple):
    """A function of a module and a question, at the top level of a file, that returns a list."""

    function: Callable[[Any, Any], list[Any]]
    question: Hashable

    def named(self) -> tuple[str, Hashable]:
        """The same as plain data."""
        return f"{self.function.__module__}:{self.function.__qualname__}", self.question


class Member:
    """One module, or one input without bodies, such as a header or a part of a snapshot."""

    def __init__(
        self,
        id: ModuleId,
        interface: Interface,
        *,
        role: Role = "module",
        facts: Iterable[object] = (),
        stands_alone: bool = False,
    ) -> None:
        self.id = id
        self.interface = interface
        self.role = role
        # Only for an input without bodies; the second if a compiler was asked about its source.
        self.described: Described | None = None
        self.source: Probed | None = None
        # It is a program of its own.
        self.stands_alone = stands_alone
        self.header: Member | None = None
        self.answers: dict[Request, list[Any]] = {}
        # Told of each request that has no answer yet. The link sets it.
        self.on_request: Callable[[Member, Request], None] = lambda member, request: None
        self._facts = {type(fact): fact for fact in facts}

    @classmethod
    def without_bodies(cls, given: Described | Probed, role: Role = "module") -> "Member":
        """A header, a part of a snapshot, or a crate, which is compared only with its header."""
        source = given if isinstance(given, Probed) else None
        described = given.described if isinstance(given, Probed) else given
        member = cls(described.id, described.interface, role=role, stands_alone=bool(source))
        member.described, member.source = described, source
        return member

    @property
    def key(self) -> tuple[ModuleId | None, int]:
        """The `module` and `part` of the places in it."""
        return self.id, self.described.part if self.described else 0

    def fact(self, kind: type[T]) -> T | None:
        """The record of some type that a running rule had made of every module, if there is one."""
        return cast("T | None", self._facts.get(kind))

    def ask(self, function: Callable[[Any, Question], list[T]], question: Question) -> list[T]:
        """What a function finds in this member's module.

        The list is empty until the module has been read again. Whoever asked then runs anew, so
        that all the requests of one round are served by one reading.
        """
        request = Request(function, question)
        if request not in self.answers and self.described is None:
            self.on_request(self, request)
        return self.answers.get(request, [])

    def function(self, symbol: str) -> Signature | None:
        """The function as this member defines or declares it."""
        return self.interface.definitions.get(symbol) or self.interface.declarations.get(symbol)

    def variable(self, symbol: str) -> Storage | None:
        """The variable as this member defines or declares it."""
        interface = self.interface
        return interface.variables.get(symbol) or interface.variable_declarations.get(symbol)

    def calls(self, symbol: str) -> tuple[Signature, ...]:
        """The signatures with which it calls a symbol that it leaves to the linker."""
        return self.interface.calls.get(symbol, ())
