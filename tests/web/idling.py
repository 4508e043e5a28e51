"""Whether a server has stopped searching."""

import time

import psutil


def falls_idle(server):
    """Does it spend next to no processor time for half a second, within a minute?"""
    process, deadline = psutil.Process(server.process.pid), time.monotonic() + 60
    while time.monotonic() < deadline:
        before = sum(process.cpu_times()[:2])
        time.sleep(0.5)
        if sum(process.cpu_times()[:2]) - before < 0.015:
            return True
    return False
