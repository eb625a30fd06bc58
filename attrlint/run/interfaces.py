"""The interfaces of some inputs of any kind, for a snapshot or a diff."""

from collections.abc import Sequence

from attrlint.analysis.exports import full_interface_of
from attrlint.model.interfaces import Described, Interface
from attrlint.model.options import Options
from attrlint.model.results import Skipped
from attrlint.readers.inputs import Input
from attrlint.run.jobs import Job
from attrlint.run.scan import scan
from attrlint.support.errors import InputError


def read_interfaces(
    inputs: Sequence[Input], options: Options
) -> tuple[list[Interface], list[InputError], list[Skipped]]:
    found = scan(inputs, options, Job(full_interface_of, result=Interface))
    interfaces = [module.value for module in found.modules]
    interfaces += (
        snapshot.interface for snapshot in found.described if isinstance(snapshot, Described)
    )
    return interfaces, found.errors, found.skipped
