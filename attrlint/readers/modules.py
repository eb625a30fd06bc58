"""A module that was found in an input. Bitcode becomes text only when the text is needed."""

from collections.abc import Callable

from attrlint.model.errors import InputError
from attrlint.model.ids import Origin
from attrlint.readers.binary.offload import Image, images_in_module


class FoundModule:
    def __init__(
        self, origin: Origin, stored: bytes, to_text: Callable[[], bytes] | None = None
    ) -> None:
        self.origin = origin
        # Text or bitcode, as the input holds it: the whole file, if that holds nothing else.
        self.stored = stored
        self._to_text = to_text
        self._text: bytes | None = None
        self._images: list[Image] | None = None

    def text(self) -> bytes:
        if self._text is None:
            try:
                self._text = self._to_text() if self._to_text else self.stored
            except InputError:
                self.assume_no_images()
                raise
        return self._text

    def images(self) -> list[Image]:
        """The device code that its globals hold."""
        if self._images is None:
            self._images = images_in_module(self.text())
        return self._images

    def assume_no_images(self) -> None:
        """Skip the search for device code, in a module that was met before or is not needed."""
        self._images = []
