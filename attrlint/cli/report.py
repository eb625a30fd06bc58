"""`attrlint report`."""

from typing import Any

import click

from attrlint import Project
from attrlint.cli.console import progress_bar
from attrlint.cli.options import as_paths, project_options
from attrlint.cli.writing import follow_suffix, take_writer, writing_options
from attrlint.output.report import FORMATS
from attrlint.support.errors import UsageError


@click.command()
@click.argument("paths", nargs=-1, callback=as_paths)
@project_options
@writing_options(FORMATS)
def report(paths: tuple[str, ...], **values: Any) -> None:
    """Write an audit of the findings, and of what was not covered.

    Without --format, the suffix of --output decides. The status is that of `check`.
    """
    follow_suffix(values)
    writer = take_writer(values)
    try:
        with progress_bar() as progress:
            audit = Project(*paths, progress=progress, **values).report()
    except UsageError as error:
        raise SystemExit(writer.audit_refusal(error)) from None
    raise SystemExit(writer.audit(audit))
