"""From the paths that a user names to the text of each module."""

from attrlint.inputs.discovery import Input, discover, without
from attrlint.inputs.patterns import Patterns
from attrlint.inputs.reading import ModuleText, file_of, read_modules

__all__ = ["Input", "ModuleText", "Patterns", "discover", "file_of", "read_modules", "without"]
