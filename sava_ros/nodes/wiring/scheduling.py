"""Real-time priority, where the user is allowed it."""

import os

DRIVER_PRIORITY, POLICY_PRIORITY = 20, 10


def ask_for_real_time(priority: int, is_inherited: bool) -> str:
    """For this thread, and perhaps those that it starts. Says what it got."""
    try:
        os.sched_setscheduler(0, os.SCHED_FIFO | os.SCHED_RESET_ON_FORK * (not is_inherited), os.sched_param(priority))
    except PermissionError:
        return f"ordinary; allow this user an rtprio of {DRIVER_PRIORITY} for steadier commands"
    return "real time"
