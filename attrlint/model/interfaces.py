"""What an input offers to other modules and asks of them. The link and the diff take only this."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from attrlint.model.findings import Location
from attrlint.model.ids import ModuleId
from attrlint.model.names import SourceNames
from attrlint.model.signatures import Signature

Kind = Literal["", "int", "ptr", "float"]


class Storage(NamedTuple):
    type: str
    # In bytes; None for an opaque type or an array of no stated length.
    size: int | None
    # Empty for an aggregate or a vector, which every compiler spells in its own way.
    kind: Kind = ""
    is_constant: bool = False
    is_thread_local: bool = False
    address_space: int = 0

    def spelled(self, symbol: str) -> str:
        """As IR, without the linkage or an initialiser."""
        space = f"addrspace({self.address_space}) " if self.address_space else ""
        keyword = "constant" if self.is_constant else "global"
        storage = "thread_local " if self.is_thread_local else ""
        return f"@{symbol} = {storage}{space}{keyword} {self.type}"


class Platform(NamedTuple):
    """What decides how a signature is lowered."""

    triple: str
    # The `target-abi` module flag.
    abi: str = ""
    # None where neither the module nor the user says.
    llvm: int | None = None


class Definition(NamedTuple):
    symbol: str
    # None for an ifunc, whose attributes are on whatever its resolver picks.
    signature: Signature | None
    linkage: str = "external"
    hidden: bool = False
    kernel: bool = False
    # For a variable, which has no signature either.
    storage: Storage | None = None


class Interface(NamedTuple):
    """One module's external symbols, by link name. It holds no positions and no bodies."""

    platform: Platform
    definitions: dict[str, Signature]
    # The definitions that another one may replace.
    weak: frozenset[str]
    declarations: dict[str, Signature]
    # The signatures of the calls to each declared or weak symbol, inherited attributes included.
    calls: dict[str, tuple[Signature, ...]]
    variables: Mapping[str, Storage] = {}
    variable_declarations: Mapping[str, Storage] = {}
    # The strong definitions that the module calls itself.
    self_called: frozenset[str] = frozenset()

    # -- What a link can do without, so that only `full_interface_of` reads it from IR --
    exports: tuple[Definition, ...] = ()
    # The called symbols whose result no call uses.
    ignored_results: frozenset[str] = frozenset()
    producers: frozenset[str] = frozenset()

    def symbols(self) -> list[str]:
        return [*self.definitions, *self.declarations, *self.variables, *self.variable_declarations]


class Described(NamedTuple):
    """An input that has an interface but no bodies to check, such as a part of a snapshot."""

    id: ModuleId
    interface: Interface
    # Where each symbol is written, if the input has lines.
    places: Mapping[str, Location] = {}
    # What the source calls each symbol's result (0) and parameters, if the input has a source.
    names: Mapping[tuple[str, int | None], SourceNames] = {}
    # Each symbol and position at which the source has an integer that cannot be an address.
    numbers: frozenset[tuple[str, int]] = frozenset()
    # For each symbol, the position and bytes of each struct that the source passes by value and
    # the target by address.
    struct_sizes: Mapping[str, tuple[tuple[int, int], ...]] = {}
    # Its number among those of one input.
    part: int = 0


def widest_vector(interfaces: Iterable[Interface]) -> int:
    """The bits of the widest vector among all that they declare and define."""
    signatures = {
        s for i in interfaces for s in (*i.declarations.values(), *i.definitions.values())
    }
    return max((signature.widest_vector for signature in signatures), default=0)
