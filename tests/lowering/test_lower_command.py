"""`attrlint lower` and `attrlint.lower`, with the real clang."""

import json
import re
from pathlib import Path

import pytest
from corpus_prototypes import HEADER, NAMES
from support import X86_64, run, run_tool, sample_size, tool

import attrlint
from attrlint.targets import known_targets

WIN64, APPLE = "x86_64-pc-windows-msvc", "aarch64-apple-darwin"
SHAPES = """#include "base.h"
typedef struct { float x, y, z; } Vector3;
void DrawSphere(Vector3 centre, float radius);
#define DECLARE(name) short get_##name(unsigned char index)
DECLARE(width);
int renamed(int used) __asm__("other name");
static inline int twice(int x) { return 2 * included(x); }
struct later;
void incomplete(struct later x);
extern int counter;
#define Sphere DrawSphere
#ifdef _WIN32
void only_on_windows(void);
#endif
"""


@pytest.fixture(autouse=True)
def headers(tmp_path, monkeypatch):
    tool("clang-22")
    monkeypatch.chdir(tmp_path)
    Path("shapes.h").write_text(SHAPES)
    Path("base.h").write_text("int included(int);\n")


def lower(*args, targets=(X86_64,)):
    return run("lower", "--header=shapes.h", *(f"--target={each}" for each in targets), *args)


def test_text_shows_each_target_below_one_prototype():
    result = lower("DrawSphere", targets=[X86_64, APPLE, WIN64])
    assert result.exit_code == 0
    text = re.sub(" +", " ", result.stdout)
    assert text.count("void DrawSphere(Vector3 centre, float radius)\n --> shapes.h:3\n") == 1
    for line in (
        "declare void @DrawSphere(<2 x float>, float, float)",
        "centre.x, .y 0-7 1: <2 x float> xmm0",
        "radius 0-3 3: float xmm2",
        "declare void @DrawSphere([3 x float], float)",
        "centre.z 8-11 1[2]: float v2",
        "centre 0-11 1: the address of a copy rcx, as an address",
        "radius 0-3 2: float xmm1",
    ):
        assert f" {line}\n" in text


def test_json_has_each_piece_and_field():
    document = json.loads(lower("DrawSphere", "--format=json").stdout)
    [function] = document["functions"]
    centre = function["parameters"][0]
    assert (function["target"], function["path"], function["line"]) == (X86_64, "shapes.h", 3)
    assert [(f["path"], f["offset"], f["size"]) for f in centre["fields"]] == [
        (".x", 0, 4), (".y", 4, 4), (".z", 8, 4),
    ]  # fmt: skip
    assert centre["pieces"][1] == {
        "parameter": 2, "indices": [], "type": "float", "offset": 8, "size": 4,
        "travels": [{"offset": 8, "size": 4, "register": "xmm1", "at": 0, "is_address": False}],
    }  # fmt: skip


def test_without_names_it_takes_the_headers_own_functions_and_names_the_rest():
    result = lower("--format=llvm")
    assert result.exit_code == 0
    assert re.findall(r"^declare .*", result.stdout, re.MULTILINE) == [
        "declare void @DrawSphere(<2 x float>, float, float)",
        "declare signext i16 @get_width(i8 zeroext)",
        'declare i32 @"other name"(i32)',
    ]
    assert "(`twice`): each is static" in result.stderr
    assert "(`incomplete`): each takes or returns an incomplete type" in result.stderr
    assert "declare i32 @included(i32)" in lower("included").stdout


def test_a_name_that_is_no_function_is_status_2_and_the_others_are_shown():
    result = lower("DrawSpher", "Sphere", "twice", "counter", "incomplete", "get_width")
    assert result.exit_code == 2
    assert "@get_width" in result.stdout
    assert result.stderr.replace("attrlint: shapes.h: ", "").splitlines() == [
        "no function `DrawSpher` is declared; did you mean `DrawSphere`?",
        "`Sphere` is a macro; name the function that it calls",
        "`twice` is static, so there is no symbol to declare",
        "`counter` is a variable",
        "`incomplete` takes or returns an incomplete type; add the header that defines it",
    ]


def test_a_part_of_a_module_is_not_written():
    result = lower("DrawSphere", "missing", "--format=llvm", "--output=shapes.ll")
    assert result.exit_code == 2
    assert not Path("shapes.ll").exists()


def test_an_error_names_the_targets_that_it_is_about():
    result = lower("only_on_windows", "--format=json", targets=[X86_64, WIN64, "nonsense"])
    document = json.loads(result.stdout)
    assert result.exit_code == 2
    assert [each["target"] for each in document["functions"]] == [WIN64]
    first, second = (each["message"] for each in document["errors"])
    assert "nonsense" in first
    assert second.startswith(f"on {X86_64}, no function `only_on_windows`")


@pytest.mark.parametrize("flags", [["--header=lost.h"], ["--header=shapes.h", "--clang=no-clang"]])
def test_a_missing_header_or_clang_is_as_for_check(flags):
    checked = run("check", "-", f"--target={X86_64}", *flags, stdin="declare void @f()")
    lowered = run("lower", f"--target={X86_64}", *flags)
    assert (lowered.exit_code, lowered.stdout, lowered.stderr) == (2, "", checked.stderr)


