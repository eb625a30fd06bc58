"""Debug-info nodes, and the compilers that a module shows."""

import pytest
from support import X86_64, lint, verdicts

from attrlint.ir.module import Module

STOP = """\
declare {} @_FortranAStopStatement(i32, i1 zeroext, i1 zeroext)
define void @_QQmain() {
  %r = call {} @_FortranAStopStatement(i32 0, i1 false, i1 false)
  unreachable
}
"""


def compile_units(*producers):
    units = [f"!{number}" for number in range(1, len(producers) + 1)]
    return "\n".join([
        "!llvm.module.flags = !{!0}",
        f"!llvm.dbg.cu = !{{{', '.join(units)}}}",
        '!0 = !{i32 2, !"Debug Info Version", i32 3}',
        *map('{} = distinct !DICompileUnit(producer: "{}")'.format, units, producers),
    ])  # fmt: skip


@pytest.mark.parametrize(
    ("sign", "severity"),
    [
        (compile_units("flang version 19.1.7"), "note"),
        ('source_filename = "FIRModule"', "note"),
        (compile_units("flang version 19.1.7", "zig 0.17.1"), "warning"),
        (compile_units("clang (Numba)"), "warning"),
        ("", "warning"),
    ],
    ids=["debug info", "file name", "linked with another", "numba", "none"],
)
def test_flangs_own_calls_are_notes_without_an_ident(sign, severity):
    assert verdicts(lint(STOP + sign, triple=X86_64)) == [("mismatched-extension", severity)] * 2


def test_rustc_is_not_taken_for_clang():
    metadata = Module(compile_units("clang LLVM (rustc version 1.63.0)").encode()).metadata
    assert metadata.compilers == ["rustc version 1.63.0"]


@pytest.mark.parametrize("gap", [" ", "\n  ", " /* a: 1, */ "])
def test_a_node_has_all_its_fields_however_it_is_spaced(gap):
    node = (
        '!0 = distinct !DIDerivedType( extraData: !DIExpression(1, 2) , name: "a, (b)" , '
        "flags: DIFlagPublic | DIFlagBitField , size: 34359738368000 , baseType: ! 1 , scope: !0 )"
    )
    spaced = node.replace(", (b)", "NAME").replace(" ", gap).replace("NAME", ", (b)")
    metadata = Module(f'{spaced}\n!1 = !DIBasicType(name: "int")\n'.encode()).metadata
    [found] = metadata.of_kind("DIDerivedType")
    assert (found.text("name"), found.number("size")) == ("a, (b)", 34359738368000)
    assert found.has_flag("DIFlagPublic") and found.has_flag("DIFlagBitField")
    assert metadata[found.text("baseType")].text("name") == "int"
    assert metadata.position("!0") == (None, "")
