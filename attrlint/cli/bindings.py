"""`attrlint bindings`."""

from typing import Any

import click

from attrlint import BindingsProject
from attrlint.cli.console import stopwatch
from attrlint.cli.options import (
    baseline_options,
    cache_options,
    config_options,
    header_options,
    selection_options,
    single_option,
    together,
)
from attrlint.cli.writing import (
    PAGES,
    check_writing_options,
    follow_suffix,
    take_writer,
    tell_of_baseline,
)
from attrlint.support.errors import UsageError

_crate_options = together(
    click.option("--package", "-p", "packages", multiple=True, metavar="NAME",
                 help="A member of the workspace, or a dependency."),
    click.option("--workspace", is_flag=True,
                 help="Every member, also from a member's folder or past `default-members`."),
    click.option("--exclude", multiple=True, metavar="NAME", help="Leave out this member."),
    click.option("--target", multiple=True, metavar="TRIPLE",
                 help="Check for this Rust target; repeat it for more. [default: Cargo's]"),
    click.option("--features", "-F", multiple=True, metavar="NAMES", help="As for Cargo."),
    click.option("--all-features", is_flag=True, help="As for Cargo."),
    click.option("--no-default-features", is_flag=True, help="As for Cargo."),
    single_option("--manifest-path", metavar="FILE", help="As for Cargo."),
    click.option("--offline", is_flag=True, help="As for Cargo."),
    click.option("--locked", is_flag=True, help="As for Cargo."),
    single_option("--edition", metavar="YEAR", help="The edition of a lone file. [default: 2021]"),
)  # fmt: skip


@click.command()
@click.argument("path", metavar="[FILE|FOLDER]", default=".")
@header_options
@_crate_options
@selection_options
@config_options
@baseline_options
@cache_options
@single_option("--write-baseline", metavar="FILE", help="Accept every finding, in this file.")
@check_writing_options(*PAGES)
def bindings(path: str, write_baseline: str | None, **values: Any) -> None:
    """Check a Cargo package or one .rs file against C headers.

    Without --header, the headers and their flags are found from the build, and then listed.
    Build scripts and procedural macros run, as in any Cargo build. The status is 0 when clean,
    1 with findings, and 2 when something could not be checked or nothing was compared.
    `html` and `markdown` are the audit report; without --format, the suffix of --output decides.
    """
    follow_suffix(values)
    writer = take_writer(values)
    if writer.also and write_baseline:
        raise UsageError("--also cannot be combined with --write-baseline")
    try:
        project = BindingsProject(path, **values)
        if write_baseline:
            with stopwatch():
                accepted = project.write_baseline(write_baseline)
            status = tell_of_baseline(accepted, write_baseline)
        else:
            with stopwatch():
                audit = project.report() if writer.has_page else None
                result = audit.result if audit else project.check()
            status = writer.check(result, project, audit)
    except UsageError as error:
        status = writer.refusal(error)
    raise SystemExit(status)
