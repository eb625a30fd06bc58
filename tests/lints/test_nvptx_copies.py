"""When NVPTX copies a `byval` parameter, and what a grid constant changes.

Where `llc` can show the harm, it is asked to.
"""

import re

import pytest
from nvptx_scenes import (
    ATTRIBUTE,
    ESCAPE,
    FIELD,
    TO_PARAM,
    USE_FIELD,
    annotated,
    device,
    found,
    kernel,
    severities,
)
from oracles.gpu import llc, ptx_of
from support import verdicts

# -- nvptx-local-copy --


def test_a_copy_gives_its_bytes_its_use_and_its_cure():
    ir = kernel(f"%v = load i32, ptr %p\n{ESCAPE}")
    [finding] = found("nvptx", ir)
    assert (finding["symbol"], finding["parameter"], finding["severity"]) == ("k", 1, "warning")
    assert "48 bytes" in finding["message"]
    assert ir.splitlines()[finding["line"] - 2] == ESCAPE
    assert "__grid_constant__" in finding["help"]
    assert "assuming" not in finding["help"]
    assert "__local_depot" in ptx_of(ir)
    assert "__local_depot" not in ptx_of(kernel(ESCAPE, ATTRIBUTE))


@pytest.mark.parametrize(
    ("sm", "assumed"), [(None, "sm_70 and PTX 7.7 or"), (80, "assuming PTX 7.7 or"), (90, None)]
)
def test_the_cure_says_what_it_assumes(sm, assumed):
    [finding] = found("nvptx", kernel(ESCAPE), sm=sm, ptx=None)
    assert assumed in finding["help"] if assumed else "assuming" not in finding["help"]


SPILLING_WRITER = """
define void @bump(ptr %job) {
  %slot = alloca ptr
  store ptr %job, ptr %slot
  %this = load ptr, ptr %slot
  %field = getelementptr i8, ptr %this, i64 16
  store i32 1, ptr %field
  call void @bump(ptr %this)
  ret void
}
"""


@pytest.mark.parametrize(
    ("ir", "options"),
    [
        (kernel(f"{ESCAPE}\nstore i32 1, ptr %p"), {}),
        (kernel("call void @bump(ptr %p)") + SPILLING_WRITER, {}),
        (kernel("call void @_Z1fR3Job(ptr %p)") + "declare void @_Z1fR3Job(ptr)", {}),
        (kernel(ESCAPE), {"sm": 60}),
        (kernel(ESCAPE), {"llvm": 14}),
        (device(ESCAPE), {"llvm": 19}),
    ],
    ids=["store", "callee", "reference", "old-sm", "old-llvm", "device"],
)
def test_a_grid_constant_is_offered_only_where_it_would_work(ir, options):
    [finding] = found("nvptx", ir, **options)
    assert "__grid_constant__" not in finding["help"]


def test_an_escape_is_a_warning_however_small_or_unoptimised():
    assert severities("nvptx", kernel(ESCAPE, suffix="noinline optnone")) == ["warning"]
    ir = kernel(ESCAPE).replace("byval(%struct.Job)", "byval([8 x i8])")
    assert severities("nvptx", ir) == ["warning"]


def test_device_functions_go_by_version():
    choice = device("%s = select i1 %c, ptr %p, ptr %out\n%v = load i32, ptr %s")
    assert [llvm for llvm in range(14, 23) if found("nvptx", choice, llvm)] == list(range(14, 21))
    for llvm, words in ((20, "is copied to"), (21, "keeps its 48 bytes")):
        [finding] = found("nvptx", device(ESCAPE), llvm)
        assert finding["severity"] == "warning" and words in finding["message"]
    indexed = "%g = getelementptr i32, ptr %p, i64 %i\n%v = load i32, ptr %g"
    assert severities("nvptx", device(indexed)) == ["warning"]
    assert severities("nvptx", device(indexed.replace("%i", "3"))) == []
    assert severities("nvptx", kernel(indexed)) == []


# -- nvptx-unhandled-use --

