"""Where the bytes of a signature's values travel on a target."""

from typing import NamedTuple


class Route(NamedTuple):
    """A run of one value's bytes, and the one register or stretch of stack that carries it.

    Bytes are numbered as they would lie in memory, in a register too. So an `i32` starts at byte 0
    of a 64-bit register on a little-endian target, and at byte 4 on a big-endian one.
    """

    # In the IR signature: 0 is the result, and parameters count from 1.
    position: int
    # The index in the value's `parts`; 0 for an object in memory.
    part: int
    # The first byte, from the start of that part or object, and how many there are.
    start: int
    size: int
    # A register as the target's manual names it, or "stack".
    register: str
    # The first byte within the register; on the stack, from the stack pointer at the call.
    at: int
    # The register or the stack holds an address, and the bytes lie behind it.
    is_behind: bool = False
    # The size of a float that the register holds in a format of its own, so that only a float of
    # the same size can be read from it; else 0.
    converted: int = 0
    # The first byte's place in terms that every route shares, as Arm's `s1` and `d0` do not.
    bank: str = ""
    address: int = 0

    def followed(self, size: int) -> "Route":
        """The route of the bytes behind the address that this route carries."""
        bank = f"behind {self.bank}+{self.address}"
        return self._replace(start=0, size=size, is_behind=True, bank=bank, address=0)

    @property
    def name(self) -> str:
        """Such as `xmm0` or `stack+8`."""
        return f"stack+{self.at}" if self.register == "stack" else self.register
