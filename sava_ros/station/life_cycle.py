"""Which step may follow which in a trial. A refusal changes nothing."""

from sava_ros.errors import RefusedError
from sava_ros.station.ledger import Commander, Ledger, Phase, TrialRecord

MAX_TIME_LIMIT = 600.0
MAX_NOTE_CHARACTERS = 2000
AWAITED = ("failed", "probed")  # the next start waits for their token


class LifeCycle:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        records = ledger.records()
        self.trial = records[-1] if records else None
        self.last_failure = max((record.id for record in records if record.phase in AWAITED), default=0)
        self.last_verdict = max((record.id for record in records if record.verdict), default=0)
        if self.trial and self.trial.is_open:
            self.commit(self.moved_to("aborted", "the recorder restarted"))

    @property
    def phase(self) -> Phase | None:
        return self.trial.phase if self.trial else None

    def check_idle(self) -> None:
        if self.trial and self.phase == "started":
            raise RefusedError(f"trial {self.trial.id} is still running; stop it or report it first")

    def check_start(self, time_limit: float) -> None:
        self.check_idle()
        if not 0 < time_limit <= MAX_TIME_LIMIT:
            raise RefusedError(f"time_limit must be between 0 and {MAX_TIME_LIMIT:.0f} seconds, not {time_limit}")
        self._ledger.require_room()

    def check_report(self, trial_id: int, note: str) -> None:
        trial = self.trial
        if trial is None:
            raise RefusedError("there is no trial to report on; call start_trial first")
        if trial_id not in (0, trial.id):
            raise RefusedError(f"only the newest trial, {trial.id}, can be reported, not {trial_id}")
        if trial.phase == "aborted":
            raise RefusedError(f"trial {trial.id} was aborted ({trial.reason}), so it cannot be reported")
        if not trial.is_open:
            raise RefusedError(f"trial {trial.id} was already reported as {trial.phase}")
        if len(note) > MAX_NOTE_CHARACTERS:
            raise RefusedError(f"the note is longer than {MAX_NOTE_CHARACTERS} characters")

    def next_trial(self, time_limit: float, commander: Commander = "policy") -> TrialRecord:
        return TrialRecord(id=self._ledger.next_id(), phase="started", time_limit=time_limit, commander=commander)

    def moved_to(self, phase: Phase, reason: str) -> TrialRecord:
        assert self.trial
        return self.trial.model_copy(update={"phase": phase, "reason": reason})

    def commit(self, trial: TrialRecord) -> None:
        """A start or a verdict counts only once it is on disk. A hold or an abort counts regardless."""
        if trial.phase in ("held", "aborted"):
            self.trial = trial
        self._ledger.write(trial)
        self.trial = trial
        if trial.phase in AWAITED:
            self.last_failure = trial.id
        if trial.verdict:
            self.last_verdict = trial.id
