"""A caller and a callee, judged in one module and across a link. "; " stands for a line break."""

from support import X86_64, run_tool

import attrlint


def module(ir, triple=X86_64):
    return f'target triple = "{triple}"\n' + ir.replace("; ", "\n  ") + "\n"


def findings(rule, *modules, triple=X86_64):
    """Of some modules that LLVM accepts, linked."""
    texts = [module(each, triple) for each in modules]
    for text in texts:
        run_tool("llvm-as-22", "-disable-output", stdin=text)
    result = attrlint.check(*texts, link=True, select=rule.split(), jobs=1)
    assert result.errors == []
    return result.findings


def severities(rule, *modules, triple=X86_64):
    return " ".join(each.severity for each in findings(rule, *modules, triple=triple))


def either_way(rule, callee, declaration, caller, triple=X86_64):
    """The severities, which must not depend on whether the two share a module."""
    together = severities(rule, f"{callee}\n{caller}", triple=triple)
    assert severities(rule, callee, f"{declaration}\n{caller}", triple=triple) == together
    return together


MADE_BY_CLANG = '\n!llvm.ident = !{!0}\n!0 = !{!"clang version 22.1.0"}'
