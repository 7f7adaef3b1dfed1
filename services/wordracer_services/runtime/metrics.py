"""The Prometheus metrics that every service has. No label holds a child, a game or a word."""

from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2, 5)

MESSAGES = Counter("wordracer_messages", "Work and requests taken.", ["subject", "result"])
HANDLING_SECONDS = Histogram(
    "wordracer_handling_seconds", "Time to handle one message.", ["subject"], buckets=SECONDS
)
SERVER_UP = Gauge("wordracer_server_up", "Whether this process reaches a server.", ["server"])
BACKLOG = Gauge("wordracer_backlog", "Work that waits. Every replica counts it all.", ["subject"])


def expect_messages(subject: str) -> None:
    """Prometheus misses a counter's first step unless it has seen the counter at zero."""
    for result in ("handled", "retried", "set_aside"):
        MESSAGES.labels(subject, result)


@contextmanager
def answering(subject: str) -> Iterator[None]:
    result = "failed"
    try:
        with HANDLING_SECONDS.labels(subject).time():
            yield
        result = "handled"
    finally:
        MESSAGES.labels(subject, result).inc()
