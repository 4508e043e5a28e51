from typing import Self, final

from inarow.native.core.position import Rules
from inarow.native.tt.table import Table

RECORD_BYTES: int

def shape_bytes(rules: Rules) -> bytes: ...

@final
class Records:
    def __new__(cls, table: Table, narrow: bool, key_bits: int) -> Self: ...
    def fresh(self, least_work: int) -> bytes: ...
    def restore(self, records: bytes) -> None: ...
