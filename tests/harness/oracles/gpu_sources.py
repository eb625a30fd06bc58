"""Random CUDA and HIP kernels, each of which does one thing with a struct parameter."""

from random import Random
from typing import NamedTuple

PRELUDE = """
#define KERNEL extern "C" __attribute__((global)) void
#define DEVICE __attribute__((device))
#ifdef __AMDGCN__
#define LANE int(__builtin_amdgcn_workitem_id_x())
#else
#define LANE __nvvm_read_ptx_sreg_tid_x()
#endif
template <class T> DEVICE inline T &cell(T *cells, const int &at) { return cells[at]; }
"""
# What is done with the struct `s`, which has N cells. `i` is a run-time value and `k` a constant.
READS = {
    "field": "r = s.cells[1] + s.cells[N - 1];",
    "index": "r = s.cells[i];",
    "masked": "r = s.cells[LANE % N];",
    "given": "r = s.cells[k] * s.cells[k - 1];",
    "variable": "int at = N / 2; r = s.cells[at];",
    "unrolled": "for (int j = 0; j < 4; ++j) r = r * out[j] + s.cells[j];",
    "pragma": '_Pragma("unroll") for (int j = 0; j < N; ++j) r = r * out[j] + s.cells[j];',
    "loop": "for (int j = 0; j < i; ++j) r = r * out[j] + s.cells[j];",
    "walk": "for (auto *p = s.cells; p != s.cells + i; ++p) r = r * 3 + *p;",
    "either": "r = i ? s.cells[0] : s.cells[N - 1];",
    "long": '_Pragma("nounroll") for (int j = 0; j < N; ++j) r = r * out[j] + s.cells[j];',
    "range": '_Pragma("unroll") for (auto cell : s.cells) r = r * 3 + cell;',
    "guarded": "for (int j = 0; j < 4; ++j) if (j < i) r = r * out[j] + s.cells[j];",
    "captured": "auto at = [&](int j) { return s.cells[j]; }; r = at(i) + at(k);",
    "accessor": "r = cell(s.cells, 1) + cell(s.cells, k);",
    "accessed": "r = cell(s.cells, 1) + cell(s.cells, int(out[3]));",
    "elsewhere": "r = out[i] + s.cells[2];",
}
WRITES = {
    "set": "s.cells[1] = i; r = s.cells[1] * s.cells[0];",
    "branch": "if (i) s.cells[2] = out[1]; r = s.cells[2] + s.cells[3];",
    "scatter": "s.cells[i] = 1; r = s.cells[LANE];",
    "beside": "s.tag += i; r = s.cells[LANE] + s.tag;",
    "set_index": "s.cells[0] = out[2]; r = s.cells[i];",
}
# How the struct gets there from the kernel's parameter.
ROUTES = ("direct", "direct", "variable", "value", "reference", "nested", "method")
INLINING = ("__attribute__((always_inline)) inline", "static", "__attribute__((noinline)) static")
LAYOUTS = (
    "{T} cells[{N}]; int tag;",
    "int tag; {T} cells[{N}];",
    "{T} cells[{N}]; float *data; char tag;",
)


class Source(NamedTuple):
    name: str
    # The choices that made it, for a failing test to show.
    recipe: str
    text: str


def random_kernel(random: Random, name: str) -> Source:
    use, code = random.choice([*READS.items(), *WRITES.items()])
    route, inlining = random.choice(ROUTES), random.choice(INLINING)
    cell, count = random.choice(("float", "int", "double")), random.choice((4, 8, 12, 24, 40, 100))
    fields = random.choice(LAYOUTS).format(T=cell, N=count)
    const = "" if use in WRITES else "const"
    work = f"constexpr int N = {count}; float r = 0; {code}"
    struct, rest, given = f"S{name}", "float *out, int i, int k", "out, i, 2"
    method, helpers, body = "", "", f"const int k = 2; {work}"
    if route == "variable":
        body = f"{struct} s = given; {body}"
    elif route == "method":
        qualifiers = inlining.removesuffix("static")
        method = (
            f"{qualifiers} DEVICE float f({rest}) {const} {{auto &s = *this; {work} return r;}}"
        )
        body = f"float r = s.f({given});"
    elif route != "direct":
        passed = f"{struct} s" if route == "value" else f"{const} {struct} &s"
        helpers = f"{inlining} DEVICE float f{name}({passed}, {rest}) {{ {work} return r; }}\n"
        body = f"float r = f{name}(s, {given});"
    if route == "nested":
        inner = f"return f{name}(s, out, i, k);"
        helpers += f"static DEVICE float g{name}({struct} s, {rest}) {{ {inner} }}\n"
        body = f"float r = g{name}(s, {given});"
    parameter = "given" if route == "variable" else "s"
    return Source(
        name,
        f"{use} {route} {inlining if method or helpers else ''} {fields}",
        f"struct {struct} {{ {fields} {method} }};\n{helpers}"
        f"KERNEL {name}({struct} {parameter}, float *out, int i) {{ {body} out[LANE] = r; }}\n",
    )


def random_kernels(seed: object, count: int) -> list[Source]:
    random = Random(str(seed))
    return [random_kernel(random, f"k{number}") for number in range(count)]
