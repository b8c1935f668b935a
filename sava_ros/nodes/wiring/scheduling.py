"""Real-time priority, where the user is allowed it."""

import os

DRIVER_PRIORITY, POLICY_PRIORITY, INFERENCE_PRIORITY = 20, 10, 5


def ask_for_real_time(priority: int, is_inherited: bool, thread: int = 0) -> str:
    """For this thread or another, and perhaps those that it starts. Says what it got."""
    policy = os.SCHED_FIFO | os.SCHED_RESET_ON_FORK * (not is_inherited)
    try:
        os.sched_setscheduler(thread, policy, os.sched_param(priority))
    except PermissionError:
        return f"ordinary; allow this user an rtprio of {DRIVER_PRIORITY} for steadier commands"
    return "real time"
