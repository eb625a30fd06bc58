"""Parameters that stay in local or scratch memory, and the words for them."""

import json
import re

import pytest
from oracles.gpu import AMDGPU, NVPTX
from oracles.gpu_frames import STAGES, compile_source, ptxas_frames
from oracles.gpu_sources import PRELUDE
from support import check, lint, run, serious, verdicts

RULES = "--select=nvptx-local-copy,amdgpu-scratch-copy"
TABLE = "[80 x float]"
COPY = f"""%a = alloca {TABLE}
call void @llvm.memcpy.p0.p0.i64(ptr align 4 %a, ptr align 4 %p, i64 320, i1 false)
"""
INDEX = (
    "%g = getelementptr float, ptr %a, i64 %i\n%v = load float, ptr %g\nstore float %v, ptr %o\n"
)
IN_PLACE = INDEX.replace("%a", "%p")
WRITE = "store float 1.0, ptr %p\n"
MEMORY = f"ptr byval({TABLE}) align 4"


def function(body, param=MEMORY, convention="ptx_kernel", name="k"):
    return f"define {convention} void @{name}({param} %p, ptr %o, i64 %i) {{\n{body}ret void\n}}\n"


def severities(ir, triple=NVPTX):
    return [finding["severity"] for finding in lint(ir, RULES, triple=triple)]


# Each with the severity that it should get, which ptxas confirms below.
KERNELS = {
    "copied": (function(COPY + INDEX), "warning"),
    "in_place": (function(IN_PLACE), None),
    "written": (function(WRITE + IN_PLACE), "warning"),
    "written_short": (function(WRITE + IN_PLACE, "ptr byval([16 x float]) align 4"), "note"),
    "written_short_wide": (
        function(WRITE + IN_PLACE, "ptr byval([16 x float]) align 8"),
        "warning",
    ),
    "constant": (function(WRITE + IN_PLACE.replace("%i", "3"), "ptr byval([9 x float])"), "note"),
    "constant_long": (function(WRITE + IN_PLACE.replace("%i", "3")), "warning"),
    "value": (
        function(
            f"%a = alloca {TABLE}\nstore {TABLE} %p, ptr %a\nstore float 1.0, ptr %a\n{INDEX}",
            TABLE,
        ),
        "warning",
    ),
    "value_read_once": (
        function(f"%a = alloca {TABLE}\nstore {TABLE} %p, ptr %a\n{INDEX}", TABLE),
        "note",
    ),
    "length": (
        function(f"{WRITE}call void @llvm.memcpy.p0.p0.i64(ptr %o, ptr %p, i64 %i, i1 false)\n"),
        "warning",
    ),
    "copied_twice": (
        function(
            f"{COPY}%b = alloca {TABLE}\n"
            "call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 320, i1 false)\n"
            + INDEX.replace("%a", "%b")
        ),
        "warning",
    ),
}


@pytest.mark.parametrize("name", KERNELS)
def test_the_severity_follows_the_frame(name):
    ir, expected = KERNELS[name]
    assert severities(ir) == ([expected] if expected else [])


@pytest.mark.slow
def test_ptxas_agrees(tmp_path):
    module = "".join(ir.replace("@k(", f"@{name}_(") for name, (ir, _) in KERNELS.items())
    frames = ptxas_frames(f'target triple = "{NVPTX}"\n{module}', tmp_path)
    expected = {f"{name}_": severity == "warning" for name, (_, severity) in KERNELS.items()}
    assert {name: size > 0 for name, size in frames.items()} == expected


@pytest.mark.parametrize("convention", ["ptx_kernel", ""])
def test_a_finding_gives_the_parameter_the_bytes_and_the_index(convention):
    ir = function(COPY + INDEX, convention=convention)
    [finding] = lint(ir, RULES, triple=NVPTX)
    assert (finding["symbol"], finding["parameter"], finding["severity"]) == ("k", 1, "warning")
    assert "320 bytes" in finding["message"] and "`const` reference" in finding["help"]
    assert "getelementptr" in ir.splitlines()[finding["line"] - 2]


def test_a_copy_at_constant_offsets_is_a_note():
    assert severities(function(COPY + INDEX.replace("%i", "3"))) == ["note"]


def test_an_array_of_the_kernels_own_is_not_the_parameters():
    own = f"%a = alloca {TABLE}\n%first = load float, ptr %p\nstore float %first, ptr %a\n"
    assert severities(function(own + INDEX)) == []


