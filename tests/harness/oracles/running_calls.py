"""Random C prototypes, and a program under qemu that says which calls of them arrive whole.

The C side defines `f_N` for prototype N. The IR under test defines `void @call_N()`, which loads
parameter I (from 0) from the global `sent_N_I`, calls `f_N` and stores the result in `got`. Each of
those globals has spare bytes after it. Every call runs in a process of its own.
"""

import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

from support import run_tool, tool

SPARE_BYTES = 32


class Machine(NamedTuple):
    name: str
    triple: str
    qemu: str
    # The instruction for a system call, the register of its number, and those of four arguments.
    # The result comes back in the last register that is listed.
    trap: str
    registers: str
    # The numbers of exit, write, clone and wait4.
    numbers: tuple
    # What calls `run` with an aligned stack.
    start: str
    llc_flags: tuple = ()
    clang_flags: tuple = ()
    # The triple that makes the same calls in an ELF file.
    elf_triple: str = ""


_X86 = "syscall", "rax rdi rsi rdx r10 rax", (60, 1, 56, 61), "sub $64, %rsp; call run"
_GENERIC = (93, 64, 220, 260)
_CLASSIC = (1, 4, 120, 114)
_ARM = "svc 0", "r7 r0 r1 r2 r3 r0", _CLASSIC, "bl run"
_PPC_START = "stdu 1, -128(1); lis 2, .TOC.@ha; addi 2, 2, .TOC.@l; bl run; nop"
_PPC = "sc", "r0 r3 r4 r5 r6 r3", _CLASSIC, _PPC_START
_RISCV = "ecall", "a7 a0 a1 a2 a3 a0", _GENERIC, "call run"
MACHINES = (
    Machine("x86-64", "x86_64-unknown-linux-gnu", "x86_64", *_X86),
    Machine("win64", "x86_64-pc-windows-msvc", "x86_64", *_X86, (), (), "x86_64-pc-windows-elf"),
    Machine(
        "aarch64", "aarch64-unknown-linux-gnu", "aarch64",
        "svc 0", "x8 x0 x1 x2 x3 x0", _GENERIC, "bl run",
    ),
    Machine(
        "riscv64", "riscv64-unknown-linux-gnu", "riscv64", *_RISCV,
        ("-mattr=+d,+c,+m", "-target-abi=lp64d"), ("-march=rv64gc",),
    ),
    Machine("arm", "armv7-unknown-linux-gnueabihf", "arm", *_ARM, ("-mattr=+neon",)),
    Machine(
        "i386", "i686-unknown-linux-gnu", "i386",
        "int $0x80", "eax ebx ecx edx esi eax", _CLASSIC, "call run",
        ("-mcpu=pentium4",), ("-march=pentium4",),
    ),
    Machine("ppc64le", "powerpc64le-unknown-linux-gnu", "ppc64le", *_PPC),
    Machine(
        "s390x", "s390x-unknown-linux-gnu", "s390x",
        "svc 0", "r1 r2 r3 r4 r5 r2", _CLASSIC, "aghi %r15, -160; brasl %r14, run",
    ),
)  # fmt: skip
# Variants of those, for longer runs.
MORE_MACHINES = (
    Machine("ppc64", "powerpc64-unknown-linux-musl", "ppc64", *_PPC),
    Machine("arm-soft", "armv7-unknown-linux-gnueabi", "arm", *_ARM, (), ("-mfloat-abi=softfp",)),
)


class Scalar(NamedTuple):
    c: str
    ir: str
    # "signext" or "zeroext" for an integer.
    sign: str = ""


class Array(NamedTuple):
    element: Scalar
    count: int


class Record(NamedTuple):
    """Its members are `m0`, `m1` and so on. A union's first member is its largest."""

    name: str
    members: tuple
    is_union: bool = False

    @property
    def c(self):
        return self.name


class Prototype(NamedTuple):
    number: int
    result: Scalar | Record | None
    params: tuple


CHAR, BYTE = Scalar("signed char", "i8", "signext"), Scalar("unsigned char", "i8", "zeroext")
SHORT, INT = Scalar("short", "i16", "signext"), Scalar("int", "i32", "signext")
LONG, POINTER = Scalar("long long", "i64", "signext"), Scalar("void *", "ptr")
FLOAT, DOUBLE = Scalar("float", "float"), Scalar("double", "double")
SCALARS = (CHAR, BYTE, SHORT, INT, INT, LONG, POINTER, FLOAT, FLOAT, DOUBLE, DOUBLE)
_UNIONS = ((INT, FLOAT), (FLOAT, SHORT), (DOUBLE, INT), (LONG, DOUBLE), (DOUBLE, FLOAT))


