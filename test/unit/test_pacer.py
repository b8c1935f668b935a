"""The 200 Hz nodes' timekeeping, on a clock that moves only when it is told to."""

from types import SimpleNamespace

import pytest

from sava_ros.nodes.wiring import pacer


@pytest.fixture
def clock(monkeypatch):
    def sleep(seconds):
        clock.now += round(seconds * 1e9)

    clock = SimpleNamespace(now=0, monotonic_ns=lambda: clock.now + 123, sleep=sleep)
    monkeypatch.setattr(pacer, "time", clock)
    return clock


def calls(clock, turns, **jobs):
    """Each job is its period and its durations, in milliseconds."""
    loop, made = pacer.Pacer(), []
    for name, (period, durations) in jobs.items():

        def call(name=name, durations=durations):
            made.append(f"{name}{clock.now // 10**6}")
            clock.sleep(durations.pop(0) / 1000 if durations else 0)

        loop.every(period / 1000, call)
    for _ in range(turns):
        loop.run_next()
    return " ".join(made)


def test_work_does_not_shift_the_beat_and_the_first_job_goes_first(clock):
    assert calls(clock, 6, a=(5, [2, 3, 1]), b=(10, [1])) == "a0 b2 a5 a10 b11 a15"


def test_a_stall_is_followed_by_no_burst(clock):
    assert calls(clock, 4, a=(5, [102])) == "a0 a102 a105 a110"


def test_a_job_that_always_overruns_starves_no_other(clock):
    assert calls(clock, 20, a=(5, [7] * 20), b=(25, [])).count("b") >= 4
