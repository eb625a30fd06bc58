"""Give the wheel its dependencies: a compiled package only where pip has a wheel of it.

Markers in `pyproject.toml` tell systems and processors apart, but none names the C library. This
is a hook of the wheel alone, so that an sdist leaves the choice to the machine that installs it.
"""

import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import platform_tags


class Dependencies(BuildHookInterface):
    def initialize(self, version, build_data):
        has_glibc = any(tag.startswith("manylinux_2_27_") for tag in platform_tags())
        wheels = "without-glibc" if sys.platform == "linux" and not has_glibc else "compiled"
        compiled = (
            f"{name}; {' '.join(when.split())}" for name, when in self.config[wheels].items()
        )
        build_data["dependencies"] += [*self.config["everywhere"], *compiled]
