"""A lock on an open file that keeps out other writers but no reader, and lapses when the file is closed.

The portable libraries either leave a second file beside it, or on Windows keep readers out too.
"""

import os
import sys
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    def try_lock(file: BinaryIO) -> bool:
        # A locked byte cannot be read, so it is one far past the end.
        os.lseek(file.fileno(), 1 << 40, os.SEEK_SET)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        finally:
            os.lseek(file.fileno(), 0, os.SEEK_END)
        return True

else:
    import fcntl

    def try_lock(file: BinaryIO) -> bool:
        # A record lock belongs to the process, and would lapse when a reader in it closes the file.
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True
