"""Follow a finding's help in Rust source, as a user who pastes it would."""

import re

_VISIBILITY = r"(?:pub(?:\(\w+\))? )?"


def paste(finding, rust):
    """The mended source; None if the help is advice in words, or a macro writes the item."""
    help, _, rest = finding["help"].partition(", with the new ")
    owner, *fields = (finding["item"] or finding["symbol"]).split(".")
    if "macro_rules" in rust:
        return None
    for pattern, edit in _EDITS:
        if given := re.fullmatch(pattern, help):
            mended = edit(rust, owner, fields, *given.groups())
            return mended and f"{mended} {rest.strip('`')}"
    return None


def _end(rust, start, stops):
    """The first of some characters that is outside all brackets."""
    depth = 0
    for index in range(start, len(rust)):
        character = " " if rust[index - 1 : index + 1] == "->" else rust[index]
        if not depth and character in stops:
            return index
        depth += (character in "([{<") - (character in ")]}>")
    return len(rust)


def _item(rust, keywords, name):
    """The last, since a pair with two has the mistake in the second."""
    qualifiers = r'(?:(?:safe|unsafe|extern "C") )*'
    return [*re.finditer(rf"{_VISIBILITY}{qualifiers}(?:{keywords}) {name}\b", rust)][-1]


def _declare(rust, _, __, text):
    name = re.search(r"(?:fn|static(?: mut)?|type) (\w+)", text)[1]
    start = _item(rust, "fn|static|static mut|type", name).start()
    return rust[:start] + text + rust[_end(rust, start, ";") + 1 :]


def _define(rust, _, __, text):
    name = re.search(r"(?:fn|static) (\w+)", text)[1]
    start = _item(rust, "fn|static", name).start()
    return f"{rust[:start]}{text} {rust[_end(rust, start, '{=') :]}".replace("{}", "{ loop {} }")


def _record(rust, owner, _, text):
    start = _item(rust, "struct|union", owner).start()
    return rust[:start] + text + rust[_end(rust, rust.index("{", start) + 1, "}") + 1 :]


def _field_span(rust, owner, name):
    after = _item(rust, "struct|union|enum", owner).end()
    start = re.compile(rf"{_VISIBILITY}\b{name}:").search(rust, after).start()
    return start, _end(rust, start, ",}")


def _field(rust, owner, fields, text):
    start, end = _field_span(rust, owner, fields[-1])
    return rust[:start] + text + rust[end:]


def _payload(rust, _, fields, text):
    return re.sub(rf"\b{fields[0]}\([^)]*\)", f"{fields[0]}({text})", rust) if fields else None


def _after(rust, owner, _, text, name):
    _, end = _field_span(rust, owner, name)
    return f"{rust[:end]}, {text}{rust[end:]}"


def _attribute(rust, _, __, text, name):
    start = _item(rust, "struct|union|enum", name).start()
    return f"{rust[:start]}{text} {rust[start:]}"


def _repr(rust, _, __, name, text):
    return re.sub(rf"#\[repr\(\w+\)\](?= enum {name})", text, rust)


def _variants(rust, _, __, text, name):
    end = rust.index("}", _item(rust, "enum", name).end())
    return f"{rust[:end]}, {text} {rust[end:]}"


def _value(rust, name, _, value):
    mended, count = re.subn(rf"(\b{name}(?:: \w+)? = )-?\d\w*", rf"\g<1>{value}", rust)
    return mended if count and "enum" not in rust else None


_EDITS = (
    (r"declare it as `(.*)`", _declare),
    (r"define it as `(.*)`", _define),
    (r"write `((?:pub )?type .*)`", _declare),
    (r"write `((?:pub )?(?:struct|union) .*)`", _record),
    (r"write `((?:pub )?\w+: .*)`", _field),
    (r"write `(.*)`", _payload),
    (r"add `([^`]*)` after `(\w+)`", _after),
    (r"add `(#\[repr.*)` to `(\w+)`", _attribute),
    (r"give `(\w+)` `(#\[repr.*)`", _repr),
    (r"add `(.*)` to `(\w+)`, or bind it as an integer", _variants),
    (r"make it (-?\d+), or check .*", _value),
)
