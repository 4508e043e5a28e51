from typing import Self, final

from inarow._core.hooks import Hooks
from inarow.native.core.control import SearchControl
from inarow.native.core.position import Board

@final
class HookCaller:
    def __new__(cls, hooks: Hooks, root: Board, control: SearchControl) -> Self: ...
    def note_unraised(self, error: BaseException) -> None: ...
