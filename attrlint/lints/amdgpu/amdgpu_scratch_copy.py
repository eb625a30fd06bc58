"""Aggregate parameters that end up in scratch memory."""

from attrlint.analysis.gpu.frames import residents
from attrlint.lints.context import Context
from attrlint.lints.registry import rule
from attrlint.lints.resident_reports import report_copy


@rule("amdgpu-scratch-copy")
def check(context: Context) -> None:
    for resident in residents(context.unit).values():
        report_copy(context, resident, "scratch memory")
