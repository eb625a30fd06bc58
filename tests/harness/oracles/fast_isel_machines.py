"""The configurations on which FastISel predictions are compared with `llc`."""

from oracles.fast_isel_probes import Machine

_X86 = ("fastcc", "coldcc", "swiftcc", "tailcc", "swifttailcc")
_X86_64 = (*_X86, "preserve_mostcc", "win64cc", "x86_64_sysvcc")
_I386 = (*_X86, "x86_stdcallcc", "x86_fastcallcc", "x86_thiscallcc")
_AARCH64 = ("fastcc", "swiftcc", "tailcc", "preserve_mostcc", "swifttailcc")
_ARM = ("fastcc", "swiftcc", "arm_aapcscc", "arm_aapcs_vfpcc")
_OTHER = ("fastcc", "coldcc", "swiftcc", "preserve_mostcc")
_FORMALS = ("formals",)
_INALLOCA = ("inalloca",)
_SOFT_FLOAT = '"use-soft-float"="true"'

_x86_64 = Machine("x86_64-unknown-linux-gnu", _X86_64, extra_types=("x86_fp80",))
_i386 = Machine("i686-unknown-linux-gnu", _I386, extra_types=("x86_fp80",), unreported=_FORMALS)
_aarch64 = Machine("aarch64-unknown-linux-gnu", _AARCH64, extra_attributes=_INALLOCA)
_arm = Machine("armv7-unknown-linux-gnueabi", _ARM, extra_attributes=_INALLOCA)
_arm_hf = _arm._replace(triple="armv7-unknown-linux-gnueabihf")
_ppc64 = Machine(
    "powerpc64-unknown-linux-gnu", ("fastcc", "coldcc"), extra_types=("ppc_fp128",),
    extra_attributes=_INALLOCA, unreported=_FORMALS,
)  # fmt: skip
_ppc64le = _ppc64._replace(triple="powerpc64le-unknown-linux-gnu")
_mips = Machine(
    "mipsel-unknown-linux-gnu", _OTHER, ("-mcpu=mips32r2", "-relocation-model=pic"),
    extra_attributes=_INALLOCA,
)  # fmt: skip
_wasm = Machine("wasm32-unknown-unknown", _OTHER, rejected=("nest",))


def _on(machine, cpu, features=""):
    return machine._replace(attributes=f'"target-cpu"="{cpu}" "target-features"="{features}"')


MACHINES = {
    "x86-64": _x86_64,
    "x86-64-darwin-avx": _on(_x86_64._replace(triple="x86_64-apple-macosx"), "haswell"),
    "x86-64-avx512": _on(_x86_64._replace(extra_types=("<16 x float>",)), "knl"),
    "x32": Machine("x86_64-unknown-linux-gnux32", _X86, rejected=("swifterror",)),
    "win64": Machine("x86_64-pc-windows-msvc", _X86_64, unreported=_FORMALS),
    "i386": _i386._replace(flags=("-mcpu=pentium4",)),
    "i386-x87": _on(_i386, "i686", "+cmov,+cx8,+x87"),
    "win32": _on(_i386._replace(triple="i686-pc-windows-msvc"), "pentium4"),
    "aarch64": _aarch64,
    "aarch64-be": _aarch64._replace(triple="aarch64_be-unknown-linux-gnu"),
    "aarch64-darwin": _aarch64._replace(triple="arm64-apple-macosx"),
    "aarch64-windows": _aarch64._replace(triple="aarch64-pc-windows-msvc", rejected=("half",)),
    "aarch64-no-float": _on(_aarch64, "generic", "-fp-armv8,-neon"),
    "arm": _arm,
    "arm-neon": _on(_arm, "cortex-a9", "+neon"),
    "arm-soft-float": _arm._replace(attributes=_SOFT_FLOAT),
    "arm-hf": _arm_hf,
    "arm-hf-neon": _on(_arm_hf, "cortex-a9", "+neon"),
    "thumb2-ios": _arm._replace(triple="thumbv7-apple-ios"),
    "ppc64": _ppc64,
    "ppc64-vsx": _on(_ppc64, "pwr8", "+altivec,+vsx"),
    "ppc64le": _ppc64le,
    "mips": _mips,
    "mips-fp64": _on(_mips._replace(flags=(*_mips.flags, "-mattr=+fp64")), "mips32r2", "+fp64"),
    "mips-be-soft-float": _mips._replace(triple="mips-unknown-linux-gnu", attributes=_SOFT_FLOAT),
    "wasm32": _wasm,
    "wasm32-simd": _on(_wasm, "generic", "+simd128"),
    "wasm64": _wasm._replace(triple="wasm64-unknown-unknown"),
}
