"""What a benchmark ran on."""

import platform
import re
from pathlib import Path

from inarow import __version__


def this_machine() -> dict[str, str]:
    """The fields that go with every result."""
    return {"version": __version__, "cpu": _cpu_name()}


def _cpu_name() -> str:
    info = Path("/proc/cpuinfo")
    match = re.search(r"^model name\s*:\s*(.+)$", info.read_text(), re.MULTILINE) if info.exists() else None
    return match[1] if match else platform.processor() or platform.machine()
