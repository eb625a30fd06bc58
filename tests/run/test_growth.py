"""Work grows linearly with the input. It is counted in Python's calls, since time is noisy."""

import cProfile
import pstats

import pytest
from support import X86_64

import attrlint

RET = "\n  ret void\n}\n"
CALLBACKS = "".join(f"define void @{name}(i8 signext %x) {{{RET}" for name in ("a", "b"))
RUN = f"define void @run(ptr %f) {{\n  call void %f(i8 zeroext 1){RET}"
USER = f"{CALLBACKS}declare void @run(ptr)\n"
BIG = "define void @big(ptr %p, i1 %c) {\n"
# The reader takes another way through a very long line, so that must hold at every size.
LONG = "b" * 100
BRANCH = "  br i1 %c, label %a$I, label %b$I\na$I:\n  {}\n  br label %b$I\nb$I:\n"

# Each program's modules. What is between `<<` and `>>` is repeated, with `$I` counting from 0
# and `$J` from 1; `$N` is how often.
PROGRAMS = {
    "many callbacks for one function": [
        "declare void @run(ptr)\n"
        f"<<define void @c$I(i8 signext %x) {{\n  call void @run(ptr @c$I){RET}>>",
        RUN,
    ],
    "one callback for many functions": [
        f"{CALLBACKS}<<declare void @r$I(ptr)\n>>{BIG}<<  call void @r$I(ptr @a)\n>>{RET}",
        f"<<{RUN.replace('@run', '@r$I')}>>",
    ],
    "a chain of choices": [
        f"{USER}{BIG}  %s0 = select i1 %c, ptr @a, ptr @b\n"
        f"<<  %s$J = select i1 %c, ptr @a, ptr %s$I\n>>  call void @run(ptr %s$N){RET}",
        RUN,
    ],
    "a wide phi": [
        f"{USER}{BIG}<<  br i1 %c, label %e, label %{LONG}$I\n{LONG}$I:\n>>  br label %e\ne:\n"
        f"  %f = phi ptr <<[ @a, %{LONG}$I ], >>[ @a, %0 ]\n  call void @run(ptr %f){RET}",
        RUN,
    ],
    "a choice that is loaded often": [
        f"{USER}{BIG}  %s = alloca ptr\n  %f = select i1 %c, ptr @a, ptr @b\n"
        "  store ptr %f, ptr %s\n<<  %l$I = load ptr, ptr %s\n  call void @run(ptr %l$I)\n>>"
        f"  call void @run(ptr @a){RET}",
        RUN,
    ],
    "undef for many functions": [
        f"<<declare void @u$I(i32)\n>>{BIG}<<  call void @u$I(i32 undef)\n>>{RET}",
        f"<<define void @u$I(i32 noundef %x) {{{RET}>>",
    ],
    "many calls that promise the same": [
        f"define void @w(ptr %p) {{\n<<  store i8 0, ptr %p\n>>{RET}"
        f"{BIG}<<  call void @w(ptr readonly %p)\n>>{RET}"
    ],
    "many captures": [
        "<<@g$I = global ptr null\n>>define void @big(ptr nocapture %p) {\n"
        f"<<  store ptr %p, ptr @g$I\n>>{RET}"
    ],
    "writes to a constant in many blocks": [
        f"@k = constant i32 0\n{BIG}<<{BRANCH.format('store i32 1, ptr @k')}>>{RET}"
    ],
    "many variables": [
        "<<@k$I = global i32 0\n>>",
        f"<<@k$I = external global i64\n>>{BIG}<<  store i64 1, ptr @k$I\n>>{RET}",
    ],
    "many small objects": [
        f"<<declare void @s$I(ptr)\n>>{BIG}  %a = alloca i32\n<<  call void @s$I(ptr %a)\n>>{RET}",
        f"<<define void @s$I(ptr dereferenceable(64) %p) {{{RET}>>",
    ],
    "many integers for pointers": [
        f"<<declare void @d$I(i64)\n>>{BIG}<<  call void @d$I(i64 5)\n>>{RET}",
        f"<<define void @d$I(ptr %p) {{\n  store i8 0, ptr %p{RET}>>",
    ],
    "many tail calls": [
        f"declare void @u(ptr)\n{BIG}<<  %a$I = alloca i8\n  tail call void @u(ptr %a$I)\n>>{RET}"
    ],
    "many wrong declarations": [
        f"<<declare void @u$I(i8 zeroext)\n>>{BIG}<<  call void @u$I(i8 zeroext -1)\n>>{RET}",
        "<<define i8 @u$I(i8 signext %x) {\n  ret i8 %x\n}\n>>",
    ],
}


def expanded(template, count):
    text, *rest = template.replace("$N", str(count)).split("<<")
    for repeated, _, after in (each.partition(">>") for each in rest):
        copies = (repeated.replace("$I", str(n)).replace("$J", str(n + 1)) for n in range(count))
        text += "".join(copies) + after
    return f'target triple = "{X86_64}"\n{text}'


@pytest.mark.parametrize("program", PROGRAMS)
def test_twice_the_input_is_twice_the_work(program, tmp_path):
    def calls(count):
        for index, template in enumerate(PROGRAMS[program]):
            (tmp_path / f"{index}.ll").write_text(expanded(template, count))
        with cProfile.Profile() as profile:
            result = attrlint.check(tmp_path, link=True, jobs=1)
        assert result.findings and not result.errors
        return pstats.Stats(profile).total_calls

    # The first run pays for imports.
    _, small, medium, large = map(calls, (40, 40, 80, 160))
    assert large - medium < 2.2 * (medium - small)
