"""What a Gomocup manager says by INFO: the rule, the clocks, and the limits on memory and search."""

from math import inf

from inarow import _checks
from inarow._backends import EngineSettings
from inarow._core.limits import MAX_NODES, MAX_PLAY_DEPTH
from inarow.errors import OptionError
from inarow.game import RULE_NUMBERS
from inarow.protocols.session import integer

_NO_CLOCK = 2**31 - 1  # the `time_left` of a game without a limit
_RULE_BITS = {1: "exactly five", 2: "continuous", 4: "renju", 8: "caro"}
_RULES = {number: rule for rule, number in RULE_NUMBERS.items()} | {5: "renju"}  # Some managers add bit 1.
_YIXIN_KEYS = ("time_increment", "hash_size", "pondering", "show_detail")
_UNSIGNED = ("timeout_turn", "timeout_match", "max_memory", "thread_num", "rule", *_YIXIN_KEYS)
_SIGNED = ("time_left", "max_depth", "max_node")
_PROCESS_MB = 60  # What the process takes beside its tables,
_HELPER_MB = 1  # and each thread after the first.
# A brain that is late loses, and the manager's clock includes the pipes and the scheduler.
_RESERVE_SECONDS = 0.03
_RESERVE_SHARE = 0.1


class Info:
    def __init__(self, settings: EngineSettings, time_given: bool) -> None:
        self._settings, self._time_given = settings, time_given
        self._values: dict[str, int] = {}
        self.spent = 0.0
        """The brain's time since the manager last said how much was left, or else since the game began."""
        self.from_yixin = False
        """Is the manager the Yixin board? Its rule 2 is renju, where Piskvork's is a continuous game."""

    def note(self, text: str) -> None:
        """Takes in `KEY VALUE`. The protocol asks a brain to ignore the keys that it does not know."""
        key, *value = text.lower().split() or [""]
        if key not in _UNSIGNED + _SIGNED:
            return
        number = integer(key, " ".join(value))
        if number < 0 and key in _UNSIGNED:
            raise OptionError(f"{key} must be 0 or more, not {number}")
        if key == "time_left":
            self.spent = 0.0
        self._values[key] = number

    def reset_clock(self) -> None:
        self._values.pop("time_left", None)
        self.spent = 0.0

    def rule(self) -> str:
        number = self._values.get("rule", 0)
        if number == 2 and self.from_yixin:
            return "renju"
        if number not in _RULES:
            names = ", ".join(name for bit, name in _RULE_BITS.items() if number & bit and number < 16)
            known = ", ".join(map(str, RULE_NUMBERS.values()))
            raise OptionError(f"rule {number} ({names or 'unknown'}) is not supported: only {known}")
        return _RULES[number]

    def ponders(self, otherwise: bool) -> bool:
        return bool(self._values.get("pondering", otherwise))

    @property
    def wants_messages(self) -> bool:
        """Should each move's search be told in MESSAGE lines? Simple managers expect only the move."""
        return bool(self._values.get("show_detail", self.from_yixin))

    @property
    def increment(self) -> float:
        return self._values.get("time_increment", 0) / 1000

    @property
    def threads(self) -> int:
        return min(self._values.get("thread_num") or self._settings.threads, _checks.MAX_THREADS)

    @property
    def hash_mb(self) -> float:
        wanted = min(self._values.get("hash_size", 0) / 1024, _checks.MAX_HASH_MB) or self._settings.hash_mb
        if not (memory := self._values.get("max_memory")):
            return wanted
        room = (memory >> 20) - _PROCESS_MB - _HELPER_MB * (self.threads - 1)
        # A third, as the gomoku engine and the prover each have a table as large as the solver's.
        return min(max(1, room // 3), wanted)

    @property
    def depth(self) -> int | None:
        depth = self._values.get("max_depth", 0)
        return depth if 0 < depth < MAX_PLAY_DEPTH else None

    @property
    def nodes(self) -> int | None:
        nodes = self._values.get("max_node", 0)
        return nodes if 0 < nodes < MAX_NODES else None

    @property
    def clock(self) -> float | None:
        """The seconds left in the game, if it has a limit."""
        whole = self._values.get("timeout_match", _NO_CLOCK)
        left = self._values.get("time_left", whole)
        if whole == 0 or left >= _NO_CLOCK:
            return None
        return max(0.0, left / 1000 - self.spent - _RESERVE_SECONDS)

    @property
    def time(self) -> float:
        """The most seconds for a move. The default time stands in only where nothing else would end it."""
        if "timeout_turn" in self._values:
            seconds = self._values["timeout_turn"] / 1000
        elif self._time_given or (self.clock, self.depth, self.nodes) == (None, None, None):
            seconds = self._settings.time
        else:
            return inf
        return seconds - min(_RESERVE_SECONDS, _RESERVE_SHARE * seconds)