def random_prototypes(rng, count):
    """Each has a struct or a union, and one in four has enough parameters to use the stack."""
    return [_prototype(rng, number) for number in range(count)]


def _prototype(rng, number):
    names = (f"S{number}_{n}" for n in range(1000))

    def record(depth=0):
        shape = rng.random()
        if shape < 0.08:
            return Record(next(names), rng.choice(_UNIONS), is_union=True)
        if shape < 0.35:
            return Record(next(names), (rng.choice(SCALARS),) * rng.randint(1, 4))
        members = [member(depth) for _ in range(rng.choice((1, 2, 2, 2, 3, 3, 4)))]
        return Record(next(names), tuple(members))

    def member(depth):
        shape = rng.random()
        if shape < 0.08 and not depth:
            return record(1)
        return (
            Array(rng.choice(SCALARS), rng.randint(1, 3)) if shape < 0.16 else rng.choice(SCALARS)
        )

    count = rng.randint(6, 14) if rng.random() < 0.25 else rng.randint(0, 3)
    params = [record() if rng.random() < 0.2 else rng.choice(SCALARS) for _ in range(count)]
    if rng.random() < 0.25:
        return Prototype(number, record(), tuple(params))
    params.insert(rng.randint(0, count), record())
    return Prototype(number, rng.choice((None, None, *SCALARS)), tuple(params))


def leaves(of, path=""):
    """Each scalar that holds a value, with its path, such as `.m1[2]`."""
    if isinstance(of, Scalar):
        yield path, of
    elif isinstance(of, Array):
        yield from ((f"{path}[{n}]", of.element) for n in range(of.count))
    else:
        for n, member in enumerate(of.members[:1] if of.is_union else of.members):
            yield from leaves(member, f"{path}.m{n}")


def header(prototypes):
    lines = []
    for prototype in prototypes:
        lines += (text for of in (prototype.result, *prototype.params) for text in _typedefs(of))
        lines.append(f"{_head(prototype)};")
    return "\n".join(lines) + "\n"


def _typedefs(of):
    if isinstance(of, Record):
        yield from (text for member in of.members for text in _typedefs(member))
        members = " ".join(
            f"{m.element.c} m{n}[{m.count}];" if isinstance(m, Array) else f"{m.c} m{n};"
            for n, m in enumerate(of.members)
        )
        yield f"typedef {'union' if of.is_union else 'struct'} {{ {members} }} {of.name};"


def _head(prototype):
    number, result, params = prototype
    listed = ", ".join(f"{of.c} p{n}" for n, of in enumerate(params)) or "void"
    return f"{result.c if result else 'void'} f_{number}({listed})"


def callees(prototypes):
    """C that defines each function, and `right_N`, which makes the call and judges it."""
    lines = [header(prototypes), "volatile int arrived;", "_Alignas(16) char got[512];"]
    serial = iter(range(1, 1 << 30))

    def define(name, of):
        """Its tests of a value against the global, which holds no two scalars alike."""
        values = [(path, _literal(leaf, next(serial))) for path, leaf in leaves(of)]
        fields = ", ".join(f".value{path} = {value}" for path, value in values)
        spare = ", ".join(["0x5a"] * SPARE_BYTES)
        lines.append(
            f"_Alignas(16) const struct {{ {of.c} value; char spare[{SPARE_BYTES}]; }} "
            f"{name} = {{ {fields}, .spare = {{ {spare} }} }};"
        )
        return values

    for prototype in prototypes:
        number, result, params = prototype
        tests = [
            f"(p{n}{path} == {value})"
            for n, of in enumerate(params)
            for path, value in define(f"sent_{number}_{n}", of)
        ]
        returned = define(f"result_{number}", result) if result else []
        back = f"return result_{number}.value;" if result else ""
        checks = "".join(f" & ((*({result.c} *)got){path} == {value})" for path, value in returned)
        lines += (
            f"{_head(prototype)} {{ arrived = {' & '.join(tests) or 1}; {back} }}",
            f"void call_{number}(void);",
            f"static int right_{number}(void) {{ call_{number}(); return arrived{checks}; }}",
        )
    listed = ", ".join(f"right_{prototype.number}" for prototype in prototypes)
    return "\n".join([*lines, f"static int (*const calls[])(void) = {{ {listed} }};"])


