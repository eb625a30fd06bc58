"""A team's own rules: pages whose front matter holds a query and a message, and never code."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from attrlint.expr.evaluate import matches
from attrlint.expr.grammar import parse_query
from attrlint.expr.template import Template, parse_template
from attrlint.expr.tree import Node
from attrlint.lints.catalogue import read_page
from attrlint.lints.context import Context
from attrlint.model.findings import Severity
from attrlint.model.rules import Rule, RuleQuery
from attrlint.support.errors import UsageError
from attrlint.support.regexes import regex
from attrlint.support.schema import one_of, parse
from attrlint.targets import known_targets

T = TypeVar("T")

PAGE_VERSION = 1

_NAME = regex(r"\w[\w.-]*")


def _target_family(name: object) -> object:
    return one_of(sorted({target.family for target in known_targets()}))(name)


class _FrontMatter(NamedTuple):
    version: int = PAGE_VERSION
    id: str | None = None
    query: str = ""
    message: str = ""
    why: str = ""
    help: str = ""
    summary: str | None = None
    severity: Severity = "warning"
    family: str = "custom"
    default: bool = True
    targets: tuple[Annotated[str, _target_family], ...] = ()


def check_query(context: Context) -> None:
    """Report each row that the rule's query matches."""
    assert context.rule.query
    expression, *templates = context.rule.query
    message, why, advice = map(Template, templates)
    for slot in matches(_tree(expression), context.unit):
        context.report(
            message.fill(slot),
            at=context.unit.locate(slot.site, slot.position),
            symbol=slot.symbol,
            parameter=slot.position,
            why=why.fill(slot),
            help=advice.fill(slot),
        )


@cache
def _tree(expression: str) -> Node:
    return parse_query(expression)


def with_custom_rules(built_in: dict[str, Rule], folders: tuple[str, ...]) -> dict[str, Rule]:
    rules = dict(built_in)
    pages = {page.resolve(): page for folder in folders for page in _pages(Path(folder))}
    for page in pages.values():
        try:
            rule = _read_rule(page)
            _check_names(rule, rules)
        except UsageError as error:
            raise UsageError(f"{page}: {error}") from None
        rules[rule.id] = rule
    return rules


def _pages(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    try:
        names = sorted(folder.iterdir())
    except OSError as error:
        reason = (error.strerror or "").lower()
        raise UsageError(f"{folder}: cannot read this folder of rules: {reason}") from None
    pages = [
        path
        for path in names
        if path.suffix.lower() == ".md" and path.stem.lower() != "readme" and path.name[0] != "."
    ]
    if not pages:
        raise UsageError(f"{folder}: no rule pages (*.md) in this folder")
    return pages


def _read_rule(page: Path) -> Rule:
    fields, text = read_page(page)
    front = _front_matter(fields)
    query = front.query.strip()
    _parsed("query", query, _tree)
    templates = (
        _parsed(key, getattr(front, key).strip(), parse_template).text
        for key in ("message", "why", "help")
    )
    default_summary = f"A parameter or result matches `{' '.join(query.split())}`."
    return Rule(
        "-".join(page.stem.split()) if front.id is None else front.id,
        front.family,
        default_summary if front.summary is None else front.summary,
        front.severity,
        f"{text}\n\n## Query\n\n```text\n{query}\n```".strip(),
        front.default,
        front.targets,
        RuleQuery(query, *templates),
    )


def _front_matter(fields: dict[str, Any]) -> _FrontMatter:
    # A newer page may have keys that we do not know.
    version = fields.get("version", PAGE_VERSION)
    if type(version) is int and version != PAGE_VERSION:
        advice = "; upgrade attrlint" if version > PAGE_VERSION else ""
        raise UsageError(
            f"the page is of version {version}, but this attrlint reads {PAGE_VERSION}{advice}"
        )
    if "checks" in fields:
        raise UsageError("`checks` names code, which a custom rule cannot run; write a `query`")
    front = parse(_FrontMatter, fields)
    for key in ("query", "message"):
        if not getattr(front, key).strip():
            raise UsageError(f"the front matter needs a `{key}`")
    return front


def _check_names(rule: Rule, others: dict[str, Rule]) -> None:
    """Refuse an id or a family that is malformed or taken.

    Ids and families share `--select`, so each name must mean one thing.
    """
    for key, name in (("id", rule.id), ("family", rule.family)):
        if not _NAME.fullmatch(name):
            raise UsageError(f"the {key} `{name}` may hold only letters, digits, `_`, `.` and `-`")
    if rule.id in ("all", rule.family, *others, *(other.family for other in others.values())):
        raise UsageError(f"the id `{rule.id}` already names a rule or family; set another `id`")
    if rule.family in ("all", *others):
        raise UsageError(f"the family `{rule.family}` already selects something else")


def _parsed(key: str, text: str, read: Callable[[str], T]) -> T:
    try:
        return read(text)
    except UsageError as error:
        raise UsageError(f"in `{key}`: {error}") from None
