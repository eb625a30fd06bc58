"""C declarations against their definitions: the finding, its words, and what is read."""

import json
import re
from pathlib import Path

import pytest
from scenes import here, write  # noqa: F401
from support import ROOT, check, run_tool, tool, verdicts

from attrlint.ir.declared import Declared

pytestmark = pytest.mark.usefixtures("here")

RULE = "mismatched-declaration"
COUNT = "int count(long *total) { return *total > 0; }\n"


def project(flags=None, **files):
    """Each keyword is a file, with `_` for its dot."""
    tool("clang-22")
    names = [write(name.replace("_", "."), text) for name, text in files.items()]
    entries = [
        {
            "directory": ".",
            "file": name,
            "arguments": ["cc", *(flags or {}).get(name, ()), "-c", name],
        }
        for name in map(str, names)
        if name.endswith((".c", ".cpp"))
    ]
    report = check(write("compile_commands.json", json.dumps(entries)))
    assert report["errors"] == []
    return report["findings"]


def as_ir(**files):
    for name, text in files.items():
        run_tool("clang-22", "-g", "-O1", "-S", "-emit-llvm", write(f"{name}.c", text))
    return check(*(f"{name}.ll" for name in files))["findings"]


def places(finding):
    return [(each["path"], each["line"]) for each in (finding, *finding["related"])]


def test_the_examples_of_the_page_hold():
    page = (ROOT / "rules" / f"{RULE}.md").read_text()
    definition, bad, good = re.findall(r"```c\n(.*?)```", page, re.DOTALL)
    assert verdicts(project(lib_c=definition, app_c=bad)) == [(RULE, "error")]
    assert project(lib_c=definition, app_c=good) == []
    assert verdicts(as_ir(lib=definition, app=bad)) == [(RULE, "error")]
    assert as_ir(lib=definition, app=good) == []


def test_a_wrong_prototype_is_one_finding_with_the_definition_and_the_calls():
    user = (
        "int main(void) {\n  extern int half(int, int);\n  half(1, 2);\n  return half(3, 4);\n}\n"
    )
    (finding,) = project(app_c=user, lib_c="int half(double x, double y) { return x / y; }")
    assert places(finding) == [("app.c", 2), ("lib.c", 1), ("app.c", 3), ("app.c", 4)]
    assert "parameter 1" in finding["message"] and "`int half(double, double);`" in finding["help"]


def test_in_ir_a_fault_that_the_calls_show_stays_at_the_calls():
    user = "int half(int);\nint main(void) { return half(3); }\n"
    (finding,) = as_ir(app=user, lib="int half(double x) { return x / 2; }")
    assert finding["rule"] == "mismatched-signature"
    assert finding["related"][-1]["message"] == "declared here"


def test_a_callback_that_fits_the_wrong_declaration_is_no_second_finding():
    user = "void each(void (*)(int));\nint n;\nstatic void add(int x) { n += x; }\n"
    user += "int main(void) { each(add); }\n"
    found = project(app_c=user, lib_c="void each(void (*f)(double)) { f(1); }")
    assert verdicts(found) == [(RULE, "error")]


def test_the_help_names_the_header_that_has_the_prototype():
    user = "int count(int *);\nint main(void) { return count(0); }"
    (finding,) = project(
        app_c=user, lib_h="int count(long *);\n", lib_c=f'#include "lib.h"\n{COUNT}'
    )
    assert finding["help"] == "delete this declaration, and include `lib.h`, which declares it"


def test_a_header_that_the_definition_does_not_include_is_blamed_once():
    user = '#include "lib.h"\nint %s(void) { return count(0) + *name; }'
    found = project(
        lib_h="int count(int *);\nextern char *name;\n",
        a_c=user % "main",
        b_c=user % "other",
        lib_c=f"{COUNT}char name[16];",
    )
    assert [(each["symbol"], *places(each)[0]) for each in found] == [
        ("count", "lib.h", 1),
        ("name", "lib.h", 2),
    ]


def test_a_stale_copy_of_a_struct_is_blamed_once_at_its_field():
    found = project(
        app_c="struct cfg {\n  int size;\n  char *name;\n};\n"
        "int get(struct cfg *), set(struct cfg *);\n"
        "int main(void) { return get(0) + set(0); }",
        lib_c="struct cfg { long size; char *name; };\n"
        "int get(struct cfg *c) { return 0; }\nint set(struct cfg *c) { return 0; }",
    )
    assert [places(each)[0] for each in found] == [("app.c", 2)]


def test_another_struct_is_blamed_at_the_declaration():
    (finding,) = project(
        app_c="struct a { float x; };\nint get(struct a *);\nint main(void) { return get(0); }",
        lib_c="struct b { long n, m; };\nint get(struct b *b) { return 0; }",
    )
    assert places(finding)[0] == ("app.c", 2) and "`struct b *`" in finding["message"]


