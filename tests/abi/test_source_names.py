"""Messages use the source's names, and help says what to change in a declaration."""

import pytest
from support import X86_64, check, lint, run, run_tool, serious

from attrlint.model.names import shortened

RISCV = "riscv64-unknown-linux-gnu"
TYPES = """
typedef signed char level_t;
typedef struct { long first, last; } Pair;
typedef struct { long cells[5]; } Grid;
"""


@pytest.fixture
def compiled(tmp_path):
    """The first error or warning when one C or C++ file calls another."""

    def finding(caller, callee, *flags, compiler="clang-22", suffix="c"):
        for name, source in (("caller", caller), ("callee", callee)):
            (tmp_path / f"{name}.{suffix}").write_text(TYPES + source)
            run_tool(
                compiler, f"--target={X86_64}", "-w", "-S", "-emit-llvm", *flags,
                f"{name}.{suffix}", cwd=tmp_path,
            )  # fmt: skip
        report = check(tmp_path, "--link", "--select=abi")
        assert report["errors"] == []
        return serious(report["findings"])[0]

    return finding


def user(declaration, call):
    return f"{declaration}; void user(Grid *g, Pair *p) {{ {call}; }}"


@pytest.mark.parametrize("compiler", ["clang-14", "clang-22"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("caller", "callee", "position", "named", "advised"),
    [
        (
            user("Grid f(Pair, unsigned char)", "*g = f(*p, 200)"),
            "Grid f(Pair span, level_t gain) { return (Grid){span.first, span.last, gain}; }",
            4,
            "`f` expects parameter `gain` sign-extended",
            "declare `gain` as a signed 8-bit integer, like the callee's `level_t`",
        ),
        (
            user("long f(long, double)", "p->last = f(1, 2)"),
            "long f(Pair span) { return span.first * span.last; }",
            2,
            "`f` reads `span` from other registers than this call puts it in",
            "declare `span` to match the callee's `Pair`",
        ),
        (
            user("long f(Grid *)", "p->last = f(g)"),
            "long f(Grid board) { return board.cells[4]; }",
            1,
            "`f` expects parameter `board` as `byval` of 40 bytes",
            "declare `board` as a struct of 40 bytes by value, like the callee's `Grid`",
        ),
        (
            user("Pair f(long)", "*p = f(1)"),
            "Grid f(long seed) { return (Grid){seed}; }",
            0,
            "`f` returns its result through an `sret` pointer",
            "declare the result as a struct of 40 bytes",
        ),
        (
            "typedef struct { long cells[3]; } Small;" + user("Small f(long)", "f(1)"),
            "Grid f(long seed) { return (Grid){seed}; }",
            1,
            "`f` expects the hidden result pointer as `sret` of 40 bytes",
            "declare the result as a struct of 40 bytes",
        ),
    ],
    ids=["after-hidden-and-split", "part", "by-value", "result", "hidden"],
)
def test_c(compiled, compiler, level, caller, callee, position, named, advised):
    finding = compiled(caller, callee, "-g", level, compiler=compiler)
    assert finding["parameter"] == position
    assert finding["message"].startswith(named)
    assert finding["help"].startswith(advised)


def test_this_is_hidden_and_an_inlined_parameter_lends_no_name(compiled):
    callee = """
        static inline int twice(int inner) { return 2 * inner; }
        struct Mixer { int scale(level_t gain); int base; };
        int Mixer::scale(level_t gain) { return base + twice(gain); }
    """
    declared = 'extern "C" int _ZN5Mixer5scaleEa'
    wrong_gain = user(f"{declared}(Pair *, unsigned char)", "p->last = _ZN5Mixer5scaleEa(p, 1)")
    wrong_this = user(f"{declared}(double, level_t)", "p->last = _ZN5Mixer5scaleEa(1, 1)")
    messages = [
        compiled(caller, callee, "-g", "-O2", suffix="cc")["message"].partition(" expects ")[2]
        for caller in (wrong_gain, wrong_this)
    ]
    assert messages[0].startswith("parameter `gain` ")
    assert messages[1].startswith("the hidden parameter `this` ")


@pytest.mark.parametrize("flags", [["-g0"], ["-gline-tables-only"], ["-g0", "-fno-ident"]])
def test_without_names_the_help_is_still_about_the_declaration(compiled, flags):
    finding = compiled(
        user("int f(unsigned char)", "f(1)"), "int f(level_t n) { return n; }", *flags
    )
    assert finding["message"].startswith("`f` expects parameter 1 sign-extended")
    assert finding["help"] == "declare this parameter as a signed 8-bit integer"


def test_an_unused_half_of_a_struct_is_not_called_hidden(compiled):
    callee = "long f(Pair span) { return span.first; }"
    finding = compiled(user("long f(long, double)", "p->last = f(1, 2)"), callee, "-g", "-O2")
    assert "hidden" not in finding["message"]


def test_a_bare_byte_for_a_bool_is_told_to_ask_for_zeroext():
    ir = (
        "declare void @f(i1 zeroext)\ndefine void @g(i8 %b) {\n call void @f(i8 %b)\n ret void\n}\n"
    )
    for ident in ("", '!llvm.ident = !{!0}\n!0 = !{!"flang"}\n'):
        source = ir.replace(
            "declare void @f(i1 zeroext)", "define void @f(i1 zeroext %b) { ret void }"
        )
        [finding] = serious(lint(source + ident, triple=X86_64))
        assert finding["severity"] == "warning" and "`zeroext`" in finding["help"]


LONG_D = "_D3std9algorithm9searching__T3all" + "SQBg6format8internal5write" * 15 + "Z3runFiZi"
LONG_CXX = "_ZN5outer3runI" + "N5outer7WrapperI" * 12 + "i" + "EE" * 12 + "EEvh"


@pytest.mark.parametrize(
    ("symbol", "kept"), [(LONG_D, "_D3std9algorithm"), (LONG_CXX, "outer::run<")]
)
def test_a_long_name_never_fills_a_message(symbol, kept):
    ir = (
        f'target triple = "{X86_64}"\ndeclare void @{symbol}(i8 signext)\n'
        f"define void @{symbol}.user() {{\n call void @{symbol}(i8 zeroext 1)\n ret void\n}}\n"
    )
    [finding] = serious(lint(ir))
    assert finding["symbol"] == symbol
    assert kept in finding["message"] and len(finding["message"]) < 170
    headings = [line for line in run("check", "-", stdin=ir).stdout.splitlines() if "-->" in line]
    assert headings and all(len(line) < 130 for line in headings)


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("ns::f(int)", "ns::f(int)"),
        (f"ns::Box<ns::Pair<{'x' * 80}>>::get(int)", "ns::Box<ns::Pair<...>>::get(int)"),
        (f"ns::Box::operator<<({'x' * 80})", "ns::Box::operator<<(...)"),
        (f"ns::Box<{'x' * 80}>::operator->()", "ns::Box<...>::operator->()"),
        (f"ns::Box<{'x' * 80}>::operator>(int)", "ns::Box<...>::operator>(int)"),
    ],
)
def test_brackets_are_emptied_from_the_inside(name, short):
    assert shortened(name) == short


@pytest.mark.parametrize(
    ("callee", "missing"),
    [
        ("long f(long n, long bias) { return n + bias; }", "parameter `bias`"),
        (
            "long f(Pair span) { return span.first + span.last; }",
            "`span.last`, which is read in rsi",
        ),
    ],
)
def test_a_missing_argument_is_named(compiled, callee, missing):
    found = compiled(user("long f(long)", "p->last = f(1)"), callee, "-g")
    assert found["why"].endswith(f"nothing is passed for {missing}")


def test_a_struct_that_is_too_small_to_go_by_address(compiled):
    caller = user("long f(Pair)", "p->last = f(*p)")
    callee = "long f(Grid board) { return board.cells[4]; }"
    found = compiled(caller, callee, "-g", "--target=aarch64-linux-gnu")
    assert found["why"].startswith("the callee takes its first word for an address")