def test_a_loop_of_stores_is_a_copy():
    loop = f"""entry:
      %a = alloca {TABLE}
      br label %next
    next:
      %j = phi i64 [ 0, %entry ], [ %after, %next ]
      %from = getelementptr float, ptr %p, i64 %j
      %to = getelementptr float, ptr %a, i64 %j
      %cell = load float, ptr %from
      store float %cell, ptr %to
      %after = add i64 %j, 1
      %more = icmp ult i64 %after, 80
      br i1 %more, label %next, label %done
    done:
    """
    assert severities(function(loop + INDEX)) == ["warning"]


def test_an_index_that_cannot_run_keeps_nothing():
    dead = f"br i1 false, label %dead, label %end\ndead:\n{INDEX}br label %end\nend:\n"
    assert severities(function(COPY + dead)) == ["note"]


def test_a_function_that_no_kernel_calls_any_more_is_a_note():
    helper = function(IN_PLACE, convention="", name="helper").replace(
        ") {", ") local_unnamed_addr {"
    )
    assert severities(helper) == ["warning"]
    assert severities(helper + function("")) == ["note"]
    call = f"call void @helper({MEMORY} %p, ptr %o, i64 %i)\n"
    marked = f'{MEMORY} "nvvm.grid_constant"'
    assert severities(helper + function(call, marked)) == ["warning"]


def test_recursion_and_a_pointer_to_itself_come_to_an_end():
    helper = """define void @again(ptr %q) {
      %slot = alloca ptr
      %self = alloca [2 x ptr]
      store ptr %q, ptr %slot
      %r = load ptr, ptr %slot
      store ptr %self, ptr %self
      store ptr %r, ptr %self
      call void @again(ptr %self)
      call void @again(ptr %r)
      ret void
    }"""
    assert severities(function("call void @again(ptr %p)\n") + helper) == ["note"]


# -- Before the optimiser --

SOURCE = """
struct Bands { float gain[200]; };
INLINING DEVICE float weigh(PASSED, int at, bool is_on) { return is_on ? bands.gain[at] : 0; }
DEVICE inline int reset(int &at) { return at = 1, 0; }
KERNEL apply(Bands bands, float *out, int n) {
  float sum = 0;
  LOOP sum += weigh(bands, ARGUMENTS);
  out[LANE] = sum;
}
"""
BY_VALUE, BY_REFERENCE = "Bands bands", "const Bands &bands"
VARIANTS = {
    "value": (BY_VALUE, "", "n, true", True),
    "reference": (BY_REFERENCE, "", "n, true", False),
    "constant": (BY_VALUE, "", "7, true", False),
    "switched_off": (BY_VALUE, "", "n, false", False),
    "overwritten": (BY_VALUE, "reset(n);", "n, true", False),
    "lengthy": (BY_VALUE, "for (int j = 0; j < 200; ++j)", "j, true", True),
    "asked": (BY_VALUE, '_Pragma("unroll") for (int j = 0; j < 200; ++j)', "j, true", False),
    "refused": (BY_VALUE, '_Pragma("nounroll") for (int j = 0; j < 9; ++j)', "j, true", True),
    "unrolled": (BY_VALUE, "for (int j = 0; j < 3; ++j)", "j, true", False),
    "loop": (BY_VALUE, "for (int j = 0; j < n; ++j)", "j, true", True),
}


@pytest.mark.parametrize("stage", STAGES)
def test_the_verdict_is_that_of_the_optimised_code(stage):
    source = PRELUDE
    for name, (passed, loop, arguments, _) in VARIANTS.items():
        text = (
            SOURCE.replace("PASSED", passed).replace("LOOP", loop).replace("ARGUMENTS", arguments)
        )
        text = text.replace("INLINING", "__attribute__((always_inline)) inline")
        source += f"namespace {name}s {{ {text.replace('apply', name)} }}"
    findings = serious(lint(compile_source(source, "nvptx", f"{STAGES[stage]} -g"), RULES))
    assert {f["symbol"] for f in findings} == {name for name, row in VARIANTS.items() if row[-1]}
    for finding in findings:
        assert "bands.gain[at]" in source.splitlines()[finding["source"]["line"] - 1]


# -- In a library's template --

