"""Random GPU functions. NVPTX ones have typed pointers, which every tested LLVM reads."""

import re
from typing import NamedTuple

NVPTX_DECLARATIONS = """
declare void @use(i32*)
declare void @read(i32* nocapture readonly)
declare void @by_value(i32* byval(i32) align 4)
declare void @llvm.assume(i1)
declare void @llvm.memcpy.p0i32.p0i32.i64(i32*, i32*, i64, i1)
declare void @llvm.memmove.p0i32.p0i32.i64(i32*, i32*, i64, i1)
declare void @llvm.memset.p0i32.i64(i32*, i8, i64, i1)
"""

# `$p` is the pointer that is used, `$n` the one that is made, `$t` a fresh name, `$s` a size.
_STEPS = [
    "$n = getelementptr i32, i32* $p, i64 1",
    "$n = getelementptr inbounds i32, i32* $p, i64 %i",
    "$t = bitcast i32* $p to i8*\n$n = bitcast i8* $t to i32*",
    "$n = getelementptr i32, i32* $p, i64 0",
    "$n = select i1 %c, i32* $p, i32* %out",
    "br i1 %c, label $t.a, label $t.b\n$l.a:\nbr label $t.c\n$l.b:\nbr label $t.c\n"
    "$l.c:\n$n = phi i32* [ %out, $t.a ], [ $p, $t.b ]",
]
_READS = [
    "$t = load i32, i32* $p\nstore i32 $t, i32* %out",
    "$t = load volatile i32, i32* $p",
    "$t = load atomic i32, i32* $p monotonic, align 4",
    "$t = addrspacecast i32* $p to i32 addrspace(101)*\n$n = load i32, i32 addrspace(101)* $t",
    "call void @llvm.memcpy.p0i32.p0i32.i64(i32* %out, i32* $p, i64 $s, i1 false)",
    "call void @llvm.memmove.p0i32.p0i32.i64(i32* %out, i32* $p, i64 $s, i1 false)",
    "",
]
_OTHERS = [
    "store i32 1, i32* $p",
    "call void @llvm.memset.p0i32.i64(i32* $p, i8 0, i64 $s, i1 false)",
    "call void @llvm.memcpy.p0i32.p0i32.i64(i32* $p, i32* %out, i64 $s, i1 false)",
    "call void @use(i32* $p)",
    "call void @read(i32* nocapture readonly $p)",
    "call void @by_value(i32* byval(i32) align 4 $p)",
    'call void asm sideeffect "", "l"(i32* $p)',
    'call void @llvm.assume(i1 true) [ "align"(i32* $p, i64 4) ]',
    "store i32* $p, i32** %slot",
    "$t = ptrtoint i32* $p to i64",
    "$t = addrspacecast i32* $p to i32 addrspace(1)*",
    "$t = icmp eq i32* $p, %out",
    "$t = freeze i32* $p",
    "$t = insertvalue { i32* } undef, i32* $p, 0",
    "$t = atomicrmw add i32* $p, i32 1 monotonic",
    "$t = cmpxchg i32* $p, i32 1, i32 2 monotonic monotonic",
]
_OBJECTS = ["[4 x i32]", "[64 x i32]", "{ i64, [30 x float] }", "{ i32, i32, double }"]
_PROMISES = ["", "", "", "readonly", "nocapture", "readonly nocapture"]
_NEW_PROMISES = [
    "readonly captures(none)", "readonly captures(address)", "readonly captures(read_provenance)",
    '"nvvm.grid_constant"',
]  # fmt: skip


class NvptxFunction(NamedTuple):
    name: str
    text: str
    # The operands of its node in `!nvvm.annotations`.
    annotation: str


def nvptx_function(random, name, llvm, is_kernel):
    """One to three `byval` parameters, each with a few chains of uses."""
    params, types, lines, constants = [], [], [], []
    for position in range(1, random.randint(1, 3) + 1):
        of = random.choice(_OBJECTS)
        promise = random.choice(_PROMISES + (_NEW_PROMISES if llvm >= 22 else _NEW_PROMISES[-1:]))
        params.append(f"{of}* byval({of}) align 8 {promise} %p{position}_")
        types.append(f"{of}*")
        if llvm >= 19 and random.random() < 0.2:
            constants.append(f"i32 {position}")
        start = f"%p{position}_"
        if llvm < 15 or random.random() < 0.5:
            lines.append(f"%s{position} = bitcast {of}* {start} to i32*")
            start = f"%s{position}"
        for _ in range(random.randint(0, 3)):
            _add_chain(random, lines, start)
    by_convention = is_kernel and random.random() < 0.5
    text = (
        f"define {'ptx_kernel ' * by_convention}void @{name}({', '.join(params)}, "
        "i32* %out, i32** %slot, i64 %i, i1 %c) {\n" + "\n".join(lines) + "\nret void\n}\n"
    )
    keys = ['!"kernel", i32 1'] * (is_kernel and not by_convention)
    keys += [f'!"grid_constant", !{{{", ".join(constants)}}}'] * bool(constants)
    pointer = f"void ({', '.join(types)}, i32*, i32**, i64, i1)* @{name}"
    return NvptxFunction(name, text, ", ".join([pointer, *keys]) if keys else "")


