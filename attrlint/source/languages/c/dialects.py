"""Which dialects some headers may be written in, where the user names none."""

from collections.abc import Sequence

from attrlint.support.regexes import regex

Dialect = tuple[str, ...]

C: Dialect = ("-xc",)
# By the name that every clang knows. Before clang 15, `bool` is no keyword in it.
C23: Dialect = ("-xc", "-std=gnu2x", "-include", "stdbool.h")
CXX: Dialect = ("-xc++", "-std=gnu++20")
# GCC's preprocessor leaves in glibc's headers what only GCC accepts.
GCC_OUTPUT: Dialect = (
    "-xc", "-D__malloc__(...)=__malloc__", "-D_Float32=float", "-D_Float64=double",
    "-D_Float32x=double", "-D_Float64x=long double", "-D_Float128=long double",
)  # fmt: skip

_CXX_SUFFIXES = (".hpp", ".hh", ".hxx", ".h++", ".H", ".ii")
_DIRECTIVE = regex(r"\n#.*")
_CXX_SIGN = regex(r'extern\s*"C|namespace\s+\w+\s*[{:]|template\s*<|enum\s+class\s|using\s+\w+\s*=')
_C23_SIGN = regex(
    r"\[\[|\b(?:bool|nullptr|constexpr|static_assert|alignas|alignof|thread_local|typeof_unqual)\b"
)
_GCC_SIGN = regex(r"__malloc__ \(|_Float128")
# Such as `<cstdint>`, without a suffix.
_CXX_HEADER_MISSING = regex(r"'\w+' file not found")


def named_dialect(headers: Sequence[str], flags: Sequence[str]) -> Dialect | None:
    """The one that the user's flags or a file's suffix settles."""
    standard = next((flag for flag in reversed(flags) if flag.startswith("-std=")), "")
    if "++" in standard:
        return ("-xc++",)
    if standard or any(flag.startswith("-x") for flag in flags):
        return C
    return CXX if any(header.endswith(_CXX_SUFFIXES) for header in headers) else None


def likely_dialects(preprocessed: str, messages: str) -> list[Dialect]:
    """The dialects that preprocessed text suggests, the likeliest first; none for plain C."""
    code = _code(preprocessed)
    is_all_for_cxx = not (code or messages)
    if is_all_for_cxx or _CXX_SIGN.search(code) or _CXX_HEADER_MISSING.search(messages):
        return [CXX]
    found = [C23, CXX] if _C23_SIGN.search(code) else []
    return [*found, GCC_OUTPUT] if _GCC_SIGN.search(code) else found


def has_code(preprocessed: str) -> bool:
    return bool(_code(preprocessed))


def _code(preprocessed: str) -> str:
    return _DIRECTIVE.sub("", f"\n{preprocessed}").strip()
