"""Random C APIs with right Rust bindings, and bindings that are wrong in one place."""

import copy
from dataclasses import dataclass, field

# C, Rust, and the size in bytes where every target agrees on it.
SCALARS = [
    ("char", "c_char", 1), ("uint8_t", "u8", 1), ("_Bool", "bool", 1), ("short", "c_short", 2),
    ("uint16_t", "u16", 2), ("int", "c_int", 4), ("uint32_t", "u32", 4), ("float", "f32", 4),
    ("long long", "c_longlong", 8), ("uint64_t", "u64", 8), ("double", "f64", 8),
    ("long", "c_long", None), ("size_t", "usize", None),
]  # fmt: skip
SIZED = [each for each in SCALARS if each[2]]


@dataclass(eq=False)
class Node:
    """A scalar, pointer, array, struct, union, callback or function. `parts` are its types."""

    kind: str
    parts: list = field(default_factory=list)
    scalar: tuple = ()
    count: int = 0
    labels: list = field(default_factory=list)
    result: "Node | None" = None
    is_packed: bool = False

    def walk(self):
        yield self
        for each in (*self.parts, *filter(None, [self.result])):
            yield from each.walk()


def random_function(rng, depth=3, kind="function"):
    params = [_value(rng, depth - 1) for _ in range(rng.randint(0, 8 if kind == "function" else 3))]
    return Node(kind, params, result=_value(rng, depth - 1) if rng.random() < 0.7 else None)


def _value(rng, depth, in_memory=False):
    kinds = ["scalar"] * 4 + ["pointer", "pointer", "struct", "struct", "union", "callback"]
    kind = rng.choice(kinds + ["array"] * 2 * in_memory) if depth >= 0 else "scalar"
    if kind == "scalar":
        return Node(kind, scalar=rng.choice(SCALARS))
    if kind == "callback":
        return random_function(rng, depth, kind)
    if kind in ("pointer", "array"):
        return Node(kind, [_value(rng, depth - 1)], count=rng.randint(1, 5))
    parts = [_value(rng, depth - 1, True) for _ in range(rng.randint(1, 5))]
    labels = [f"m{rng.getrandbits(32):x}" for _ in parts]
    return Node(kind, parts, labels=labels, is_packed=kind == "struct" and rng.random() < 0.1)


def mutated(function, rng):
    """A copy with one change to a size, an offset or a signature, and that change's name."""
    function = copy.deepcopy(function)
    options = {}
    for node in function.walk():
        for name in _changes(node):
            options.setdefault(name, []).append(node)
    name = rng.choice(sorted(options))
    node = rng.choice(options[name])
    at = rng.randrange(max(len(node.parts), 1))
    match name:
        case "width":
            node.scalar = rng.choice([each for each in SIZED if each[2] != node.scalar[2]])
        case "length":
            node.count += rng.randint(1, 3)
        case "deeper":
            node.parts = [Node("pointer", node.parts)]
        case "fewer fields" | "fewer parameters":
            del node.parts[at], node.labels[at : at + 1]
        case "more fields" | "more parameters":
            node.parts.insert(at, Node("scalar", scalar=rng.choice(SIZED)))
            node.labels.insert(at, "added")
        case "order":
            for each in (node.parts, node.labels):
                each[at], each[at - 1] = each[at - 1], each[at]
        case "packing":
            node.is_packed = not node.is_packed
        case "result":
            node.result = None if node.result else Node("scalar", scalar=rng.choice(SIZED))
    return function, name


def _changes(node):
    sizes = [each.scalar[2] if each.kind == "scalar" else None for each in node.parts]
    if node.kind == "scalar" and node.scalar[2]:
        yield "width"
    if node.kind == "array":
        yield "length"
    # A `size_t` may hold an address.
    if node.kind == "pointer" and not any("usize" in each.scalar for each in node.walk()):
        yield "deeper"
    if node.kind == "struct":
        yield from ["more fields", *["fewer fields", "order"] * (len(node.parts) > 1)]
        yield from ["packing"] * (sizes[:2] in ([1, 2], [1, 4], [2, 4], [1, 8], [2, 8]))
    if node.kind in ("function", "callback"):
        yield from ["result", "more parameters", *["fewer parameters"] * bool(node.parts)]


def in_c(function, name):
    """Every type gets a typedef, so that no declarator nests."""
    lines = []

    def spell(node):
        if node is None or node.kind == "scalar":
            return node.scalar[0] if node else "void"
        parts, result = [spell(each) for each in node.parts], spell(node.result)
        own, params = f"{name}_{len(lines)}", ", ".join(parts) or "void"
        fields = "".join(f"{of} {label}; " for of, label in zip(parts, node.labels, strict=False))
        packed = "__attribute__((packed))" * node.is_packed
        lines.append(
            {
                "function": f"{result} {name}({params});",
                "callback": f"typedef {result} (*{own})({params});",
                "pointer": f"typedef {params} *{own};",
                "array": f"typedef {params} {own}[{node.count}];",
            }.get(node.kind, f"typedef {node.kind} {packed} {{ {fields}}} {own};")
        )
        return own

    spell(function)
    return "\n".join(lines)


def in_rust(function, name):
    lines = []

    def spell(node):
        if node.kind == "scalar":
            return node.scalar[1]
        parts = [spell(each) for each in node.parts]
        signature = f"({', '.join(f'_: {each}' for each in parts)})"
        signature += f" -> {spell(node.result)}" if node.result else ""
        match node.kind:
            case "function":
                return f'extern "C" {{ pub fn {name}{signature}; }}'
            case "callback":
                return f'Option<unsafe extern "C" fn{signature}>'
            case "pointer":
                return f"*mut {parts[0]}"
            case "array":
                return f"[{parts[0]}; {node.count}]"
        own = f"Record{len(lines)}"
        fields = ", ".join(f"{label}: {of}" for label, of in zip(node.labels, parts, strict=True))
        lines.append(
            f"#[repr(C{', packed' * node.is_packed})] #[derive(Clone, Copy)]\n"
            f"pub {node.kind} {own} {{ {fields} }}"
        )
        return own

    declaration = spell(function)
    return "\n".join([*lines, declaration])
