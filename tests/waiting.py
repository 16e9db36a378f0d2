"""Waits for a state, however slow the machine is."""

import time

import psutil

PATIENCE = 120
"""Seconds that only a failing test spends."""


def wait_until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    """Unlike waiting for it, this leaves its exit status to its parent."""
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
