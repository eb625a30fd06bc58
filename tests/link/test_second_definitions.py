"""A second definition never hides a mismatch, and two right programs in one folder are quiet."""

# ruff: noqa: E501 (one line of IR a case)
import pytest
from support import X86_64, check, run_tool, serious


def defines(extension, *more):
    return "\n".join([f"define i32 @w(i8 {extension} %c) {{\n  ret i32 0\n}}", *more])


def calls(extension, caller="main", *more):
    body = f"  %r = call i32 @w(i8 {extension} 1)\n  ret i32 %r"
    return "\n".join([f"define i32 @{caller}() {{\n{body}\n}}", *more])


def uses(extension, caller="main", *more):
    return calls(extension, caller, f"declare i32 @w(i8 {extension})", *more)


def needs(symbol):
    body = f"  call i32 @{symbol}()\n  ret void"
    return f"declare i32 @{symbol}()\ndefine internal void @use() {{\n{body}\n}}"


def has(symbol):
    return f"define i32 @{symbol}() {{\n  ret i32 0\n}}"


def alarms(folder, **modules):
    for name, text in modules.items():
        (folder / f"{name}.ll").write_text(f'target triple = "{X86_64}"\n; {name}\n{text}\n')
    report = check(folder)
    assert report["errors"] == []
    return serious(report["findings"])


def files(finding):
    return [place["path"].rpartition("/")[2] for place in (finding, *finding["related"])]


def test_a_mock_that_agrees_leaves_a_warning_that_names_both(tmp_path):
    [found] = alarms(tmp_path, app=uses("zeroext"), lib=defines("signext"), mock=defines("zeroext"))
    assert (found["rule"], found["severity"]) == ("mismatched-extension", "warning")
    assert files(found) == ["app.ll", "lib.ll", "mock.ll"]


def test_a_call_that_fits_no_definition_is_one_error(tmp_path):
    [found] = alarms(tmp_path, app=uses("zeroext"), a=defines("signext"), b=defines("signext"))
    assert found["severity"] == "error"


HIDDEN = {
    "an older copy of a library that calls itself": {
        "app": uses("zeroext"),
        "old": defines("zeroext", calls("zeroext", "helper")),
        "new": defines("signext", calls("signext", "helper")),
    },
    "an older copy of a library of two files": {
        "app": uses("zeroext"),
        "old_w": defines("zeroext"),
        "old_helper": uses("zeroext", "helper"),
        "new_w": defines("signext"),
        "new_helper": uses("signext", "helper"),
    },
    "a test program with its mock": {
        "app": uses("zeroext"),
        "lib": defines("signext"),
        "test": defines("zeroext", calls("zeroext")),
    },
    "a caller of the real one in the same program": {
        "app": uses("zeroext", "main", needs("other")),
        "other": uses("signext", "other"),
        "lib": defines("signext"),
        "mock": defines("zeroext"),
    },
}


@pytest.mark.parametrize("name", HIDDEN)
def test_the_mismatch_is_not_hidden(name, tmp_path):
    assert "app.ll" in [files(found)[0] for found in alarms(tmp_path, **HIDDEN[name])]


RIGHT = {
    "two programs": {
        "one": uses("zeroext"),
        "one_w": defines("zeroext"),
        "two": uses("signext"),
        "two_w": defines("signext"),
    },
    "two libraries": {
        "one": uses("zeroext", "first"),
        "one_w": defines("zeroext"),
        "two": uses("signext", "second"),
        "two_w": defines("signext"),
    },
    "a program of one file beside another": {
        "one": uses("zeroext", "run"),
        "one_main": has("main"),
        "one_w": defines("zeroext"),
        "two": defines("signext", has("main")),
    },
    "a stale object that the program cannot be using": {
        "app": uses("zeroext", "main", needs("added")),
        "new": defines("zeroext", has("added")),
        "old": defines("signext"),
    },
}


@pytest.mark.parametrize("name", RIGHT)
def test_right_programs_are_quiet(name, tmp_path):
    assert alarms(tmp_path, **RIGHT[name]) == []


@pytest.mark.parametrize(
    ("rule", "app", "real", "mock"),
    [
        (
            "mismatched-variable",
            "@v = external global i32\ndefine i32 @main() {\n %n = load i32, ptr @v\n ret i32 %n\n}",
            "@v = global float 0.0",
            "@v = global i32 0",
        ),
        (
            "false-memory-effects",
            "declare void @f(ptr readonly)\ndefine void @main(ptr %p) {\n call void @f(ptr %p)\n ret void\n}",
            "define void @f(ptr %p) {\n store i8 0, ptr %p\n ret void\n}",
            "define void @f(ptr %p) {\n ret void\n}",
        ),
    ],
)
def test_every_kind_of_fault_is_treated_so(rule, app, real, mock, tmp_path):
    [found] = alarms(tmp_path, app=app, lib=real, mock=mock)
    assert (found["rule"], found["severity"], files(found)[-1]) == (rule, "warning", "mock.ll")


def test_a_stale_object_in_a_real_build_folder(tmp_path):
    sources = {
        "main": "int w(unsigned char); int main(void) { return w(200) != 200; }",
        "old": "int w(unsigned char c) { return c; }",
        "new": "int w(signed char c) { return c; }",
    }
    for name, source in sources.items():
        flags = ["-c", "-Xclang", "-fembed-bitcode=all", "-xc", "-", f"--target={X86_64}"]
        run_tool("clang-22", *flags, "-o", tmp_path / f"{name}.o", stdin=source)
    [found] = serious(check(tmp_path)["findings"])
    assert files(found) == ["main.o", "new.o", "old.o"]
