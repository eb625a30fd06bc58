"""Random signatures, each as a definition and as a call, and what `llc` makes of them."""

import random
from typing import NamedTuple

from oracles.fast_isel import RejectedError, misses

PRELUDE = "declare i32 @__gxx_personality_v0(...)\n"

_COMMON = ["i32", "i32", "ptr", "ptr", "i64", "float", "double", "i8", "i16", "i1"]
_RARE = [
    "i7", "i24", "i48", "i128", "half", "fp128", "<4 x i32>", "<2 x double>", "<4 x float>",
    "<16 x i8>", "<2 x i64>", "<2 x float>", "<8 x i32>", "{ i32, i32 }", "{ ptr, i64 }", "{ i32 }",
    "{ double, double }", "{ i64, i1 }", "{ float, i32 }", "[2 x i64]", "[4 x float]", "[3 x i32]",
    "[16 x i32]", "{ i64, i64, i64, i64 }",
]  # fmt: skip
_POOLS = [_COMMON, _COMMON, ["i32", "ptr"], ["i32", "ptr", "float", "double"], ["float", "double"]]
_BYVAL_SIZES = [1, 4, 8, 16, 17, 24, 32, 33, 64, 200]
_HINTS = ["noalias", "nonnull", "noundef", "align 8", "byref(i32)"]
_POINTER_ATTRIBUTES = [
    "byval", "byval", "sret", "inreg", "nest", "swiftself", "swifterror", "swiftasync",
]  # fmt: skip
_FORMS = ["direct"] * 8 + ["inherited"] * 3 + ["indirect", "invoke", "tail", "tail-early"]


class Machine(NamedTuple):
    """One configuration of `llc`, and what may be tried on it."""

    triple: str
    conventions: tuple[str, ...]
    flags: tuple[str, ...] = ()
    # Function attributes that every definition gets.
    attributes: str = ""
    # Beyond the usual ones.
    extra_types: tuple[str, ...] = ()
    extra_attributes: tuple[str, ...] = ()
    # Types and attributes that the back end rejects or crashes on.
    rejected: tuple[str, ...] = ()
    # Sites that always fall back, and so are never reported.
    unreported: tuple[str, ...] = ()


class Argument(NamedTuple):
    type: str
    attribute: str = ""
    # "value", "constant", "trunc" or "shared-trunc".
    operand: str = "value"


class Probe(NamedTuple):
    params: tuple[Argument, ...]
    result: Argument
    convention: str = ""
    # What a variadic call adds; None if the signature is fixed.
    extras: tuple[Argument, ...] | None = None
    form: str = "direct"


def random_probes(machine, count, seed):
    rng = random.Random(f"{seed} {machine}")
    return [_random_probe(rng, machine) for _ in range(count)]


def module(machine, probes, version):
    """IR with `@def<n>`, which has a probe's signature, and `@use<n>`, which calls `@ext<n>`."""
    functions = "".join(_definition(n, p, version) + _caller(n, p) for n, p in probes.items())
    attributes = f"attributes #0 = {{ noinline {machine.attributes} }}\n"
    return f'target triple = "{machine.triple}"\n{PRELUDE}{functions}{attributes}'


