"""The SM and PTX versions of an NVPTX compilation, and what they allow."""

from typing import NamedTuple

from attrlint.support.regexes import regex

GENERIC, GLOBAL, SHARED, CONSTANT, LOCAL, PARAM = 0, 1, 3, 4, 5, 101
SPACE_NAMES = {
    GENERIC: "generic", GLOBAL: "global", SHARED: "shared", CONSTANT: "constant", LOCAL: "local",
    PARAM: "parameter",
}  # fmt: skip

# Bytes of all a kernel's parameters. CUDA documents 4096, but ptxas takes a little more.
SMALL_LIMIT, LARGE_LIMIT = 4352, 32764

_SM = regex(r"(?:sm_?|compute_)?([1-9][0-9]{1,2})[af]?")
_PTX = regex(r"(?:\+?ptx)?([1-9][0-9]?)\.?([0-9])")
# From each SM on, the oldest PTX that can describe it, where that settles a question below.
_OLDEST_PTX = ((100, 86), (88, 78))


def parse_gpu_arch(text: str) -> int:
    """80 for `sm_80` or `80`, and 90 for `sm_90a`."""
    match = _SM.fullmatch(text.strip().lower())
    if not match or int(match[1]) < 20:
        raise ValueError(f"`{text}` is not an NVPTX architecture such as sm_80 or sm_90a")
    return int(match[1])


def parse_ptx_version(text: str) -> int:
    """81 for `8.1`, `81` or `ptx81`."""
    match = _PTX.fullmatch(text.strip().lower())
    if not match:
        raise ValueError(f"`{text}` is not a PTX version such as 8.1 or 81")
    return int(match[1] + match[2])


class PtxTarget(NamedTuple):
    """Versions as the parsers give them. An unknown one is None, and is taken to be recent."""

    sm: int | None = None
    ptx: int | None = None

    def __str__(self) -> str:
        known = [f"sm_{self.sm}"] if self.sm else []
        known += [f"PTX {self.ptx / 10}"] if self.ptx else []
        return " with ".join(known) or "an unknown target"

    @property
    def has_cvta_param(self) -> bool:
        """Whether a kernel parameter has a generic address, which grid constants need."""
        return self._reaches(70, 77)

    @property
    def parameter_limit(self) -> int:
        return LARGE_LIMIT if self._reaches(70, 81) else SMALL_LIMIT

    @property
    def cvta_assumption(self) -> str:
        """What `has_cvta_param` takes for granted, as a clause; empty if nothing."""
        return self._assumption(70, 77)

    @property
    def limit_assumption(self) -> str:
        """What `parameter_limit` assumes of the versions that are unknown."""
        return self._assumption(70, 81)

    def _reaches(self, sm: int, ptx: int) -> bool:
        return (self.sm or sm) >= sm and (self.ptx or ptx) >= ptx

    def _assumption(self, sm: int, ptx: int) -> str:
        implied = next((oldest for first, oldest in _OLDEST_PTX if (self.sm or 0) >= first), 0)
        unknown = {}
        if self.sm is None:
            unknown["--gpu-arch"] = f"sm_{sm}"
        if self.ptx is None and implied < ptx:
            unknown["--ptx"] = f"PTX {ptx / 10}"
        if not (unknown and self._reaches(sm, ptx)):
            return ""
        return f"assuming {' and '.join(unknown.values())} or later; set {' and '.join(unknown)}"
