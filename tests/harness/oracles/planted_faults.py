"""Small runnable programs in which a call and its callee may have been made to disagree.

A callee returns a checksum of its arguments, and `@case_N` returns 0 if that is the right one.
Every planted fault can be seen from the IR; where a callee is hidden, the call is right for it.
"""

from typing import NamedTuple

from support import X86_64

FILES = ("app.ll", "lib.ll", "strong.ll")
BOX = "[32 x i8]"
CONVENTIONS = ["", "", "", "fastcc", "coldcc", "win64cc", "x86_regcallcc"]
ROUTES = ["direct"] * 4 + ["alias", "choice", "hidden choice", "weak", "twice"]
# Each type's spellings. The first says nothing.
SPELLINGS = {
    "i8": ["", "signext", "zeroext"],
    "i16": ["", "signext", "zeroext"],
    "i64": [""],
    "ptr": ["", f"byval({BOX}) align 8", f"byval({BOX}) align 16", "nest"],
}
# Each holds bytes of 0x01, unless it is null, which only a callee that ignores it is given.
POINTERS = ["@aligned", "%local", "%odd", "%loaded", "null"]

_ONES = "\\01" * 64
_APP = f"""@aligned = global [64 x i8] c"{_ONES}", align 16
@garbage = global i32 u0x1234FFFE
@opaque = global ptr getelementptr (i8, ptr @aligned, i64 1)
@never = global i1 false
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
"""
_OPERANDS = f"""%wide = load volatile i32, ptr @garbage
%i8 = trunc i32 %wide to i8
%i16 = trunc i32 %wide to i16
%i64 = zext i32 %wide to i64
%local = alloca {BOX}, align 16
call void @llvm.memset.p0.i64(ptr %local, i8 1, i64 32, i1 false)
%odd = getelementptr i8, ptr @aligned, i64 1
%loaded = load volatile ptr, ptr @opaque
%no = load volatile i1, ptr @never
"""


class Header(NamedTuple):
    convention: str
    # The type and the attributes of each.
    params: tuple[tuple[str, str], ...]

    def spelled(self, name, operands):
        pairs = zip(self.params, operands, strict=True)
        listed = ", ".join(f"{kind} {attrs} {value}" for (kind, attrs), value in pairs)
        return f"{self.convention} i64 {name}({listed})"


def program(rng, cases):
    """The text of each file. With N arguments, it runs case N."""
    parts = {path: [f'target triple = "{X86_64}"\n'] for path in FILES}
    parts["app.ll"].append(_APP)
    for number in range(cases):
        for path, text in _case(rng, number):
            parts[path].append(text)
    listed = ", ".join(f"ptr @case_{number}" for number in range(cases))
    parts["app.ll"].append(
        f"@cases = global [{cases + 1} x ptr] [ptr null, {listed}]\n"
        "define i32 @main(i32 %count) {\n%slot = getelementptr ptr, ptr @cases, i32 %count\n"
        "%case = load ptr, ptr %slot\n%status = call i32 %case()\nret i32 %status\n}\n"
    )
    return {path: "".join(texts) for path, texts in parts.items()}


