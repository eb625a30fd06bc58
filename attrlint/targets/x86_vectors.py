"""How wide a vector register an x86 function passes values in."""

from functools import cache
from typing import NamedTuple

from attrlint.support.schema import RULES_DIR, load_table

_IMPLY_AVX = ("avx", "fma", "f16c", "xop", "vaes", "vpclmulqdq")
_NEEDED_BY_AVX = ("avx", "sse", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2")


class _Cpus(NamedTuple):
    sse: frozenset[str]
    avx: frozenset[str]
    avx512: frozenset[str]
    avx512_prefers_256: frozenset[str]


def vector_register_bits(attributes: dict[str, str]) -> int:
    """The width of a vector register.

    It is 128, 256 or 512, from a function's attributes; 0 if they do not say.
    """
    cpus = _cpus()
    cpu = attributes.get("target-cpu", "")
    features = [feature for feature in attributes.get("target-features", "").split(",") if feature]
    has_512 = cpu in cpus.avx512 or cpu in cpus.avx512_prefers_256
    bits = 512 if has_512 else 256 if cpu in cpus.avx else 128 if cpu in cpus.sse else 0
    if not cpu and features:
        bits = 128
    for feature in features:
        bits = _apply(feature, bits)
    if bits < 512:
        return bits

    # X86Subtarget::useAVX512Regs: with VLX, 256 bits are used unless more are needed or preferred.
    has_vlx = "+avx512vl" in features or (has_512 and not cpu.startswith("kn"))
    tuned_for_256 = attributes.get("tune-cpu", cpu) in cpus.avx512_prefers_256
    preferred = attributes.get("prefer-vector-width", "256" if tuned_for_256 else "512")
    needed = attributes.get("min-legal-vector-width", "512")
    narrow = ("0", "64", "128", "256")
    return 256 if has_vlx and preferred in narrow and needed in narrow else 512


def _apply(feature: str, bits: int) -> int:
    name = feature[1:]
    if feature.startswith("+"):
        if name.startswith(("avx512", "avx10")):
            return 512
        return max(bits, 256) if name.startswith(_IMPLY_AVX) else bits
    if name in _NEEDED_BY_AVX:
        return 128
    return min(bits, 256) if name in ("avx2", "avx512f", "fma", "f16c") else bits


@cache
def _cpus() -> _Cpus:
    return load_table(_Cpus, RULES_DIR / "x86-cpus.toml")
