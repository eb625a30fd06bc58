"""FastISel predictions, judged by `llc`."""

import re
from collections import Counter

import pytest
from oracles.fast_isel import llc, misses, site_named
from oracles.fast_isel_machines import MACHINES
from oracles.fast_isel_probes import module, observe, random_probes
from support import X86_64, lint, real_corpus, sample_size

pytestmark = pytest.mark.slow

VERSIONS = (14, 19, 22)
FALLBACK_RULES = "fast-isel-attribute,fast-isel-signature"
ARM = "armv7-unknown-linux-gnueabi"
WASM = "wasm32-unknown-unknown"
PIC = "-relocation-model=pic"
LARGE_MODEL = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"Code Model", i32 4}\n'


def predicted(ir, version):
    findings = lint(ir, "--select", FALLBACK_RULES, "--llvm-version", version)
    return Counter((finding["function"], site_named(finding)) for finding in findings)


def observed(ir, version, *flags):
    found = misses(version, ir, *flags)
    ordinary = [miss for miss in found if miss.site != "other" and "@llvm." not in miss.remark]
    return Counter((miss.function, miss.site) for miss in ordinary)


def for_target(triple, ir):
    return f'target triple = "{triple}"\n{ir}'


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("name", MACHINES)
def test_random_signatures(name, version):
    """A signature agrees only if its call, its formal arguments and its return all do."""
    machine, count = MACHINES[name], sample_size(100, 2000)
    probes = dict(enumerate(random_probes(machine, count, seed=1)))
    truth = observe(machine, probes, version)
    guesses = {n: [] for n in probes}
    for function, site in predicted(module(machine, probes, version), version).elements():
        guesses[int(function[3:])].append((function[:3], site))

    # A signature that llc rejects counts against us.
    wrong = [n for n in probes if n not in truth or sorted(guesses[n]) != sorted(truth[n])]
    print(f"{name} on LLVM {version}: {count - len(wrong)} of {count} agree")
    assert len(wrong) <= count // 100, [(probes[n], guesses[n], truth.get(n)) for n in wrong[:5]]
    for site in {"call", "formals", "return"}.difference(machine.unreported):
        share = sum(any(site == each for _, each in sites) for sites in truth.values()) / count
        assert 0.03 < share < 0.97, f"the sample says too little about the {site} site"


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    ("triple", "attributes", "flag"),
    [
        ("armv7a-unknown-linux-androideabi", "", ""),
        ("armv6-unknown-linux-gnueabi", "", ""),
        ("armv5te-unknown-linux-gnueabi", "", ""),
        ("armv7r-unknown-linux-gnueabi", "", ""),
        ("armv7-none-eabi", "", ""),
        ("arm-unknown-linux-gnueabi", "", ""),
        ("arm-unknown-linux-gnueabi", '"target-features"="+v6"', ""),
        (ARM, '"target-features"="+thumb-mode"', ""),
        ("thumbv7-unknown-linux-gnueabihf", "", ""),
        ("thumbv7-unknown-linux-gnueabi", '"target-features"="-thumb-mode"', ""),
        ("thumbv7-pc-windows-msvc", "", ""),
        ("thumbv7em-apple-none-macho", "", ""),
        ("thumbv6m-apple-none-macho", "", ""),
        ("arm64_32-apple-watchos", "", ""),
        ("aarch64-unknown-linux-gnu", "", "-code-model=large"),
        ("arm64-apple-macosx", "", "-code-model=large"),
        (X86_64, "", "-code-model=large"),
        (X86_64, '"target-features"="+retpoline-indirect-calls"', ""),
        (X86_64, '"target-features"="-sse,-sse2,+soft-float"', ""),
        ("powerpc64-ibm-aix", "", ""),
        ("powerpc64le-unknown-linux-gnu", '"target-cpu"="pwr10"', ""),
        ("powerpc-unknown-linux-gnu", "", ""),
        ("mipsel-unknown-linux-gnu", '"target-cpu"="mips32r6"', PIC),
        ("mipsel-unknown-linux-gnu", '"target-cpu"="mips32r2" "micromips"', PIC),
        ("mips64el-unknown-linux-gnuabi64", "", PIC),
        ("riscv64-unknown-linux-gnu", "", ""),
        ("s390x-unknown-linux-gnu", "", ""),
    ],
)
def test_where_fast_isel_runs_and_where_a_site_always_falls_back(triple, attributes, flag, version):
    shapes = {"plain": "i32", "wide": "i256", "real": "double"}
    ir = for_target(triple, LARGE_MODEL * ("large" in flag))
    for name, of in shapes.items():
        ir += f"declare void @{name}.callee({of})\n"
        ir += f"define void @{name}({of} %x) {attributes} {{\n"
        ir += f"  call void @{name}.callee({of} %x)\n  ret void\n}}\n"
    truth = observed(ir, version, *filter(None, [flag]))
    blamed = Counter({key: n for key, n in truth.items() if ("plain", key[1]) not in truth})
    assert predicted(ir, version) == blamed