def _case(rng, number):
    true, name, route = _header(rng), f"@f_{number}", rng.choice(ROUTES)
    wrong = _spoiled(rng, true)
    called = rng.choice([wrong, wrong, wrong, true])
    operands = [_operand(rng, kind, attrs) for kind, attrs in called.params]
    if route in ("hidden choice", "weak"):
        true, wrong = called, wrong if called is true else true
    pairs = zip(operands, true.params, strict=True)
    expected = sum(n * _value(each, *param) for n, (each, param) in enumerate(pairs, 1))

    def define(header, name, linkage=""):
        return _definition(header, name, linkage, operands)

    home = "app.ll" if route == "alias" else rng.choice(["app.ll", "lib.ll"])
    declared = rng.choice([true, wrong, called]).spelled(name, [""] * len(operands))
    choice, pointer = "", name
    if route == "weak":
        yield home, define(wrong, name, "weak")
        yield "strong.ll", define(true, name)
    else:
        yield home, define(wrong if route == "hidden choice" else true, name)
    if home != "app.ll":
        yield "app.ll", f"declare {declared}\n"
    if route == "alias":
        pointer = f"{name}_alias"
        yield "app.ll", f"{pointer} = alias i8, ptr {name}\n"
    elif route == "choice":
        yield "app.ll", define(rng.choice([true, called]), f"{name}_other")
        choice, pointer = f"%f = select i1 %no, ptr {name}_other, ptr {name}\n", "%f"
    elif route == "hidden choice":
        yield "app.ll", define(true, f"{name}_other") + f"{name}_slot = global ptr {name}_other\n"
        choice = f"%g = load volatile ptr, ptr {name}_slot\n"
        choice += f"%f = select i1 %no, ptr {name}, ptr %g\n"
        pointer = "%f"
    call = f"call {called.spelled(pointer, operands)}"
    waived = f"%first = {call} ; attrlint: ignore[all]\n" if route == "twice" else ""
    yield (
        "app.ll",
        f"define i32 @case_{number}() {{\n{_OPERANDS}{choice}{waived}%sum = {call}\n"
        f"%bad = icmp ne i64 %sum, {expected}\n"
        "%status = zext i1 %bad to i32\nret i32 %status\n}\n",
    )


def _header(rng):
    convention = rng.choice(CONVENTIONS)
    # These two conventions have their own ways with `byval` and `nest`.
    kinds = [*SPELLINGS, "ptr"] if convention in ("", "fastcc", "coldcc") else ["i8", "i16", "i64"]
    params = []
    for kind in rng.choices(kinds, k=rng.randint(1, 4)):
        spellings = [each for each in SPELLINGS[kind] if (kind, each) != ("ptr", "nest")]
        params.append((kind, rng.choice(spellings if params else SPELLINGS[kind])))
    return Header(convention, tuple(params))


def _spoiled(rng, header):
    """Mostly by leaving something out, which is what a fix puts back."""
    params, index = list(header.params), rng.randrange(len(header.params))
    kind, attrs = params[index]
    how = rng.choice(["omit", "omit", "omit all", "respell", "convention"])
    if how == "omit":
        params[index] = kind, rng.choice(["", attrs.partition(" align")[0]])
    elif how == "respell":
        params[index] = kind, rng.choice([each for each in SPELLINGS[kind] if each != "nest"])
    elif how == "omit all":
        return Header("", tuple((kind, "") for kind, _ in params))
    else:
        return header._replace(convention="" if header.convention else "fastcc")
    return header._replace(params=tuple(params))


def _operand(rng, kind, attrs):
    """A call keeps the promises that it makes itself."""
    if kind != "ptr":
        return f"%{kind}"
    return rng.choice(POINTERS[:2] if "byval" in attrs else POINTERS)


def _value(operand, kind, attrs):
    if kind == "ptr":
        return 0 if operand == "null" else 0x01010101
    if kind == "i64":
        return 0x1234FFFE
    return -2 if attrs == "signext" else (1 << int(kind[1:])) - 2


def _definition(header, name, linkage, operands):
    lines = ["%sum0 = add i64 0, 0"]
    for n, ((kind, attrs), operand) in enumerate(zip(header.params, operands, strict=True), 1):
        if kind == "ptr":
            read = "add i32 0, 0" if operand == "null" else f"load i32, ptr %p{n}, align 1"
            lines += [f"%r{n} = {read}", f"%v{n} = zext i32 %r{n} to i64"]
        elif kind == "i64":
            lines.append(f"%v{n} = add i64 %p{n}, 0")
        else:
            cast = "sext" if attrs == "signext" else "zext"
            lines += [f"%r{n} = {cast} {kind} %p{n} to i32", f"%v{n} = sext i32 %r{n} to i64"]
        lines += [f"%w{n} = mul i64 %v{n}, {n}", f"%sum{n} = add i64 %sum{n - 1}, %w{n}"]
    names = [f"%p{n}" for n in range(1, len(operands) + 1)]
    body = "\n".join([*lines, f"ret i64 %sum{len(operands)}"])
    return f"define {linkage} {header.spelled(name, names)} {{\n{body}\n}}\n"