def test_one_header_with_other_macros_is_compared():
    files = {
        "lib_h": "struct s {\n#ifdef TRACE\nlong id;\n#endif\nint n;\n};\nint get(struct s *);\n",
        "app_c": '#include "lib.h"\nint main(void) { struct s s = {1}; return get(&s); }',
        "lib_c": '#include "lib.h"\nint get(struct s *s) { return s->n; }',
    }
    (finding,) = project({"lib.c": ["-DTRACE"]}, **files)
    assert finding["severity"] == "error" and "the same macros" in finding["help"]
    assert project({"lib.c": ["-DTRACE"], "app.c": ["-DTRACE"]}, **files) == []


@pytest.mark.parametrize(
    ("argument", "severity"),
    [
        ("made()", "note"),
        ("&(conn){0}", "warning"),
        ("({ static conn c = {1}; &c; })", "warning"),
        ("malloc(sizeof(conn))", "warning"),
    ],
)
def test_a_struct_may_hide_its_last_fields_from_a_file_that_makes_none(argument, severity):
    header = "typedef struct {\nchar up; long id;\n#ifdef OWN\nlong fd;\n#endif\n} conn;\n"
    found = project(
        lib_h=f"{header}conn *made(void);\nint use(conn *);",
        app_c=f'#include <stdlib.h>\n#include "lib.h"\nint main() {{ return use({argument}); }}',
        lib_c='#define OWN\n#include "lib.h"\nint use(conn *c) { return c->fd; }',
    )
    assert verdicts(found) == [(RULE, severity)]


def test_what_does_no_harm_is_a_note():
    user = "int never(float);\nvoid get(void);\nextern long idle;\nchar *old();\n"
    user += "int main(void) { get(); return !old(); }"
    lib = "int never(int x) { return x; }\nint get(void) { return 1; }\nint idle;\n"
    lib += "long *old(void) { return 0; }"
    assert verdicts(project(app_c=user, lib_c=lib)) == [(RULE, "note")] * 4


def test_right_idioms_and_dead_declarations_are_silent():
    user = """\
#if 0
extern char *name;
#endif
/* extern char *name; */
struct base { int kind; };
struct node { struct base base; long more; };
extern char blob[];
int kind(struct node *);
int first(struct base *);
static int own(int x) { return x; }
int own(int);
int main(void) { return kind(0) + first(0) + *blob + own(1); }
"""
    lib = """\
struct base { int kind; };
char name[4];
struct { long a, b; } blob;
int kind(struct base *b) { return 0; }
int first(int *kind) { return 0; }
double own(double x) { return x; }
"""
    assert project(app_c=user, lib_c=lib) == []


def test_a_declaration_is_found_however_it_is_written():
    user = """\
#define UNUSED __attribute__((unused))
struct rec { int x; };
typedef struct { int x; } box;
extern int
  *first,
  *second[2] UNUSED;
extern void (*third)(int);
extern struct rec *FOURTH;
extern const box *FIFTH UNUSED UNUSED;
extern struct { int x; } *sixth;
extern _Thread_local int seventh;
int eighth(int *);
int main(void) {
  return first || *second || third || FOURTH || FIFTH || sixth || seventh || (long)eighth == 1;
}
"""
    lib = """\
struct other { double a, b; } *FOURTH, *FIFTH, *sixth;
long *first, *second[2];
void (*third)(double);
int seventh;
int eighth(long *n) { return 0; }
"""
    found = {each["symbol"]: each["line"] for each in project(app_c=user, lib_c=lib)}
    names = ["first", "second", "third", "FOURTH", "FIFTH", "sixth", "seventh", "eighth"]
    assert found == dict(zip(names, range(5, 13), strict=True))


def test_cxx_is_compared_where_it_declares_a_c_function():
    user = 'extern "C" int count(%s &);\nint main() { %s n = 1; return count(n); }'
    assert verdicts(project(app_cpp=user % ("int", "int"), lib_c=COUNT)) == [(RULE, "error")]
    assert project(app_cpp=user % ("long", "long"), lib_c=COUNT) == []


def test_a_file_with_a_bom_and_crlf_gives_the_same_places():
    user = "extern char *name;\nint main(void) { extern long n; return *name + n; }\n"
    lib = "char name[16];\nint n;"
    clean = project(app_c=user, lib_c=lib)
    Path("app.c").write_bytes(b"\xef\xbb\xbf" + user.replace("\n", "\r\n").encode())
    saved = check("compile_commands.json")["findings"]
    assert len(clean) == 2 and list(map(places, saved)) == list(map(places, clean))


def test_no_type_is_read_for_a_shared_header_or_a_plain_copy(monkeypatch):
    monkeypatch.setattr(Declared, "excerpt", lambda *_: pytest.fail("a type was read"))
    user = '#include "lib.h"\nint main(void) { return count(&total); }'
    lib = f'#include "lib.h"\nlong total;\n{COUNT}'
    header = "int count(long *);\nextern long total;"
    assert project(lib_h=header, app_c=user, lib_c=lib) == []
    copied = f"{header}\nint main(void) {{ return count(&total); }}"
    assert project(app_c=copied, lib_c=f"long total;\n{COUNT}") == []