UNHANDLED = [
    "%e = icmp eq ptr $, %out\nstore i1 %e, ptr %out",
    "%f = freeze ptr $\n%v = load i32, ptr %f\nstore i32 %v, ptr %out",
    "%f = insertvalue { ptr } undef, ptr $, 0\nstore { ptr } %f, ptr %out",
    "%f = atomicrmw add ptr $, i32 1 monotonic",
]


@pytest.mark.parametrize("use", UNHANDLED)
def test_unhandled_uses_of_a_field_crash_llvm_22(use):
    ir = kernel(FIELD + use.replace("$", "%g"))
    assert verdicts(found("nvptx", ir)) == [("nvptx-unhandled-use", "error")]
    assert ptx_of(ir) is None
    assert verdicts(found("nvptx", ir, 19)) == [("nvptx-local-copy", "note")]
    hidden = kernel(FIELD + use.replace("$", "%g") + f"\n{ESCAPE}")
    assert found("nvptx-unhandled-use", hidden) == []
    assert ptx_of(hidden)


@pytest.mark.parametrize(
    ("use", "severity"), list(zip(UNHANDLED, ["warning"] + ["error"] * 3, strict=True))
)
def test_unhandled_uses_of_the_parameter_get_its_raw_address(use, severity):
    ir = kernel(use.replace("$", "%p"))
    assert severities("nvptx", ir) == [severity]
    assert not re.search(r"cvta\.param|__local_depot", ptx_of(ir))


@pytest.mark.parametrize("length", ["64", "65", "%i"])
@pytest.mark.parametrize("source", ["%p", "%g"])
@pytest.mark.parametrize("function", ["memcpy", "memmove"])
def test_long_transfers_become_loops_first(function, source, length):
    call = f"call void @llvm.{function}.p0.p0.i64(ptr %out, ptr {source}, i64 {length}, i1 false)"
    ir = kernel(FIELD + call).replace("[8 x i32]", "[80 x i32]")
    assert severities("nvptx", ir) == ([] if ptx_of(ir) else ["error"])
    is_copied = "alloca" in llc(ir, "-stop-after=nvptx-lower-args", llvm=19).stdout
    assert bool(found("nvptx-local-copy", ir, 19)) == is_copied


def test_an_atomic_is_one_error_whether_or_not_a_marker_is_honoured():
    ir = kernel(UNHANDLED[3].replace("$", "%p"), ATTRIBUTE)
    rules = "nvptx-unhandled-use,nvptx-param-write"
    assert verdicts(found(rules, ir)) == [("nvptx-param-write", "error")]
    assert verdicts(found(rules, ir, ptx=70)) == [("nvptx-unhandled-use", "error")]


def test_ptrtoint_of_a_grid_constant_hides_nothing():
    compare = UNHANDLED[0].replace("$", "%g")
    ir = kernel(f"{FIELD}%n = ptrtoint ptr %g to i64\n{compare}", ATTRIBUTE)
    assert verdicts(found("nvptx", ir)) == [("nvptx-unhandled-use", "error")]
    assert ptx_of(ir) is None


def test_a_generic_address_makes_a_comparison_safe():
    ir = kernel(f"{FIELD}%s = select i1 %c, ptr %g, ptr %out\n" + UNHANDLED[0].replace("$", "%s"))
    assert found("nvptx", ir) == []
    assert "cvta.param" in ptx_of(ir)


# -- nvptx-param-write --


def test_a_written_grid_constant():
    ir = annotated(kernel(f"{FIELD}store i32 1, ptr %g"))
    for llvm in (19, 22):
        assert verdicts(found("nvptx", ir, llvm)) == [("nvptx-param-write", "error")]
        assert ptx_of(ir, llvm) is None
    assert severities("nvptx-param-write", ir, ptx=70) == ["warning"]
    assert "__local_depot" in ptx_of(ir, ptx=70)


def test_a_written_implicit_grid_constant():
    ir = kernel(f"{FIELD}store i32 1, ptr %g", "readonly captures(none)")
    assert verdicts(found("nvptx", ir)) == [("nvptx-param-write", "error")]
    assert ptx_of(ir) is None
    assert verdicts(found("nvptx", ir, 19)) == [("nvptx-local-copy", "note")]


