"""The time in which the robot moves: the wall's, or with `use_sim_time` that of someone's simulator."""

from collections.abc import Callable

SILENCE_SECONDS = JUMP_SECONDS = 0.5
FASTEST, COARSEST_STEP = 3.0, 0.05


class WorldClock:
    """It never steps back, and spreads a coarse /clock's steps over several ticks."""

    def __init__(self, simulated: Callable[[], float] | None) -> None:
        self._simulated = simulated
        self._latest = self._behind = self._asked_at = 0.0
        self._changed_at = self._jumped_at = float("-inf")
        self.now = 0.0
        self.problem = ""

    def advance(self, wall: float) -> float:
        if self._simulated is None:
            self.now = wall
            return wall
        before, self._latest = self._latest, self._simulated()
        if 0 < (step := self._latest - before) <= JUMP_SECONDS:
            self._behind, self._changed_at = self._behind + step, wall
        elif step:
            self._jumped_at = wall
        passed = min(self._behind, FASTEST * (wall - self._asked_at))
        self.now, self._behind, self._asked_at = self.now + passed, min(self._behind - passed, COARSEST_STEP), wall
        if wall - self._changed_at > SILENCE_SECONDS:
            self.problem = "use_sim_time is set, and /clock is not advancing"
        else:
            self.problem = "/clock jumped" if wall - self._jumped_at < SILENCE_SECONDS else ""
        return self.now
