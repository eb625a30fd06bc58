"""`--format junit`: a test case for each finding, each unreadable input and each clean module."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from click import unstyle

from attrlint.model.findings import Finding, Severity, at_least
from attrlint.model.names import demangle
from attrlint.model.results import CheckResult
from attrlint.output.annotations import Entry, Limit, Place, Repository, description, entries, fit
from attrlint.output.documents import Document, Settings
from attrlint.output.summary import closing_lines
from attrlint.output.wording import printable

LIMIT = Limit("GitLab reads a JUnit file of under 30 MB", 30_000_000)


def render(result: CheckResult, settings: Settings) -> Document:
    """The result as JUnit XML. Findings that do not fail the run are skipped tests."""
    repository = Repository()

    def write(kept: Sequence[Entry], notice: str) -> str:
        suite = _suite(result, [entry.finding for entry in kept], settings.fail_on, repository)
        if notice:
            case = SubElement(suite, "testcase", classname="attrlint", name="truncated")
            SubElement(case, "skipped", message=notice).text = notice
        return _document(suite, unstyle("\n".join(closing_lines(result))))

    return fit(entries(result.findings, repository), LIMIT, write)


def _suite(
    result: CheckResult, findings: list[Finding], fail_on: Severity, repository: Repository
) -> Element:
    suite = Element("testsuite", name="attrlint")
    seen: Counter[tuple[str, str]] = Counter()

    def add_case(place: Place, name: str) -> Element:
        # GitLab drops a case whose class and name repeat.
        key = path, name = printable(place.path), printable(name)
        seen[key] += 1
        name += f" #{seen[key]}" if seen[key] > 1 else ""
        case = SubElement(suite, "testcase", classname=path, name=name, file=path)
        if place.line:
            case.set("line", str(place.line))
        return case

    for error in result.errors:
        case = add_case(Place(repository.file(error.file or "."), error.line), "incomplete")
        SubElement(case, "error", message=printable(error.message)).text = printable(str(error))
    for finding in findings:
        place = repository.place(finding.location)
        tag = "failure" if at_least(finding.severity, fail_on) else "skipped"
        outcome = SubElement(
            add_case(place, _name(finding)), tag, message=printable(finding.message)
        )
        outcome.text = "\n".join([printable(str(place)), *description(finding, repository)])
        if tag == "failure":
            outcome.set("type", finding.severity)
    blamed = {finding.location.path for finding in result.findings} | {
        e.path for e in result.errors
    }
    for module in result.modules:
        if module.path not in blamed:
            add_case(Place(module.path), "no findings")
    return suite


def _name(finding: Finding) -> str:
    words = [finding.rule, demangle(finding.symbol or "")]
    if finding.parameter is not None:
        words.append(f"parameter {finding.parameter}" if finding.parameter else "result")
    if finding.location.function:
        words.append(f"in {demangle(finding.location.function)}")
    return " ".join(filter(None, words))


def _document(suite: Element, summary: str) -> str:
    tags = Counter(outcome.tag for case in suite for outcome in case)
    counts = {"tests": len(suite), "failures": tags["failure"], "errors": tags["error"]}
    root = Element(
        "testsuites", {key: str(count) for key, count in counts.items()}, name="attrlint"
    )
    suite.attrib |= root.attrib | {"skipped": str(tags["skipped"])}
    SubElement(suite, "system-out").text = summary
    root.append(suite)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