def test_a_write_is_followed_through_choices_and_callees():
    choice = kernel("%s = select i1 %c, ptr %p, ptr %out\nstore i32 1, ptr %s", ATTRIBUTE)
    assert severities("nvptx", choice) == ["warning"]
    [finding] = found("nvptx", kernel("call void @bump(ptr %p)", ATTRIBUTE) + SPILLING_WRITER)
    assert (finding["severity"], finding["function"]) == ("error", "k")
    assert finding["related"][-1]["message"] == "written here"


@pytest.mark.parametrize(
    "body",
    [
        USE_FIELD,
        "store ptr %p, ptr %out",
        "call void @own(ptr byval(i32) align 4 %p)",
        "br i1 false, label %dead, label %end\ndead:\nstore i32 1, ptr %p\nbr label %end\nend:",
        "%s = alloca ptr\nstore ptr %p, ptr %s\nstore ptr %out, ptr %s\n"
        "%l = load ptr, ptr %s\nstore i32 1, ptr %l",
    ],
    ids=["pointee", "address", "callee-copy", "dead", "slot-reused"],
)
def test_these_do_not_write_a_grid_constant(body):
    own = "define void @own(ptr byval(i32) align 4 %x) {\nstore i32 1, ptr %x\nret void\n}"
    assert found("nvptx", kernel(body, ATTRIBUTE) + own) == []


def test_a_store_to_parameter_space():
    ir = "define void @f(ptr addrspace(101) %q) {\nstore i32 1, ptr addrspace(101) %q\nret void\n}"
    assert verdicts(found("nvptx", ir)) == [("nvptx-param-write", "error")]
    assert "st.param" in ptx_of(ir)
    marked = kernel(f"{TO_PARAM}store i32 1, ptr addrspace(101) %q", ATTRIBUTE)
    assert verdicts(found("nvptx", marked)) == [("nvptx-param-write", "error")]


# -- nvptx-grid-constant --


@pytest.mark.parametrize(
    ("ir", "llvm", "ptx", "expected", "outcome"),
    [
        (annotated(kernel(ESCAPE)), 22, 77, [], "cvta.param"),
        (annotated(kernel(ESCAPE)), 19, 77, [], "cvta.param"),
        (annotated(kernel(ESCAPE)), 22, 76, ["warning"], "__local_depot"),
        (annotated(kernel(ESCAPE)), 19, 76, ["error"], "cvta.param"),
        (annotated(kernel("")), 19, 76, [], ".entry"),
        (annotated(kernel("")), 22, 76, ["note"], ".entry"),
        (kernel(ESCAPE, ATTRIBUTE), 19, 77, ["warning"], "__local_depot"),
        (annotated(device(ESCAPE)), 19, 77, ["warning"], "cvta.param"),
        (device(ESCAPE, ATTRIBUTE), 22, 77, ["note"], "cvta.local"),
        (annotated(kernel(ESCAPE), '!"grid_constant", !{i32 0}'), 22, 77, ["warning"], "depot"),
        (annotated(kernel(ESCAPE), '!"grid_constant", !{i32 2}'), 22, 77, ["note"], "depot"),
        (annotated(kernel(ESCAPE), '!"grid_constant", !{i32 5}'), 19, 77, ["warning"], "depot"),
        (annotated(kernel(ESCAPE), '!"grid_constant", !{i32 5}'), 22, 77, ["error"], None),
        (annotated(kernel(ESCAPE), '!"grid_constant", i32 1'), 19, 77, [], "cvta.param"),
        (annotated(kernel(ESCAPE), '!"grid_constant", i32 1'), 22, 77, ["error"], None),
        ("define ptx_kernel void @k(i32* byval(i32) %p) { ret void }\n!nvvm.annotations = !{!0}\n"
         '!0 = !{void (i32*)* @k, !"grid_constant", !{i32 1}}', 14, 75, ["error"], None),
    ],
    ids=lambda value: "" if isinstance(value, str | list) else None,
)  # fmt: skip
def test_what_becomes_of_a_marker(ir, llvm, ptx, expected, outcome):
    assert severities("nvptx-grid-constant", ir, llvm, ptx=ptx) == expected
    emitted = ptx_of(ir, llvm, ptx=ptx)
    assert outcome in emitted if outcome else emitted is None