def _literal(of, serial):
    """No byte is zero, and a signed integer is negative."""
    bits = (serial * 0x9E3779B97F4A7C15 >> 3 | 0x8181818181818181) & (1 << 64) - 1
    if of.ir in ("float", "double"):
        return f"({of.c})0x1.{bits:016x}p{serial % 20}"
    return f"({of.c})(__UINTPTR_TYPE__){bits}ull" if of.ir == "ptr" else f"({of.c}){bits}ull"


_DRIVER = """
typedef __INTPTR_TYPE__ word;
__asm__(".text\\n.globl _start\\n_start: {start}");
int _fltused;

static __attribute__((noinline)) word trap(word number, word a, word b, word c) {{
  register word n __asm__("{0}") = number, x __asm__("{1}") = a, y __asm__("{2}") = b;
  register word z __asm__("{3}") = c, w __asm__("{4}") = 0;
  __asm__ volatile("{trap}" : "+r"(n), "+r"(x), "+r"(y), "+r"(z), "+r"(w) : : "memory"{clobbers});
  return {result};
}}

void *memcpy(void *to, const void *from, __SIZE_TYPE__ size) {{
  while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
  return to;
}}
void __aeabi_memcpy(void *a, void *b, word n) {{ memcpy(a, b, n); }}
void __aeabi_memcpy4(void *a, void *b, word n) {{ memcpy(a, b, n); }}
void __aeabi_memcpy8(void *a, void *b, word n) {{ memcpy(a, b, n); }}

void run(void) {{
  for (unsigned n = 0; n < sizeof calls / sizeof *calls; n++) {{
    static int status;
    if (!trap({clone}, {flags}, 0)) trap({exit}, calls[n]() ? 77 : 1, 0, 0);
    trap({wait}, -1, (word)&status, 0);
    trap({write}, 1, (word)(status == 77 << 8 ? "y" : "n"), 1);
  }}
  trap({exit}, 0, 0, 0);
}}
"""


def _driver(machine):
    *registers, result = machine.registers.split()
    return _DRIVER.format(
        *registers,
        **dict(zip(("exit", "write", "clone", "wait"), machine.numbers, strict=True)),
        start=machine.start,
        trap=machine.trap,
        result="n" if result == registers[0] else "x",
        clobbers=', "rcx", "r11"' if machine.trap == "syscall" else "",
        # SIGCHLD, and no new stack.
        flags="0, 17" if machine.name == "s390x" else "17, 0",
    )


def run_calls(machine, prototypes, ir, folder, level="-O1"):
    """For each prototype, whether every argument and the result arrived."""
    return run_program(machine, callees(prototypes), len(prototypes), ir, folder, level)


def run_program(machine, c, count, ir, folder, level="-O1"):
    """Whether each function in the C side's array `calls` returns true.

    The C side is compiled once for a folder.
    """
    folder, triple = Path(folder), machine.elf_triple or machine.triple
    source, text = folder / "callees.c", c + _driver(machine)
    if not source.exists() or source.read_text() != text:
        source.write_text(text)
        run_tool(
            "clang-22", f"--target={triple}", *machine.clang_flags, "-O1", "-ffreestanding", "-w",
            "-fno-pic", "-fno-strict-aliasing", "-fno-unwind-tables", "-mno-stack-arg-probe",
            "-fno-asynchronous-unwind-tables", "-c", source, "-o", folder / "callees.o",
        )  # fmt: skip
    run_tool(
        "llc-22", f"-mtriple={triple}", *machine.llc_flags, level, "-relocation-model=static",
        "-filetype=obj", "-o", folder / "callers.o", stdin=ir,
    )  # fmt: skip
    program = folder / "calls"
    run_tool("ld.lld-22", "--no-relax", folder / "callees.o", folder / "callers.o", "-o", program)
    done = subprocess.run(
        [tool(f"qemu-{machine.qemu}"), program],
        capture_output=True,
        text=True,
        timeout=300,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
    )
    assert done.returncode == 0 and len(done.stdout) == count, done.stderr[-2000:]
    return [verdict == "y" for verdict in done.stdout]