def observe(machine, probes, version):
    """Each probe's fallbacks as (function, site). A probe that `llc` rejects is left out."""
    try:
        found = misses(version, module(machine, probes, version), *machine.flags)
    except RejectedError:
        if len(probes) == 1:
            return {}
        items = list(probes.items())
        halves = dict(items[: len(items) // 2]), dict(items[len(items) // 2 :])
        return observe(machine, halves[0], version) | observe(machine, halves[1], version)
    sites = {n: set() for n in probes}
    for miss in found:
        is_probed = miss.site != "call" or "@ext" in miss.remark or "%fn" in miss.remark
        if is_probed and miss.site not in ("other", *machine.unreported):
            sites[int(miss.function[3:])].add((miss.function[:3], miss.site))
    return sites


def _random_probe(rng, machine):
    # Most wild signatures fall back somewhere, so tame ones keep the other answer frequent too.
    wildness = rng.choice([0, 0.05, 0.15, 0.5])
    pool = rng.choice(_POOLS)
    count = rng.choice([0, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 9, 12, 16])
    params = []
    for _ in range(count):
        argument = _random_argument(rng, machine, pool, wildness)
        params.append(_with_attribute(rng, machine, argument, params, count))
    result = _random_argument(rng, machine, pool, 2 * wildness)
    if rng.random() < 0.25 or any(each.attribute.startswith("sret") for each in params):
        result = Argument("void")
    convention = rng.choice(machine.conventions) if rng.random() < 0.2 else ""
    extras = None
    if not convention and "inalloca" not in str(params) and rng.random() < 0.1:
        extras = tuple(
            _random_argument(rng, machine, pool, wildness) for _ in range(rng.randrange(4))
        )
    return Probe(tuple(params), result, convention, extras, rng.choice(_FORMS))


def _random_argument(rng, machine, pool, wildness):
    rare = [each for each in (*_RARE, *machine.extra_types) if each not in machine.rejected]
    of = rng.choice(rare if rng.random() < wildness else pool)
    if of[0] != "i":
        return Argument(of)
    operands = ["value", "value", "constant"] + ["trunc", "shared-trunc"] * (of == "i1")
    return Argument(of, rng.choice(["", "", "signext", "zeroext"]), rng.choice(operands))


def _with_attribute(rng, machine, argument, earlier, count):
    if argument.type == "i32" and rng.random() < 0.03:
        return argument._replace(attribute="inreg")
    if argument.type != "ptr" or rng.random() > 1.2 / (count + 1):
        return argument
    name = rng.choice([*_POINTER_ATTRIBUTES, *machine.extra_attributes, rng.choice(_HINTS)])
    if name == "byval":
        return Argument("ptr", f"byval([{rng.choice(_BYVAL_SIZES)} x i8]) align 4")
    is_misplaced = {"sret": len(earlier) > 1, "inalloca": len(earlier) < count - 1}.get(name)
    if is_misplaced or name in machine.rejected or any(name in e.attribute for e in earlier):
        return argument
    return Argument("ptr", f"{name}(i32)" if name in ("sret", "inalloca") else name)


def _header(probe, name, with_names):
    params = [
        f"{each.type} {each.attribute} {f'%p{i}' * with_names}"
        for i, each in enumerate(probe.params)
    ]
    listed = ", ".join(params + ["..."] * (probe.extras is not None))
    return f"{probe.convention} {probe.result.attribute} {probe.result.type} @{name}({listed})"


def _definition(n, probe, version):
    """The `ret` has a block to itself, since a miss hides all that is above it."""
    of, header = probe.result.type, _header(probe, f"def{n}", True)
    if version > 14:
        # It would switch FastISel off for every later probe.
        header = header.replace("swiftasync", "")
    load = "" if of == "void" else f"%v = load {of}, ptr null"
    value = "" if of == "void" else "1" if probe.result.operand == "constant" else "%v"
    return f"define {header} #0 {{\n{load}\nbr label %probe\nprobe:\nret {of} {value}\n}}\n"


def _caller(n, probe):
    arguments = (*probe.params, *(probe.extras or ()))
    entry, block, listed = [], [], []
    for i, each in enumerate(arguments):
        if each.attribute == "swifterror":
            entry.append(f"%a{i} = alloca swifterror ptr")
        elif each.operand.endswith("trunc"):
            entry.append(f"%w{i} = load i8, ptr null")
            block.append(f"%a{i} = trunc i8 %w{i} to i1")
            block += [f"store i1 %a{i}, ptr null"] * (each.operand == "shared-trunc")
        else:
            entry.append(f"%a{i} = load {each.type}, ptr null")
        attribute = "" if probe.form == "inherited" and i < len(probe.params) else each.attribute
        listed.append(f"{each.type} {attribute} {'1' if each.operand == 'constant' else f'%a{i}'}")
    types = ", ".join([each.type for each in probe.params] + ["..."] * (probe.extras is not None))
    callee = "%fn" if probe.form == "indirect" else f"@ext{n}"
    result = f"{probe.convention} {probe.result.attribute} {probe.result.type}"
    call = f"{result} ({types}) {callee}({', '.join(listed)})"
    name = "" if probe.result.type == "void" else "%r = "
    ending = {
        "invoke": f"{name}invoke {call} to label %exit unwind label %pad\n"
        "pad:\n%e = landingpad { ptr, i32 } cleanup\nunreachable\nexit:",
        "tail": f"{name}tail call {call}",
        "tail-early": f"{name}tail call {call}\nbr label %exit\nexit:",
    }.get(probe.form, f"{name}call {call}\nbr label %exit\nexit:")
    personality = "personality ptr @__gxx_personality_v0" * (probe.form == "invoke")
    lines = [
        f"declare {_header(probe, f'ext{n}', False)}",
        f"define void @use{n}(ptr %fn) #0 {personality} {{",
        *entry, "br label %probe", "probe:", *block, ending, "ret void", "}\n",
    ]  # fmt: skip
    return "\n".join(lines)
