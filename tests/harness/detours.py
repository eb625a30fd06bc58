"""Rewrite IR so that each operand takes a detour that leaves its value as it is."""

import re
from itertools import count

VALUE = r"[%@][\w.]+|null|undef|poison|-?\d+"
TYPE = r"ptr(?: addrspace\(\d+\))?|i\d+|float|double"
ATTRIBUTES = r"(?: (?:align \d+|\w+\([^()]*\)|(?!null|undef|poison)[a-z_]+))*"
OPERAND = re.compile(rf"(?<=[ (])({TYPE})({ATTRIBUTES}) ({VALUE})(?=[,)]|$)")
CALLEE = re.compile(r"@(?!llvm\.)[\w.]+(?=\()")
CONSUMER = re.compile(r" +(?:%[\w.]+ = )?(?:(?:tail |musttail )?call|store|load|ret) ")


def through_local(name, of_type, value, space):
    slot = f"ptr{space} %{name}.slot"
    return [
        f"%{name}.slot = alloca {of_type}" + (f",{space}" if space else ""),
        f"store {of_type} {value}, {slot}",
        f"%{name} = load {of_type}, {slot}",
    ]


def through_field(name, of_type, value, space):
    """Of a local struct, in which it replaces another value."""
    struct, field = f"{{ i64, {of_type} }}", f"ptr{space} %{name}.field"
    return [
        f"%{name}.slot = alloca {struct}" + (f",{space}" if space else ""),
        f"%{name}.field = getelementptr {struct}, ptr{space} %{name}.slot, i32 0, i32 1",
        f"store {of_type} zeroinitializer, {field}",
        f"store {of_type} {value}, {field}",
        f"store i64 7, ptr{space} %{name}.slot",
        f"%{name} = load {of_type}, {field}",
    ]


def through_select(name, of_type, value, _space):
    return [
        f"%{name}.flag = load i1, ptr @flag",
        f"%{name} = select i1 %{name}.flag, {of_type} {value}, {of_type} {value}",
    ]


def through_phi(name, of_type, value, _space):
    return [
        f"br label %{name}.a\n{name}.a:",
        f"%{name}.flag = load i1, ptr @flag",
        f"br i1 %{name}.flag, label %{name}.b, label %{name}.c\n{name}.b:",
        f"br label %{name}.c\n{name}.c:",
        f"%{name} = phi {of_type} [ {value}, %{name}.a ], [ {value}, %{name}.b ]",
    ]


def through_cast(name, of_type, value, _space):
    if of_type != "ptr":
        return [f"%{name} = bitcast {of_type} {value} to {of_type}"]
    return [f"%{name}.n = ptrtoint ptr {value} to i64", f"%{name} = inttoptr i64 %{name}.n to ptr"]


def past_comment(name, of_type, value, _space):
    comment = f"; store ptr %{name}, " + "x" * 70_000
    return [comment, f"%{name} = bitcast {of_type} {value} to {of_type} {comment}", comment]


DETOURS = [through_local, through_field, through_select, through_phi, through_cast, past_comment]


def rerouted(ir, choose, callees=False, keep=()):
    """`choose()` gives the detours for one operand of a call, `load`, `store` or `ret`."""
    names, lines = (f"d{n}" for n in count()), []
    space = " addrspace(5)" if "amdgcn" in ir else ""

    def reroute(of_type, value):
        if value in keep:
            return value
        for detour in choose():
            name = next(names)
            lines.extend(f"  {line}" for line in detour(name, of_type, value, space))
            value = f"%{name}"
        return value

    for line in ir.splitlines():
        # Nothing may come between a `musttail` call and its `ret`.
        if CONSUMER.match(line) and "musttail" not in lines[-1] and "@llvm." not in line:
            line = OPERAND.sub(lambda m: f"{m[1]}{m[2]} {reroute(m[1], m[3])}", line)
            line = CALLEE.sub(lambda m: reroute("ptr", m[0]), line) if callees else line
        lines.append(line)
    return "\n".join([*lines, "@flag = external global i1", ""])
