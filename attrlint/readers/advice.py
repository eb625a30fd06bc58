"""What to tell someone whose input holds no IR that can be read."""

from attrlint.support.errors import InputError
from attrlint.support.regexes import regex

HOW_TO_GET_IR = (
    "to get IR, compile with clang's `-flto=thin` or `-S -emit-llvm`, "
    "or build with `RUSTFLAGS=--emit=llvm-ir`; for C or C++, give the compile_commands.json "
    "that Meson, `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make` writes"
)
NVCC = (
    "only NVIDIA's tools can read nvcc's LTO-IR and fat binaries; to get IR, compile with "
    "`clang++ --cuda-device-only --cuda-gpu-arch=sm_80 -S -emit-llvm`"
)
_OTHER_LLVM = (
    "for a compiler with another LLVM, get text IR with its own `llvm-dis`, "
    "`-S -emit-llvm` or `--emit=llvm-ir`, or upgrade llvmlite"
)
# How LLVM's bitcode reader ends an error.
_VERSIONS = regex(r"(.*) \(Producer: 'LLVM ?([0-9]{1,3})\.[^']*' Reader: 'LLVM ([0-9]{1,3})\.")


def no_ir_in_folder(folder: str) -> InputError:
    return InputError(f"no LLVM IR in this folder; {HOW_TO_GET_IR}", path=folder)


def refused_bitcode(reason: str) -> InputError:
    """Say why llvmlite gave no text for a module, from LLVM's own words, and what to do."""
    if not (versions := _VERSIONS.match(reason)):
        return InputError(
            f"the bitcode is damaged, cut off or not for llvmlite's LLVM ({reason[:300]}); "
            f"{_OTHER_LLVM}"
        )
    detail, writer, reader = versions[1][:300], int(versions[2]), int(versions[3])
    way_out = f"text IR from `llvm-dis-{writer}`, `-S -emit-llvm` or `--emit=llvm-ir`"
    if "unsupported constant expression" in detail:
        cause = f"holds a constant expression that llvmlite's LLVM {reader} has dropped"
        remedy = f"check {way_out} instead"
    elif writer > reader:
        cause = f"is too new for llvmlite's LLVM {reader}"
        remedy = f"upgrade llvmlite, or check {way_out} instead"
    else:
        cause = f"is damaged, or uses what llvmlite's LLVM {reader} does not read"
        remedy = f"build it again, or check {way_out} instead"
    return InputError(f"this bitcode of LLVM {writer} {cause} ({detail}); {remedy}")


def no_llvmlite(reason: str) -> InputError:
    return InputError(
        f"reading bitcode needs llvmlite, which cannot be loaded here ({reason[:200]}); get text "
        "IR with `llvm-dis`, `-S -emit-llvm` or `--emit=llvm-ir`, or run `pip install llvmlite`"
    )
