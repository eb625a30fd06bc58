"""Which of a build's flags clang is given: those known to be safe that bear on types or macros.

A database may come from a pull request, so whatever is not listed here is dropped. No value may
start with `@`, which clang takes for a file of further flags.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from attrlint.support.regexes import regex

_VALUE = r"\w[-+.,\w]*"
# Without one of these, clang would check another program than the one that is built.
_ABI = regex(
    r"-m(?:16|31|32|64|x32)|-m(?:soft|hard)-float|-m(?:big|little)(?:-endian)?|-E[BL]"
    r"|-m(?:no-)?(?:ms-bitfields|align-double)|-mrtd|-mlong-double-(?:64|80|128)"
    rf"|-m(?:abi|float-abi|regparm)={_VALUE}|-fpack-struct(?:=[0-9]+)?"
    r"|-f(?:no-)?(?:short-enums|short-wchar|signed-char|unsigned-char)|-f(?:pcc|reg)-struct-return",
    re.ASCII,
)
# These select features and define macros. A clang that lacks one does without.
_OPTIONAL = regex(
    r"-ansi|-pthread|-trigraphs|-undef|-nostdinc(?:\+\+)?|-nostdlibinc|-stdlib=lib(?:std)?c\+\+"
    r"|-std=\w[+:\w]*|-fvisibility=(?:default|hidden|protected|internal)"
    r"|-f(?:no-)?(?:pic|PIC|pie|PIE|common|builtin(?:-\w+)?|freestanding|hosted|gnu89-inline|asm"
    r"|gnu-keywords|ms-extensions|ms-compatibility|declspec|blocks|exceptions|rtti|char8_t"
    r"|coroutines|sized-deallocation|aligned-new|operator-names|access-control|threadsafe-statics"
    r"|dollars-in-identifiers|strict-aliasing|strict-overflow|wrapv|delete-null-pointer-checks"
    r"|fast-math|finite-math-only|math-errno|visibility-inlines-hidden|stack-protector(?:-\w+)?)"
    r"|-f(?:template-depth|constexpr-depth|constexpr-steps|bracket-depth)=[0-9]+"
    r"|-fcf-protection(?:=\w+)?"
    rf"|-m(?:arch|cpu|fpu|mcu|cmodel|(?:macosx?|ios|iphoneos)-version-min)={_VALUE}"
    r"|-m(?:thumb|arm|unicode|general-regs-only)"
    r"|-m(?:no-)?(?:mmx|s?sse[0-9a.]*|avx[-0-9a-z.]*|amx-\w+|fma4?|f16c|bmi2?|lzcnt|popcnt|v?aes"
    r"|pclmul|vpclmulqdq|gfni|sha|sha512|sm[34]|adx|rdrnd|rdseed|movbe|cx16|crc32|crc|xop|tbm|rtm"
    r"|xsave\w*|fxsr|fsgsbase|prfchw|clflushopt|clwb|waitpkg|shstk|80387|x87|altivec|vsx|htm"
    r"|crypto|power[0-9]+-vector|vx|zvector|msa|lsx|lasx|simd128|atomics|bulk-memory)",
    re.ASCII,
)
_FOLDERS = ("-I", "-iquote", "-isystem", "-idirafter", "-isysroot", "-F", "-iframework")
_WITH_VALUE = regex(
    r"(-[DUIFxo]|-i(?:quote|system|dirafter|sysroot|framework|macros|nclude-pch|nclude)"
    r"|--sysroot|--target|-target|-arch)(.*)",
    re.DOTALL,
)
_LONG_NAMES = {
    "--define-macro": "-D", "--undefine-macro": "-U", "--include-directory": "-I",
    "--include": "-include", "--imacros": "-imacros", "--language": "-x", "--output": "-o",
    "--sysroot": "--sysroot", "--target": "--target", "--std": "-std=",
}  # fmt: skip
# Their next word is not a flag of the compiler, though it may look like one.
_FOR_OTHER_TOOLS = regex(r"-X(?:linker|assembler|analyzer|arch_\w+)|-mllvm|-M[FTQJ]|--param")
_RESPELLED = {
    "-O": ["-O1"], "-Og": ["-O1"], "-Ofast": ["-O3", "-ffast-math"],
    "-fplan9-extensions": ["-fms-extensions"],
    "-mabi=sysv": [],
}  # fmt: skip
# Nothing of these but their macros bears on types.
_ONLY_MACROS = {
    "-fopenmp": "-D_OPENMP=201511",
    "-fsanitize=address": "-D__SANITIZE_ADDRESS__",
    "-fsanitize=thread": "-D__SANITIZE_THREAD__",
}
# Every clang knows a standard by the name that it had as a draft.
_DRAFTS = {"23": "2x", "++23": "++2b", "++26": "++2c"}
_STANDARD = regex(r"(-std=(?:c|gnu))(.*)")
_LEVEL = regex(r"-O(?:[0-9]+|s|z)")
# clang describes a declaration in debug info only if it is to optimise.
_UNOPTIMISED = ("-O1", "-U__OPTIMIZE__", "-D__NO_INLINE__")
_MACRO = regex(r"[A-Za-z_$][^\n\r]*")
_WORD = regex(_VALUE, re.ASCII)
_MSVC_WITH_VALUE = {
    "D": "-D", "U": "-U", "I": "-I", "FI": "-include", "external:I": "-isystem",
    "imsvc": "-isystem", "std:": "-std=", "Zp": "-fpack-struct=",
}  # fmt: skip
_MSVC = {"J": "-funsigned-char", "TP": "-xc++", "TC": "-xc", "EHsc": "-fexceptions", "O2": "-O2"}


class Option(NamedTuple):
    name: str
    value: str = ""


def options_in(words: Sequence[str]) -> Iterator[Option]:
    """Each flag with its value, however that is attached."""
    rest = _unwrapped(words)
    for word in rest:
        long_name, equals, attached = word.partition("=")
        if long_name in _LONG_NAMES:
            name, value = _LONG_NAMES[long_name], attached if equals else next(rest, "")
            yield Option(name + value) if name.endswith("=") else Option(name, value)
        elif match := _WITH_VALUE.fullmatch(word):
            yield Option(match[1], match[2] or next(rest, ""))
        elif _FOR_OTHER_TOOLS.fullmatch(word):
            next(rest, "")
        elif word.startswith("-fsanitize="):
            yield from (Option(f"-fsanitize={name}") for name in attached.split(","))
        else:
            yield Option(word)


def _unwrapped(words: Sequence[str]) -> Iterator[str]:
    """What is passed on to a stage of the compiler is judged like any other flag."""
    for word in words:
        if word.startswith("-Wp,"):
            yield from word.split(",")[1:]
        elif word not in ("-Xclang", "-Xpreprocessor"):
            yield word


def from_msvc(words: Sequence[str], source: str) -> Iterator[str]:
    """The flags of `cl` that have an equal in GCC."""
    for word in words:
        name = word[1:] if word.startswith(("/", "-")) and word != source else ""
        prefix = next(filter(name.startswith, _MSVC_WITH_VALUE), None)
        if name in _MSVC:
            yield _MSVC[name]
        elif prefix:
            yield _MSVC_WITH_VALUE[prefix] + name.removeprefix(prefix)
        elif not name or word.startswith(("--target=", "-m")):
            yield word


def target_in(options: Sequence[Option]) -> str:
    named = [value for name, value in options if name in ("--target", "-target")]
    return next(filter(_WORD.fullmatch, reversed(named)), "")


def safe_flags(
    options: Sequence[Option], folder: str, language: str, headers: Mapping[str, str]
) -> list[str]:
    """The flags of a command that are safe to give clang.

    `headers` has the source of each precompiled header, by the name that includes it.
    """
    flags, level = [], "-O0"
    for name, value in options:
        # A universal build is checked for its first architecture.
        if name == "-arch" and name in flags:
            continue
        if value:
            flags += _with_value(name, value, folder, headers)
            continue
        for flag in _RESPELLED.get(name, [name]):
            if _LEVEL.fullmatch(flag):
                level = flag
            elif flag in _ONLY_MACROS:
                flags.append(_ONLY_MACROS[flag])
            elif standard := _STANDARD.fullmatch(flag):
                # GCC ignores the other language's.
                if ("++" in flag) == (language == "c++") and _OPTIONAL.fullmatch(flag):
                    flags.append(standard[1] + _DRAFTS.get(standard[2], standard[2]))
            elif _ABI.fullmatch(flag) or _OPTIONAL.fullmatch(flag):
                flags.append(flag)
    return [*(_UNOPTIMISED if level == "-O0" else [level]), *flags]


def _with_value(name: str, value: str, folder: str, headers: Mapping[str, str]) -> list[str]:
    if name in ("-D", "-U"):
        return [name + value] if _MACRO.fullmatch(value) else []
    if name in _FOLDERS:
        # `=` stands for the system root, and a lone `-` is an old mode of GCC.
        if value == "-":
            return []
        return [name + (value if value.startswith("=") else absolute(folder, value))]
    if name == "--sysroot":
        return [f"--sysroot={absolute(folder, value)}"]
    if name == "-arch":
        return ["-arch", value] if _WORD.fullmatch(value) else []
    if name in ("-include", "-imacros", "-include-pch"):
        # Given to the driver, `-include` would load a precompiled header that lies beside the file.
        flag = name.removesuffix("-pch")
        return ["-Xclang", flag, "-Xclang", _included(name, value, folder, headers)]
    return []


def _included(name: str, value: str, folder: str, headers: Mapping[str, str]) -> str:
    if name == "-include-pch":
        value = without_pch_suffix(value)
    path = absolute(folder, value)
    if os.path.exists(path):  # noqa: PTH110 (never raises)
        return path
    # Any other name is looked for on the include path.
    return headers.get(path) or (path if value.startswith(("@", "-")) else value)


def without_pch_suffix(path: str) -> str:
    return re.sub(r"\.[gp]ch$", "", path)


def is_optional(flag: str) -> bool:
    return _OPTIONAL.fullmatch(flag) is not None


def include_folders(flags: Sequence[str]) -> list[Path]:
    """The folders of the project's own headers."""
    matches = (re.fullmatch(r"-(?:I|iquote)([^=].*)", flag, re.DOTALL) for flag in flags)
    return [Path(match[1]) for match in matches if match]


def absolute(folder: str, path: str) -> str:
    """An absolute path without `..`. Links stay as they are, unless one comes before a `..`."""
    whole = os.path.join(folder, path)  # noqa: PTH118 (several times as fast)
    normal = os.path.normpath(whole)
    if os.pardir not in whole or (real := os.path.realpath(whole)) == os.path.realpath(normal):
        return normal
    return real