def nvptx_module(functions, llvm):
    nodes = [each.annotation for each in functions if each.annotation]
    text = NVPTX_DECLARATIONS + "".join(each.text for each in functions)
    text += f"!nvvm.annotations = !{{{', '.join(f'!{n}' for n in range(len(nodes)))}}}\n"
    text += "".join(f"!{n} = !{{{node}}}\n" for n, node in enumerate(nodes))
    return text if llvm < 15 else _opaque(text)


def _add_chain(random, lines, pointer):
    steps = random.choices(_STEPS, [4, 3, 2, 1, 1, 1], k=random.randint(0, 3))
    for template in [*steps, random.choice(_READS if random.random() < 0.65 else _OTHERS)]:
        n = len(lines)
        for key, value in {"$p": pointer, "$n": f"%n{n}", "$t": f"%t{n}", "$l": f"t{n}"}.items():
            template = template.replace(key, value)
        lines.append(template.replace("$s", random.choice(["4", "64", "65", "%i"])))
        pointer = f"%n{n}"


def _opaque(text):
    text = re.sub(r"void \([^@\n]*\)\* @", "ptr @", text).replace("p0i32", "p0")
    text = re.sub(r"i32 (addrspace\(\d+\))\*", r"ptr \1", text)
    return re.sub(rf"(?:i32|i8|{'|'.join(map(re.escape, _OBJECTS))})\*+", "ptr", text)


AMDGPU_PRELUDE = """
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-v96:128-v512:512-n32:64-A5-G1"
target triple = "amdgcn-amd-amdhsa"
@shared = addrspace(3) global i32 undef
declare void @anything()
declare void @pure() memory(none)
declare void @reads() memory(read)
declare void @hidden() memory(inaccessiblemem: readwrite)
declare void @fills(ptr addrspace(5)) memory(argmem: write)
declare float @llvm.sqrt.f32(float)
"""
_STORED = ["i8", "i32", "i32", "float", "i64", "<3 x i32>", "[3 x i32]", "<16 x i32>", "[17 x i32]"]
_RESULTS = ["void", "void", "void", "i1", "i32", "<3 x i32>", "[15 x i32]", "<16 x i32>"]
_BYSTANDERS = [
    "call void @anything()",
    "call void @pure()",
    "call void @reads()",
    "call void @hidden()",
    "call void @fills(ptr addrspace(5) %local)",
    "call void @fills(ptr addrspace(5) %other)",
    "$t = call float @llvm.sqrt.f32(float 2.0)",
    "store i32 0, ptr addrspace(5) %local",
    "store i32 0, ptr addrspace(5) %other",
    "store i32 0, ptr addrspace(1) %global",
    "store i32 0, ptr addrspace(3) @shared",
    "store volatile i32 0, ptr addrspace(5) %local",
    "$t = load i32, ptr addrspace(5) %other",
    "$t = load volatile i32, ptr addrspace(1) %global",
    "$t = load atomic i32, ptr addrspace(1) %global monotonic, align 4",
    "$t = load atomic i32, ptr addrspace(1) %global acquire, align 4",
    "$t = atomicrmw add ptr addrspace(1) %global, i32 1 monotonic",
    "$t = atomicrmw add ptr addrspace(1) %global, i32 1 seq_cst",
    "fence acquire",
    "fence release",
]
_SPOILERS = [
    "$t = load i8, $p",
    "$t = getelementptr i8, $p, i32 0",
    "store volatile i32 0, $p",
    "store i16 0, $p",
    "store $p, ptr addrspace(1) %global",
]


def amdgpu_function(random, name):
    """One to three pointers that are mostly stored to, near one or two returns."""
    result = random.choice(_RESULTS)
    outputs, params = [], []
    for n in range(random.randint(1, 3)):
        pointer = f"ptr addrspace({random.choice([5] * 9 + [0, 1])})"
        attribute = random.choice(["", "", "", "noalias", "noalias", "byval(i32)"])
        params.append(f"{pointer} {attribute} %o{n}")
        outputs.append((random.choice(_STORED), f"{pointer} %o{n}"))
    params += ["ptr addrspace(5) %other", "ptr addrspace(1) %global", "i1 %c"]
    params += ["..."] * (random.random() < 0.03)
    lines = ["%local = alloca i32, addrspace(5)", "$t = load i32, ptr addrspace(5) %other"]
    for of, pointer in outputs:
        lines += [f"store {of} zeroinitializer, {pointer}"] * random.choice(
            [0] * 9 + [1, 9, 10, 11]
        )
        if random.random() < 0.1:
            lines.append(random.choice(_SPOILERS).replace("$p", pointer))
    exits = random.choice([["a"], ["a"], ["a", "b"]])
    lines.append(f"br i1 %c, label %a, label %{exits[-1]}")
    for label in exits:
        block = [f"store {of} zeroinitializer, {to}" for of, to in outputs if random.random() < 0.9]
        block += random.choices(_BYSTANDERS, k=random.choice([0, 0, 1, 2]))
        random.shuffle(block)
        block += ["$t = add i32 1, 2"] * random.choice([0] * 12 + [95, 96, 97, 98])
        lines += [f"{label}:", *block, f"ret {result}" + " zeroinitializer" * (result != "void")]
    body = "\n".join("  " + line.replace("$t", f"%t{n}") for n, line in enumerate(lines))
    attributes = "noinline optnone" * (random.random() < 0.03)
    return f"define {result} @{name}({', '.join(params)}) {attributes} {{\n{body}\n}}\n"
