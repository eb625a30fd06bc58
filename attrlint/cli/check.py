"""`attrlint check`."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from attrlint import Project, load
from attrlint.cli.console import complain, emit_bytes, emit_patch, progress_bar, remark
from attrlint.cli.options import as_paths, project_options, single_option
from attrlint.cli.writing import Writer, check_writing_options, take_writer, tell_of_baseline
from attrlint.model.results import CheckResult
from attrlint.output.wording import counted
from attrlint.support.errors import UsageError


@click.command()
@click.argument("paths", nargs=-1, callback=as_paths)
@project_options
@single_option("--write-baseline", metavar="FILE", help="Accept every finding, in this file.")
@click.option("--fix", is_flag=True, help="Make calls in text IR agree with their callees.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@check_writing_options()
def check(
    paths: tuple[str, ...], write_baseline: str | None, fix: bool, diff: bool, **values: Any
) -> None:
    """Lint files, folders, a compile_commands.json, or - for standard input.

    The inputs are one program; without paths, they are the configured ones. The status is 0 when
    clean, 1 with findings, and 2 when something could not be checked.
    """
    writer = take_writer(values)
    if writer.also and (write_baseline or diff or (fix and "-" in paths)):
        raise UsageError("--also cannot be combined with --write-baseline, --diff or `--fix -`")
    try:
        if write_baseline and (fix or diff):
            raise UsageError("--write-baseline cannot be combined with --fix or --diff")
        if fix and not diff and "-" in paths and len(paths) > 1:
            raise UsageError("--fix takes standard input only on its own")
        if write_baseline:
            status = _write_baseline(paths, values, write_baseline)
        elif diff:
            status = _diff(paths, values, writer)
        elif fix and "-" in paths:
            status = _fix_stream(values, writer)
        else:
            status = (_fix_files if fix else _check)(paths, values, writer)
    except UsageError as error:
        if diff:
            raise
        status = writer.refusal(error)
    raise SystemExit(status)


def _check(paths: Sequence[str], values: dict[str, Any], writer: Writer) -> int:
    with progress_bar() as progress:
        project = Project(*paths, progress=progress, **values)
        result = project.check()
    return writer.check(result, project)


def _write_baseline(paths: Sequence[str], values: dict[str, Any], path: str) -> int:
    with progress_bar() as progress:
        result = Project(*paths, progress=progress, **values).write_baseline(path)
    return tell_of_baseline(result, path)


def _fix_files(paths: Sequence[str], values: dict[str, Any], writer: Writer) -> int:
    with progress_bar() as progress:
        project = Project(*paths, progress=progress, **values)
        changes, result, count = project.fix()
    if count:
        remark(f"Fixed {counted(count, 'finding')} in {counted(len(changes), 'file')}.")
    return writer.check(result, project)


def _fix_stream(values: dict[str, Any], writer: Writer) -> int:
    """Fix standard input and print the IR, changed or not, as an editor expects."""
    try:
        given = sys.stdin.buffer.read()
    except OSError:
        raise UsageError("standard input is closed") from None
    project = Project(load(given, values["stdin_filename"] or "<stdin>"), **values)
    changes, result, _ = project.fix()
    emit_bytes(changes[0].after if changes else given)
    return writer.aside(result, project)


def _diff(paths: Sequence[str], values: dict[str, Any], writer: Writer) -> int:
    from attrlint.output import patch

    with progress_bar() as progress:
        project = Project(*paths, progress=progress, **values)
        changes, result, count = project.fix(write=False)
    _complain_about(result)
    emit_patch(patch.render(changes), writer.main.path)
    remark(
        f"Would fix {counted(count, 'finding')} in {counted(len(changes), 'file')}, "
        f"leaving {len(result.findings):,}."
    )
    return writer.softened(max(result.exit_status(project.fail_on), int(bool(changes))))


def _complain_about(result: CheckResult) -> None:
    for problem in result.errors:
        complain(problem)
