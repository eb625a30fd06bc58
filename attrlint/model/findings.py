"""What a check reports, the ways to accept it, and what it is known by. All is plain data."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from attrlint.model.differences import Difference
from attrlint.model.ids import ModuleId, ModulePath
from attrlint.model.names import demangle, shown_name
from attrlint.support.errors import UsageError, did_you_mean
from attrlint.support.regexes import regex

Severity = Literal["error", "warning", "note"]
# From the least to the most serious.
SEVERITIES: tuple[Severity, ...] = ("note", "warning", "error")


class SourcePosition(NamedTuple):
    """A place in the program that the IR was compiled from."""

    path: str
    line: int
    column: int | None


class Location(NamedTuple):
    """A place in the IR. Bitcode has no line or column."""

    path: ModulePath
    line: int | None = None
    column: int | None = None
    # The definition that holds the place.
    function: str | None = None
    source: SourcePosition | None = None
    # What a related location is, such as "defined here".
    message: str = ""
    # The IR around the place, and the range of characters in it to underline.
    excerpt: str = ""
    underline: tuple[int, int] = (0, 0)
    # Bytes from the start of the module's text.
    offset: int = 0
    # None for a place outside the inputs, such as a configuration's entry.
    module: ModuleId | None = None
    # The debug info's directory, which a relative `source` starts from.
    source_folder: str = ""
    # What the debug info calls `function`.
    source_function: str = ""
    # Which of its interfaces is meant, where an input without bodies has several.
    part: int = 0
    # The further lines to show, where a list of parameters goes on past `excerpt`.
    below: tuple["Location", ...] = ()

    @property
    def is_in_source(self) -> bool:
        """Whether `path` is the source itself, as where attrlint compiled it."""
        return self.source is not None and self.source.path == self.path

    @property
    def shown_function(self) -> str:
        return shown_name(self.function, self.source_function) if self.function else ""

    @property
    def file(self) -> str:
        """The file on disk, where `path` names a module inside it."""
        return self.module.file if self.module else self.path


class User(NamedTuple):
    """An extern that reaches a faulty type."""

    symbol: str
    place: Location


class Travel(NamedTuple):
    """A table of where a call puts each part of its values, and where the callee reads it."""

    # Such as "on x86-64", "this call" and "C reads".
    headings: tuple[str, str, str]
    # Such as "centre.y", "xmm1" and "xmm0, bytes 4-7".
    rows: tuple[tuple[str, str, str], ...]


class Finding(NamedTuple):
    rule: str
    severity: Severity
    message: str
    location: Location
    # The linkage name of the function whose signature is at issue.
    symbol: str | None = None
    # From 1; 0 is the result and None the whole signature.
    parameter: int | None = None
    # What goes wrong on the target, and what to do about it.
    why: str = ""
    help: str = ""
    related: tuple[Location, ...] = ()
    # A guess about the symbol's other side, withdrawn if a link shows that side.
    provisional: bool = False
    # Findings on one topic at one place say the same thing, so only the most serious is kept.
    topic: str = ""
    # A module's findings with one group, symbol and parameter are waived apart but shown as one.
    group: str = ""
    # How many more of its group this finding stands for.
    repeats: int = 0
    # In bindings: the type or field at fault, such as `Link.delay`. `symbol` only reaches it.
    item: str = ""
    # The other externs that reach it. A waiver of `symbol` does not speak for them.
    other_users: tuple[User, ...] = ()
    # The difference between two signatures that it was worded from, if it was.
    cause: Difference | None = None
    # Where values travel elsewhere than they are read.
    travel: Travel | None = None
    # The whole IR declaration that would agree with the header or the definition.
    expected: str | None = None
    # In a run for several targets, the triples on which it holds.
    targets: tuple[str, ...] = ()
    # What a baseline records, if the fault is one and the same under several severities.
    recorded_as: Severity | None = None


class Waived(NamedTuple):
    """A finding that was accepted. It is listed in reports but fails no run."""

    finding: Finding
    kind: Literal["comment", "allow", "baseline"]
    reason: str
    # The comment, the configuration's entry or the baseline file.
    origin: Location


def known_severity(name: Severity) -> Severity:
    """Validate a severity that a program passes in."""
    if name not in SEVERITIES:
        hint = did_you_mean(str(name), SEVERITIES) or f"; use one of {', '.join(SEVERITIES)}"
        raise UsageError(f"unknown severity `{name}`{hint}")
    return name


def at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) >= SEVERITIES.index(threshold)


def most_serious_first(findings: Iterable[Finding]) -> list[Finding]:
    """The findings sorted by severity. Equals keep their order."""
    return sorted(findings, key=lambda finding: -SEVERITIES.index(finding.severity))


# By rule and topic, the faults that another rule once reported. Its waivers still cover them.
_FORMER_RULES = {
    ("integer-as-pointer", "mismatched-signature"): "mismatched-signature",
    ("pointer-as-integer", "mismatched-signature"): "mismatched-signature",
    # A narrow integer. A `float` has no topic.
    ("unpromoted-variadic", "mismatched-extension"): "missing-extension",
}


class Suppression(NamedTuple):
    """One rule or family named in an `attrlint: ignore` comment."""

    selector: str
    origin: Location
    # The first and the last that it covers; None for the whole module, and (0, -1) for none.
    lines: tuple[int, int] | None
    reason: str


class Allow(NamedTuple):
    """A configuration's entry, which waives the findings that match every field that it gives."""

    rule: str
    reason: str
    origin: Location
    symbol: str | None = None
    function: str | None = None
    parameter: int | None = None
    path: str | None = None


def former_rule(finding: Finding) -> str | None:
    return _FORMER_RULES.get((finding.rule, finding.topic))


# What ThinLTO and -funique-internal-linkage-names add to local symbols.
_BUILD_SUFFIX = regex(r"\.(?:llvm|__uniq)\.[0-9A-Fa-f]+")
_RUST_HASH = regex(r"(?<=17h)[0-9a-f]{16}(?=E)")
_RUST_V0 = regex(r"_?_R[A-Z0-9]")


class Key(NamedTuple):
    rule: str
    symbol: str | None
    parameter: int | None
    function: str | None


def key_of(finding: Finding) -> Key:
    if finding.item:
        return Key(finding.rule, finding.item, None, None)
    names = map(stable_name, (finding.symbol, finding.location.function))
    return Key(finding.rule, next(names), finding.parameter, next(names))


def stable_name(symbol: str | None) -> str | None:
    """A symbol without what changes from one build to the next."""
    if symbol is None:
        return None
    if symbol.isdecimal():
        return "<unnamed>"
    symbol = _BUILD_SUFFIX.sub("", symbol)
    if _RUST_V0.match(symbol) or _RUST_HASH.search(symbol):
        return _RUST_HASH.sub("", demangle(symbol))
    return symbol
