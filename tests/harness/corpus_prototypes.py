"""The header of prototypes in the corpus, and samples of its functions."""

import random
import re

from support import CORPUS, sample_size

HEADER = CORPUS / "c-abi" / "prototypes.h"
NAMES = re.findall(r"^(?!typedef|[ /#]).*?(\w+)\(.*\);$", HEADER.read_text(), re.MULTILINE)


def some_names(seed, count):
    """All of them in a full run."""
    return random.Random(seed).sample(NAMES, sample_size(count, len(NAMES)))
