"""`check --header`: functions that are passed or stored where the header has a function pointer."""

import pytest
from scenes import here, write  # noqa: F401
from support import X86_64, check, run_tool, serious, tool

pytestmark = pytest.mark.usefixtures("here")

HEADER = """\
#include <stdarg.h>
typedef struct { float x, y; } Vector2;
struct big { long long a, b, c; };
struct ops { long long size; struct { double (*read)(void *, int); } io; };
struct method { int (*call)(void *); int flags; };
union action { void (*plain)(int); void (*rich)(double); };
void on_move(void (*moved)(Vector2));
void on_big(Vector2 first, struct big (*make)(struct big, signed char));
void on_log(void (*log)(const char *, va_list));
void mount(const struct ops *ops);
void add(struct method *method);
void act(union action *action);
void connect(void (*any)(void));
extern int (*hook)(double);
"""
USER = """\
#include "api.h"
volatile double sink;
static void moved(MOVED v) { sink = v.y; }
static struct big make(struct big b, MADE c) { b.a = c; return b; }
static void say(const char *text, SAID more) { sink = *text + (more != 0); }
static READ get(void *p, int n) { return n; }
static int hooked(HOOKED x) { return x; }
static int with_more(void *p, void *more) { return more != 0; }
static void rich(double x) { sink = x; }
static void wrap(void *f) { on_move(f); }
static const struct ops table = {1, {(void *)get}};
int main(void) {
  struct method method = {(void *)with_more, 1};
  union action action = {.rich = rich};
  wrap(moved); on_big((Vector2){0}, (void *)make); on_log((void *)say); mount(&table);
  add(&method); act(&action); connect((void *)rich);
  hook = (void *)hooked;
}
"""
RIGHT = {"MOVED": "Vector2", "MADE": "signed char", "SAID": "va_list", "READ": "double"}
WRONG = {"MOVED": "struct { double x, y; }", "MADE": "float", "SAID": "double", "READ": "int"}


def compiled(types, *flags):
    write("api.h", HEADER)
    defines = (f"-D{name}={of}" for name, of in types.items())
    run_tool("clang-22", "-w", "-S", "-emit-llvm", *defines, *flags, write("app.c", USER))
    report = check("app.ll", "--header", "api.h")
    assert report["errors"] == []
    return serious(report["findings"])


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_wrong_callback_is_one_finding(level):
    found = compiled(WRONG | {"HOOKED": "int"}, level)
    assert {each["rule"] for each in found} == {"mismatched-callback"}
    assert sorted(each["symbol"] for each in found) == ["get", "hooked", "make", "moved", "say"]
    (field,) = (each for each in found if each["symbol"] == "get")
    assert "`ops.io.read`" in field["help"] and field["related"][-1]["line"] == 4


@pytest.mark.parametrize("triple", [X86_64, "i686-pc-windows-msvc", "s390x-linux-gnu"])
def test_right_callbacks_are_silent(triple):
    assert compiled(RIGHT | {"HOOKED": "double"}, f"--target={triple}") == []


@pytest.mark.parametrize(("of", "status"), [("{ float, float }", 1), ("<2 x float>", 0)])
def test_a_front_ends_callback_must_take_a_struct_as_c_passes_it(of, status):
    tool("clang-22")
    write("api.h", HEADER)
    text = f"""\
target triple = "{X86_64}"
@last = global {of} zeroinitializer
declare void @on_move(ptr)
define internal void @moved({of} %v) {{
  store {of} %v, ptr @last
  ret void
}}
define void @go() {{
  call void @on_move(ptr @moved)
  ret void
}}
"""
    assert check(write("app.ll", text), "--header", "api.h")["status"] == status


def test_a_struct_on_the_stack_is_followed_into_a_real_library():
    text = "#include <zlib.h>\nstatic void *get(void *p, double n) { return (char *)p + (int)n; }\n"
    text += "int main(void) { z_stream z = {0}; z.zalloc = (void *)get; return inflateInit(&z); }"
    run_tool("clang-22", "-S", "-emit-llvm", write("app.c", text))
    (finding,) = check("app.ll", "--header", "zlib.h")["findings"]
    assert (finding["rule"], finding["symbol"]) == ("mismatched-callback", "get")
