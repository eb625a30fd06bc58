"""clang's answers about a header are kept, and never outlive a change to what they came from."""

import pytest
from scenes import write
from support import X86_64, check, tool

from attrlint.source.languages.c import probe

CALLER = f"""\
target triple = "{X86_64}"
declare void @f(i8 signext)
define void @main() {{
  call void @f(i8 signext 1)
  ret void
}}
"""
FLAGS = "--header", "api.h", "-I", "first", "-I", "second"


@pytest.fixture
def probes(monkeypatch):
    tool("clang-22")
    asked, ask = [], probe.ask
    monkeypatch.setattr(probe, "ask", lambda *args: asked.append(args) or ask(*args))
    write("app.ll", CALLER)
    write("api.h", "#include <byte.h>\nvoid f(byte);")
    write("second/byte.h", "#ifndef SIGN\n#define SIGN signed\n#endif\ntypedef SIGN char byte;")
    return asked


def test_an_unchanged_header_is_probed_once(probes):
    first = check("app.ll", *FLAGS, "-DSIGN=unsigned")
    assert (check("app.ll", *FLAGS, "-DSIGN=unsigned"), len(probes)) == (first, 1)
    assert first["status"] == 1


@pytest.mark.parametrize(
    ("path", "text", "flags"),
    [
        ("second/byte.h", "typedef unsigned char byte;", []),
        ("first/byte.h", "typedef unsigned char byte;", []),
        ("unused.h", "", ["-DSIGN=unsigned"]),
        ("unused.h", "", ["--clang-arg=-Dsigned=unsigned"]),
        ("app.ll", CALLER.replace("signext", "zeroext"), []),
    ],
)
def test_a_change_is_seen(probes, path, text, flags):
    assert check("app.ll", *FLAGS)["status"] == 0
    write(path, text)
    assert check("app.ll", *FLAGS, *flags)["status"] == 1


def test_variables_are_read_once_a_header_is_given(probes):
    write("app.ll", f'target triple = "{X86_64}"\n@v = global i8 0')
    write("api.h", "extern int v;")
    assert [check("app.ll", *flags)["status"] for flags in ((), FLAGS)] == [0, 1]
