"""From the paths that a user names to the text of each module."""

from attrlint.inputs.discovery import Input, discover
from attrlint.inputs.reading import ModuleText, read_modules

__all__ = ["Input", "ModuleText", "discover", "read_modules"]
