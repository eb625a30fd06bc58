"""One way in which a call and its callee disagree, and the harm that it does."""

from enum import IntEnum
from typing import NamedTuple

UNEXTENDED = "unextended"


class Harm(IntEnum):
    # Front ends legitimately differ on it, so it is worth a note only within one module.
    SPELLING = 0
    NOTE = 1
    WARNING = 2
    ERROR = 3


class Difference(NamedTuple):
    rule: str
    harm: Harm
    # How each side has it. For one value, a phrase such as "sign-extended" or "as `i64`";
    # for the whole signature, a predicate such as "takes 2 parameters".
    caller: str
    callee: str
    why: str
    help: str
    # From 1; 0 is the result and None the whole signature. Respelling can make the two differ.
    position: int | None = None
    callee_position: int | None = None
    # The attribute at issue, if it is one.
    attribute: str = ""
    # The harm needs the caller to use the result.
    if_result_used: bool = False

    def message(self, callee: str, caller: str = "this call") -> str:
        """One sentence that names the parameter and both values."""
        if self.position is None:
            return f"{callee} {self.callee}, but {caller} {self.caller}"
        if self.position == 0:
            return (
                f"{callee} returns its result {self.callee}, but {caller} expects it {self.caller}"
            )
        does = "does not extend it" if self.caller == UNEXTENDED else f"passes it {self.caller}"
        return f"{callee} expects parameter {self.position} {self.callee}, but {caller} {does}"