def test_bad_requests():
    assert "--header" in run("lower", "f").stderr
    assert json.loads(run("lower", "--format=json").stdout)["errors"]
    assert "give --target once" in lower("--format=llvm", targets=[X86_64, WIN64]).stderr
    assert lower("--output=base.h").exit_code == 2
    assert Path("base.h").read_text() == "int included(int);\n"
    Path("all.h").write_text('#include "base.h"\n')
    umbrella = run("lower", "--header=all.h")
    assert umbrella.exit_code == 2
    assert "name the functions" in umbrella.stderr


def test_the_configuration_gives_headers_and_a_target_to_the_command_only():
    Path("attrlint.toml").write_text(f'headers = ["shapes.h"]\ntarget = "{WIN64}"\n')
    assert "@DrawSphere(ptr, float)" in run("lower", "DrawSphere").stdout
    with pytest.raises(attrlint.UsageError, match="header"):
        attrlint.lower("DrawSphere")


def test_a_callback_is_lowered_with_the_function_that_takes_it():
    [function] = attrlint.lower("on_paint", headers=[HEADER], target=X86_64).functions
    [callback] = function.callbacks
    assert callback.declaration == "declare i32 @callback(<2 x float>, float, float)"
    assert [piece.offset for piece in callback.parameters[0].pieces] == [0, 8]
    text = run("lower", "on_paint", "--header", HEADER, "--target", X86_64).stdout
    assert f"for `callback`, define a function like:\n    {callback.declaration}\n" in text


def test_a_header_that_only_cpp_can_read():
    Path("cpp.h").write_text(
        'extern "C" { struct P { float x, y; }; void move(P to, bool now); }\n'
    )
    [function] = attrlint.lower(headers=["cpp.h"], target=X86_64).functions
    assert function.declaration == "declare void @move(<2 x float>, i1 zeroext)"
    assert [each.name for each in function.parameters] == ["to", "now"]


def test_flags_that_change_the_convention_change_the_registers():
    def registers(*flags):
        [function] = attrlint.lower(
            "DrawSphere", headers=["shapes.h"], target="riscv64-linux-gnu", clang_args=flags
        ).functions
        return [each.register for each in function.parameters[1].pieces[0].travels]

    assert (registers(), registers("-mabi=lp64")) == (["fa0"], ["a2"])


ODD = """struct empty {};
struct high { long long : 64; double d; };
struct spread { float a; _Alignas(8) float b; };
struct over { _Alignas(16) float a; float b, c, d; };
struct handle { void *p; };
struct pair { void *p; long long n; };
struct big { char b[2000]; };
struct empty nothing(struct empty e, int x);
struct high high(struct high h, double after);
void spread(struct spread s);
void over(struct over o);
void addresses(struct pair a, long long n, struct handle h, struct pair b);
void padded(int a, struct high h);
void big(struct big b, int after);
"""


@pytest.mark.parametrize(
    ("triple", "expected"),
    [
        (X86_64, {
            "nothing": [("ignored", []), ("direct", [(1, 0, 4)])],
            "high": [("direct", [(1, 8, 8)]), ("direct", [(2, 0, 8)])],
            "addresses": [
                ("direct", [(1, 0, 8), (2, 8, 8)]), ("direct", [(3, 0, 8)]),
                ("direct", [(4, 0, 8)]), ("direct", [(5, 0, 8), (6, 8, 8)]),
            ],
        }),
        (WIN64, {
            "addresses": [
                ("indirect", [(1, 0, 16)]), ("direct", [(2, 0, 8)]),
                ("direct", [(3, 0, 8)]), ("indirect", [(4, 0, 16)]),
            ],
        }),
        ("riscv64-linux-gnu", {"spread": [("direct", [(1, 0, 4), (2, 8, 4)])]}),
        ("mips-linux-gnu", {
            "spread": [("direct", [(1, 0, 4), (2, 4, 4), (3, 8, 4), (4, 12, 4)])],
            "big": [("direct", [(n + 1, 4 * n, 4) for n in range(500)]), ("direct", [(501, 0, 4)])],
        }),
    ],
)  # fmt: skip
def test_values_that_are_dropped_moved_or_look_like_addresses(triple, expected):
    Path("odd.h").write_text(ODD)
    result = attrlint.lower(headers=["odd.h"], target=triple)
    assert result.errors == []
    found = {
        function.name: [
            (value.passing, [(p.parameter, p.offset, p.size) for p in value.pieces])
            for value in function.parameters
        ]
        for function in result.functions
    }
    assert {name: found[name] for name in expected} == expected


def test_an_alignment_on_the_stack_is_kept():
    Path("odd.h").write_text(ODD)
    [function] = attrlint.lower("over", headers=["odd.h"], target="aarch64-linux-gnu").functions
    assert function.declaration == "declare void @over([4 x float] alignstack(16))"


@pytest.mark.slow
@pytest.mark.parametrize(
    "triple",
    sample_size(
        ["wasm32-unknown-unknown", "mips-unknown-linux-gnu"],
        [target.triple for target in known_targets()],
    ),
)
def test_the_corpus_lowers_to_a_module_that_llvm_accepts(triple):
    result = run("lower", "--header", HEADER, "--target", triple, "--format=llvm")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.count("\ndeclare ") == len(NAMES) > 300
    run_tool("llvm-as-22", "--disable-output", stdin=result.stdout)
