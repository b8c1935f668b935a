"""The one source of commands that an operator's call has let in."""

from sava_ros.robot.timing import STALE_SECONDS

TRIAL = "trial-"


def trial_prefix(trial_id: int) -> str:
    """How the `frame_id` of that trial's commands begins."""
    return f"{TRIAL}{trial_id}-"


class Commander:
    """The policy of one trial or, for trial 0, the first to speak who is not a policy."""

    def __init__(self, trial_id: int) -> None:
        self._trial_id = trial_id
        self._name: str | None = None
        self._heard: dict[str, tuple[float, int]] = {}
        self._rival = ""

    @property
    def has_spoken(self) -> bool:
        return self._name is not None

    def has_moved(self, group: str) -> bool:
        return group in self._heard

    def admits(self, group: str, name: str, sequence: int, now: float) -> bool:
        """`sequence` counts one publisher's messages, so it steps back if two share a name."""
        expected = name.startswith(trial_prefix(self._trial_id)) if self._trial_id else not name.startswith(TRIAL)
        if not expected or self._name not in (None, name) or self.problem(now):
            return False
        if group in self._heard and 0 < sequence <= self._heard[group][1]:
            self._rival = f"two publishers are commanding {group}"
            return False
        self._name, self._heard[group] = name, (now, sequence)
        return True

    def problem(self, now: float) -> str:
        stale = next((group for group, (heard_at, _) in self._heard.items() if now - heard_at > STALE_SECONDS), "")
        return self._rival or (stale and f"the commands for {stale} are stale")