LIBRARY = """
namespace thrust {
template <class T> struct array { T items[50]; DEVICE T at(int i) const { return items[i]; } };
template <class F> struct wrapper { int offset; F f; };
template <class W> DEVICE float call(W w, int i) { return w.f(i + w.offset); }
template <class W> __attribute__((global)) void each(W w, float *out, int i) { *out = call(w, i); }
}
struct Base { double unused[3]; };
struct Curve : Base {
  thrust::array<float> knots;
  DEVICE float operator()(int i) const { return knots.at(i); }
};
template __attribute__((global)) void thrust::each(thrust::wrapper<Curve>, float *, int);
"""


@pytest.mark.parametrize("level", ["-O0 -g", "-O2 -g --cuda-noopt-device-debug"])
def test_the_users_type_and_its_line_are_named(level):
    source = PRELUDE + LIBRARY
    [finding] = serious(lint(compile_source(source, "nvptx", level), RULES))
    defined = int(re.search(r"`Curve` \(.*:(\d+)\)", finding["message"])[1])
    assert source.splitlines()[defined - 1].startswith("struct Curve")
    assert finding["related"][0]["source"]["line"] == defined
    assert "knots.at(i)" in source.splitlines()[finding["source"]["line"] - 1]


def test_the_users_type_is_named_without_debug_info():
    [finding] = serious(lint(compile_source(PRELUDE + LIBRARY, "nvptx", "-O2"), RULES))
    assert (
        "`Curve` is indexed" in finding["message"] and "give `Curve` a pointer" in finding["help"]
    )


# -- The audit, and baselines --

SCRATCH = f"""
define amdgpu_kernel void @k(ptr addrspace(4) byref({TABLE}) %p, ptr %o, i64 %i) {{
%own = alloca {TABLE}, addrspace(5)
%a = addrspacecast ptr addrspace(5) %own to ptr
call void @llvm.memcpy.p0.p4.i64(ptr %a, ptr addrspace(4) %p, i64 320, i1 false)
{INDEX}ret void
}}
"""


@pytest.mark.parametrize(
    ("ir", "triple", "expected"),
    [
        (function(COPY + INDEX), NVPTX, 320),
        (KERNELS["constant"][0], NVPTX, 0),
        (SCRATCH, AMDGPU, 320),
    ],
    ids=["copied", "dropped", "scratch"],
)
def test_the_audit_has_the_bytes(ir, triple, expected):
    done = run("report", "--format=json", "--target", triple, "-", stdin=ir)
    assert [kernel["copied_bytes"] for kernel in json.loads(done.stdout)["kernels"]] == [expected]


def test_a_baseline_accepts_a_copy_whose_forecast_has_risen(tmp_path):
    entry = {"rule": "nvptx-local-copy", "symbol": "k", "parameter": 1, "function": "k"}
    baseline = tmp_path / "baseline.json"
    entries = [entry | {"severity": "note", "count": 1}]
    baseline.write_text(json.dumps({"version": 2, "findings": entries}))
    options = "-", RULES, "--target", NVPTX, "--baseline", baseline
    assert check(*options, stdin=function(COPY + INDEX))["status"] == 0
    assert check(*options, stdin=function(COPY + INDEX, name="other"))["status"] == 1


# -- Without a triple --

NVPTX_LAYOUT = 'target datalayout = "e-p3:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"\n'
DEVICE = function(COPY + INDEX, convention="")


@pytest.mark.parametrize(
    ("ir", "rule"),
    [
        (function(COPY + INDEX), "nvptx-local-copy"),
        (NVPTX_LAYOUT + DEVICE, "nvptx-local-copy"),
        (DEVICE + "declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()", "nvptx-local-copy"),
        (
            DEVICE + '!nvvm.annotations = !{!0}\n!0 = !{ptr @k, !"kernel", i32 1}',
            "nvptx-local-copy",
        ),
        (SCRATCH, "amdgpu-scratch-copy"),
        (DEVICE + "declare i32 @llvm.amdgcn.workitem.id.x()", "amdgpu-scratch-copy"),
        (DEVICE, None),
        (function(COPY + INDEX) + "declare i32 @llvm.amdgcn.workitem.id.x()", None),
        ('target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"\n' + function(COPY + INDEX), None),
    ],
    ids=["ptx", "layout", "nvvm", "annotation", "amdgpu", "amdgcn", "no-sign", "both", "cpu"],
)
def test_a_gpu_module_is_known_without_a_triple(ir, rule):
    assert verdicts(lint(ir, RULES)) == ([(rule, "warning")] if rule else [])
