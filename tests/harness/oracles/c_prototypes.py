"""Random C prototypes, written as a C caller, a C callee and their Rust equivalents."""

from typing import NamedTuple

SCALARS = {
    "_Bool": "bool", "signed char": "i8", "unsigned char": "u8", "short": "i16",
    "unsigned short": "u16", "__INT32_TYPE__": "i32", "__UINT32_TYPE__": "u32", "long long": "i64",
    "float": "f32", "double": "f64", "void *": "*mut u8",
}  # fmt: skip
PROMOTED = ("__INT32_TYPE__", "long long", "double", "void *")

# Enough of the language for rustc to compile for a target whose library is not installed.
RUST_PRELUDE = """
#![feature(no_core, lang_items)]
#![no_core]
#![allow(warnings)]
#[lang = "pointee_sized"] pub trait PointeeSized {}
#[lang = "meta_sized"] pub trait MetaSized: PointeeSized {}
#[lang = "sized"] pub trait Sized: MetaSized {}
#[lang = "copy"] pub trait Copy {}
#[lang = "drop_in_place"] unsafe fn drop_in_place<T>(_: *mut T) {}
impl<T: Copy, const N: usize> Copy for [T; N] {}
""" + "".join(f"impl Copy for {name} {{}}\n" for name in SCALARS.values())


class Record(NamedTuple):
    keyword: str
    name: str
    # Each is a type and an array length, or 0 for a plain field.
    fields: list


class Prototype(NamedTuple):
    name: str
    result: str
    params: list
    # The types passed through `...`; None if it is not variadic.
    extra: list | None


class Program:
    def __init__(self, rng, count, most_params=10):
        self.records = []
        for n in range(30):
            kinds = rng.choice(
                [list(SCALARS), list(SCALARS), ["float"], ["double"], ["signed char"]]
            )
            kinds = kinds + [each.name for each in self.records[-1:] if rng.random() < 0.3]
            fields = [
                (rng.choice(kinds), rng.choice([0, 0, 0, 0, 0, 0, 1, 2, 3, 17]))
                for _ in range(rng.choice([1, 1, 2, 2, 2, 3, 4, 6]))
            ]
            self.records.append(Record(rng.choice(["struct"] * 5 + ["union"]), f"T{n}", fields))
        types = [*SCALARS, *SCALARS, *(each.name for each in self.records)]
        self.prototypes = [
            Prototype(
                f"f{n}",
                rng.choice(["void", *types]),
                rng.choices(types, k=rng.randint(1, most_params)),
                rng.choices(PROMOTED, k=rng.randint(0, 3)) if rng.random() < 0.15 else None,
            )
            for n in range(count)
        ]

    def c_callees(self):
        text = self._c_types()
        for each in self.prototypes:
            body = "" if each.result == "void" else f"static {each.result} r; return r;"
            text += f"{_c_header(each)} {{ {body} }}\n"
        return text

    def c_callers(self, variadic=True):
        text = self._c_types()
        for each in self.prototypes:
            if each.extra is not None and not variadic:
                continue
            passed = [*each.params, *(each.extra or [])]
            values = "".join(f"static {kind} a{n}; " for n, kind in enumerate(passed))
            call = f"{each.name}({', '.join(f'a{n}' for n in range(len(passed)))})"
            use = call if each.result == "void" else f"*({each.result} *)out = {call}"
            text += f"{_c_header(each)};\nvoid c_{each.name}(void *out) {{ {values}{use}; }}\n"
        return text

    def rust_callers(self):
        text = self._rust_types()
        for each in self.prototypes:
            passed = [*each.params, *(each.extra or [])]
            pointers = ", ".join(f"a{n}: *mut {_rust(kind)}" for n, kind in enumerate(passed))
            call = f"{each.name}({', '.join(f'*a{n}' for n in range(len(passed)))})"
            text += (
                f'extern "C" {{ {_rust_header(each)}; }}\n'
                f"#[no_mangle] pub unsafe fn r_{each.name}({pointers}) -> {_rust(each.result)} "
                f"{{ {call} }}\n"
            )
        return text

    def rust_callees(self):
        return self._rust_types() + "".join(
            f'#[no_mangle] pub extern "C" {_rust_header(each)} {{ loop {{}} }}\n'
            for each in self.prototypes
            if each.extra is None
        )

    def _c_types(self):
        text = ""
        for keyword, name, fields in self.records:
            members = "".join(
                f"{kind} m{n}{f'[{length}]' if length else ''}; "
                for n, (kind, length) in enumerate(fields)
            )
            text += f"typedef {keyword} {{ {members}}} {name};\n"
        return text

    def _rust_types(self):
        text = RUST_PRELUDE
        for keyword, name, fields in self.records:
            members = ", ".join(
                f"m{n}: [{_rust(kind)}; {length}]" if length else f"m{n}: {_rust(kind)}"
                for n, (kind, length) in enumerate(fields)
            )
            text += f"#[repr(C)] pub {keyword} {name} {{ {members} }}\nimpl Copy for {name} {{}}\n"
        return text


def _rust(kind):
    return "()" if kind == "void" else SCALARS.get(kind, kind)


def _c_header(prototype):
    params = [f"{kind} p{n}" for n, kind in enumerate(prototype.params)]
    listed = ", ".join(params + ["..."] * (prototype.extra is not None))
    return f"{prototype.result} {prototype.name}({listed})"


def _rust_header(prototype):
    params = [f"p{n}: {_rust(kind)}" for n, kind in enumerate(prototype.params)]
    listed = ", ".join(params + ["..."] * (prototype.extra is not None))
    return f"fn {prototype.name}({listed}) -> {_rust(prototype.result)}"
