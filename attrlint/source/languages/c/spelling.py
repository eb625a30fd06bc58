"""Source types as C writes them."""

from attrlint.model.source_types import SourceType


def in_c(of: SourceType, declarator: str = "") -> str:
    """A type, or with a name its declaration."""
    if of.kind == "alias" and not of.name:
        if not of.is_const or of.target.is_const:
            return in_c(of.target, declarator)
        if of.target.kind == "pointer":
            return in_c(of.target, f"const {declarator}".rstrip())
        return f"const {in_c(of.target, declarator)}"
    # It is how a `va_list` parameter decays on x86-64.
    if of.kind == "pointer" and of.target.name == "__va_list_tag":
        return f"va_list {declarator}".rstrip()
    if of.kind == "pointer":
        binds_loosely = of.target.kind in ("function", "array")
        return in_c(of.target, f"(*{declarator})" if binds_loosely else f"*{declarator}")
    if of.kind == "array":
        return in_c(of.target, f"{declarator}[{of.count or ''}]")
    if of.kind == "function":
        params = ", ".join(map(in_c, of.params))
        if params and of.is_variadic:
            params += ", ..."
        return in_c(of.target, f"{declarator}({params if params or of.is_variadic else 'void'})")
    keyword = "enum" if of.is_enum else {"opaque": "struct"}.get(of.kind, of.kind)
    is_tagged = of.is_enum or of.is_record or of.kind == "opaque"
    name = f"{keyword} {of.name or '{...}'}" if is_tagged else of.name or "void"
    return name + declarator if declarator[:1] in ("", "[") else f"{name} {declarator}"
