"""Python's settings for a process that serves many games."""

import gc
import sys


def tune_for_serving() -> None:
    """Call it once the services have loaded."""
    gc.freeze()  # Or each full collection stops every game to walk the loaded modules.
    # A query or a score gives up the interpreter's lock many times, and waits this long each time.
    sys.setswitchinterval(0.001)
