"""Which module is meant."""

from typing import Annotated, NamedTuple

# A module's name as it is shown. The cache rewrites a field of this type when the module moves.
ModulePath = Annotated[str, "module path"]


class ModuleId(NamedTuple):
    """Unique within a run."""

    # The input that holds the module, as the user named it.
    file: str
    # From the outside in: a member's name, or the module's number where several follow each other.
    members: tuple[str | int, ...] = ()

    def __str__(self) -> str:
        """`libx.a(y.o)` or `two.bc#1`. It is for people, and cannot be parsed back."""
        parts = (
            f"#{member}" if isinstance(member, int) else f"({member})" for member in self.members
        )
        return self.file + "".join(parts)

    def inner(self, member: str | int) -> "ModuleId":
        return ModuleId(self.file, (*self.members, member))

    def may_hold(self, other: "ModuleId") -> bool:
        """Whether `other` can be device code inside this module."""
        # Modules that follow each other in one file share their images.
        outer = tuple(member for member in self.members if isinstance(member, str))
        return self.file == other.file and other.members[: len(outer)] == outer


class Origin(NamedTuple):
    """Where a module's text came from."""

    id: ModuleId
    # False when the text was printed from bitcode, so that its lines mean nothing.
    is_text: bool = True
    # Whether its lines and offsets are those of `id.file`, unlike an archive's text member.
    is_in_place: bool = False
    # Packed for offloading, so that its target is not that of the file around it.
    is_image: bool = False
    # For a unit of a compilation database: its source and the project's headers that it includes,
    # as absolute paths.
    included: tuple[str, ...] = ()

    @property
    def shown_path(self) -> str:
        """What a place in the module is given as its path."""
        return self.id.file if self.is_in_place else str(self.id)
