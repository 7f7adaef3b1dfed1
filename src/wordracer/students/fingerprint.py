"""Tell a cached state that this code wrote from one that it could misread."""

import sys
from functools import cache
from hashlib import sha256
from pathlib import Path


def fingerprint_of(model: object) -> str:
    """For a model whose state depends on its code and the evidence, and on no option."""
    kind: type = type(model)
    return _fingerprint(kind)


@cache
def _fingerprint(kind: type) -> str:
    digest = sha256(kind.__qualname__.encode())
    for module in (*(base.__module__ for base in kind.__mro__), "wordracer.students.tally"):
        if file := getattr(sys.modules.get(module), "__file__", None):  # A notebook has none.
            digest.update(Path(file).read_bytes())
    return digest.hexdigest()[:16]
