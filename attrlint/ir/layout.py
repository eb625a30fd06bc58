"""The data layout string: how large and how aligned each primitive type is."""

from functools import lru_cache

from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

_NUMBERS = r"([0-9]{1,8}):([0-9]{1,8})(?::[0-9]+)*"
_POINTER = regex(rf"p[a-z]*([0-9]{{0,8}})(?:\(([^)]*)\))?:{_NUMBERS}")
_PRIMITIVE = regex(rf"([ifv]){_NUMBERS}")
_AGGREGATE = regex(r"a0?:([0-9]{1,8})(?::[0-9]+)?")


class DataLayout:
    """Sizes in bits and ABI alignments in bytes, starting from LangRef's defaults."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_big_endian = "E" in text.split("-")
        self._vectors_align_as_elements = "ve" in text.split("-")
        self.aggregate_align = 1
        # Those of allocas, globals and code, and any that the layout names itself.
        self.named_spaces = dict.fromkeys("AGP", 0)
        self._pointers = {0: (64, 8)}
        self._aligns = {
            "i": {1: 1, 8: 1, 16: 2, 32: 4, 64: 4},
            "f": {16: 2, 32: 4, 64: 8, 128: 16},
            "v": {},
        }
        for entry in filter(None, text.split("-")):
            self._read(entry)

    def pointer_bits(self, space: int = 0) -> int:
        return self._pointers.get(space, self._pointers[0])[0]

    def pointer_align(self, space: int = 0) -> int:
        return self._pointers.get(space, self._pointers[0])[1]

    def int_align(self, bits: int) -> int:
        """An integer's alignment: that of the next listed width, or of the widest."""
        listed = self._aligns["i"]
        return listed[min((width for width in listed if width >= bits), default=max(listed))]

    def float_align(self, bits: int) -> int:
        return self._aligns["f"].get(bits) or _natural_align(bits)

    def vector_align(self, bits: int, element_align: int | None = None) -> int:
        is_as_element = self._vectors_align_as_elements
        default = element_align if element_align and is_as_element else _natural_align(bits)
        return self._aligns["v"].get(bits, default)

    def _read(self, entry: str) -> None:
        if (pointer := _POINTER.fullmatch(entry)) and int(pointer[3]):
            self._pointers[int(pointer[1] or 0)] = (int(pointer[3]), _to_bytes(pointer[4]))
            if pointer[2]:
                self.named_spaces[pointer[2]] = int(pointer[1] or 0)
        elif entry[0] in "AGP" and entry[1:].isdecimal() and len(entry) < 10:
            self.named_spaces[entry[0]] = int(entry[1:])
        elif primitive := _PRIMITIVE.fullmatch(entry):
            self._aligns[primitive[1]][int(primitive[2])] = _to_bytes(primitive[3])
        elif aggregate := _AGGREGATE.fullmatch(entry):
            self.aggregate_align = _to_bytes(aggregate[1])
        elif entry not in ("e", "E", "ve") and entry[0] not in "mnsSPAGF":
            raise InputError(f"the data layout has a malformed entry `{entry[:40]}`")


parse_layout = lru_cache(maxsize=64)(DataLayout)


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


def _to_bytes(bits: str) -> int:
    return max(int(bits) // 8, 1)


def _natural_align(bits: int) -> int:
    return 1 << max((bits + 7) // 8 - 1, 0).bit_length()