CALLS = {
    "tail with its result": "%r = tail call i32 @f(i32 %x)\nret i32 %r",
    "tail with another result": "%r = tail call i32 @f(i32 %x)\nret i32 %x",
    "tail with a returned argument": "%r = tail call i32 @f(i32 returned %x)\nret i32 %x",
    "tail before arithmetic": "%r = tail call i32 @f(i32 %x)\n%s = add i32 %r, 1\nret i32 %s",
    "tail before dead arithmetic": "%r = tail call i32 @f(i32 %x)\n%s = add i32 %x, 1\nret i32 %r",
    "tail before a store": "%r = tail call i32 @f(i32 %x)\nstore i32 %r, ptr null\nret i32 %r",
    "tail before a call": "%r = tail call i32 @f(i32 %x)\ncall i32 @f(i32 0)\nret i32 %r",
    "tail before a fence": "%r = tail call i32 @f(i32 %x)\nfence seq_cst\nret i32 %r",
    "tail before assume": "%r = tail call i32 @f(i32 %x)\ncall void @llvm.assume(i1 1)\nret i32 %r",
    "tail before undef": "tail call i32 @f(i32 %x)\nret i32 undef",
    "musttail": "%r = musttail call i32 @f(i32 %x)\nret i32 %r",
    "notail": "%r = notail call i32 @f(i32 %x)\nret i32 %r",
    "a name that ends in tail": "%detail = add i32 %x, 1\n%y = add i32 %x, %detail\n"
    "call i32 @f(i32 %y)\nret i32 undef",
    "deopt bundle": 'call i32 @f(i32 %x) [ "deopt"() ]\nret i32 %x',
    "trunc in another block": "%b = trunc i32 %x to i1\nbr label %next\nnext:\n"
    "call void @flag(i1 %b)\nret i32 %x",
    "trunc of a wide value": "%w = zext i32 %x to i128\nbr label %next\nnext:\n"
    "%b = trunc i128 %w to i1\ncall void @flag(i1 %b)\nret i32 %x",
    "comparison": "%b = icmp eq i32 %x, 0\ncall void @flag(i1 %b)\nret i32 %x",
}


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("triple", [X86_64, "aarch64-unknown-linux-gnu"])
def test_markers_and_operands(triple, version):
    ir = "declare i32 @f(i32)\ndeclare void @flag(i1)\ndeclare void @llvm.assume(i1)\n"
    for n, body in enumerate(CALLS.values()):
        ir += f"define i32 @case{n}(i32 %x) {{\n{body}\n}}\n"
    ir += 'define i32 @off(i32 %x) "disable-tail-calls"="true" {\n'
    ir = for_target(triple, ir + CALLS["tail with its result"] + "\n}\n")
    assert predicted(ir, version) == observed(ir, version) != Counter()


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("attribute", ["inalloca", "preallocated"])
def test_arguments_built_in_place(attribute, version):
    setup, bundle = "%p = alloca inalloca i32", ""
    if attribute == "preallocated":
        setup = "%t = call token @llvm.call.preallocated.setup(i32 1)\n"
        setup += "%p = call ptr @llvm.call.preallocated.arg(token %t, i32 0) preallocated(i32)"
        bundle = '["preallocated"(token %t)]'
    ir = f"""
        declare token @llvm.call.preallocated.setup(i32)
        declare ptr @llvm.call.preallocated.arg(token, i32)
        declare void @f(ptr {attribute}(i32))
        define void @main() {{
          {setup}
          call void @f(ptr {attribute}(i32) %p) {bundle}
          ret void
        }}
    """
    ir = for_target("i686-pc-windows-msvc", ir)
    assert ("main", "call") in observed(ir, version)
    [finding] = lint(ir, "--select", "fast-isel", "--llvm-version", version)
    assert finding["rule"] == "fast-isel-attribute"
    assert f"`{attribute}`" in finding["message"]


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("triple", [X86_64, "arm64-apple-macosx", ARM, WASM])
def test_swiftasync_switches_fast_isel_off(triple, version):
    ir = """
        define available_externally void @skipped(ptr swiftasync %context) { ret void }
        define void @before(i256 %x) { ret void }
        define void @resume(ptr swiftasync %context) { ret void }
        define void @after(i256 %x) { ret void }
    """
    ir = for_target(triple, ir)
    truth = observed(ir, version)
    assert predicted(ir, version) == truth
    findings = lint(ir, "--select", "fast-isel-disabled", "--llvm-version", version)
    assert ("before", "formals") in truth
    assert [each["symbol"] for each in findings] == ["resume"] * (("after", "formals") not in truth)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "triple",
    [ARM, f"{ARM}hf", "armv7-apple-ios", "thumbv7-unknown-linux-gnueabi", "armv7-none-eabi"],
)
def test_nest_on_arm(triple, version):
    """It is a miscompile when only SelectionDAG reads the parameter from r12."""
    conventions = ("", "fastcc", "swiftcc", "arm_aapcscc", "arm_aapcs_vfpcc")
    headers = [f"{each} ptr @f{n}(ptr nest %p)" for n, each in enumerate(conventions)]
    headers.append("ptr @falls_back(ptr nest %p, i64 %wide)")
    ir = for_target(triple, "".join(f"define {each} {{ ret ptr %p }}\n" for each in headers))

    def read_r12(*flags):
        functions = re.split(r"^_?(f\w+):", llc(version, ir, *flags).stdout, flags=re.MULTILINE)
        pairs = zip(functions[1::2], functions[2::2], strict=True)
        return {name for name, code in pairs if "r12" in code}

    findings = lint(ir, "--select", "fast-isel-miscompile", "--llvm-version", version)
    assert {each["symbol"] for each in findings} == read_r12("-fast-isel=0") - read_r12()
    assert findings or triple != ARM


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    ("on_call", "other", "is_wrong"),
    [("", "i32", True), ("byval(i64)", "i32", False), ("", "i128", False)],
)
def test_inherited_byval_on_webassembly(on_call, other, is_wrong, version):
    ir = f"""
        declare void @f(ptr byval(i64), {other})
        define void @main(ptr %p, {other} %x) {{
          call void @f(ptr {on_call} %p, {other} %x)
          ret void
        }}
    """
    ir = for_target(WASM, ir)
    assert ".store" in llc(version, ir, "-fast-isel=0").stdout
    assert (".store" not in llc(version, ir).stdout) == is_wrong
    assert len(lint(ir, "--select", "fast-isel-miscompile", "--llvm-version", version)) == is_wrong


@pytest.mark.parametrize(
    "target", ["x86_64-linux-gnu", "aarch64-linux-gnu", "arm-linux-gnueabihf", "wasm32-wasi"]
)
def test_real_compiler_output(target):
    ir = (real_corpus("targets") / target / "stb_truetype.ll").read_text()
    guesses, truth = predicted(ir, 22), observed(ir, 22)
    assert truth
    assert not truth - guesses
    # llc never reaches a call that is above another miss in its block.
    assert {site for _, site in guesses - truth} <= {"call"}
