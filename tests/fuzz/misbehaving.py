"""Readers that break the rule, to show that the caps catch them."""

import os
import time


def raises(data, _):
    return data[0]


def gives_nan(*_):
    return float("nan")


def crashes(*_):
    os._exit(3)


def hoards(*_):
    return b"x" * 2**27, time.sleep(60)


def spins(*_):
    while True:
        pass
