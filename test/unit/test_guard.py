"""The guard on a perfect device, and on a clock that the test turns."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rigs import shipped_station

from sava_ros.drivers.contract import Feedback
from sava_ros.errors import DeviceError, RefusedError
from sava_ros.robot.chain import load_chain
from sava_ros.robot.description import load_robot
from sava_ros.robot.timing import TICK
from sava_ros.safety.clearance import Clearance
from sava_ros.safety.guard import Guard
from sava_ros.safety.roll_call import RollCall
from sava_ros.station.devices import start_pose


class Bench:
    """Both the device and its driver."""

    def __init__(self, robot="piper", groups=("left_arm",), start=None, trial=0):
        station = shipped_station(robot)
        self.part, self.workspace = load_robot(robot).part(groups), station.workspace
        self.home = start_pose(station, self.part)
        self.sent, self.error, self.fault, self.now = [self.home if start is None else np.array(start)], 0.0, "", 0.0
        self.guard = Guard(self.part, self, self.workspace)
        self.guard.enable()
        self.guard.follow(trial)

    def read(self):
        return Feedback(self.sent[-1] + self.error, powered=True, fault=self.fault)

    def tighten(self, joints):
        return joints

    def send(self, positions):
        self.sent.append(positions)

    enable = send

    def run(self, seconds, target=None, sender="tester", sequence=0):
        """The commands sent meanwhile, after the one before. `target` may be a function of time."""
        first = len(self.sent) - 1
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            for group in self.part.groups if target is not None else []:
                positions = target(self.now) if callable(target) else target
                self.guard.take_command(group, positions[self.part.span_of(group)], sender, sequence, self.now)
            self.guard.tick(self.now)
        return np.array(self.sent[first:])

    def sweep(self, now):
        return self.home + np.eye(len(self.home))[0] * 0.8 * now

    def assert_within_limits(self):
        sent, joints = np.array([self.sent[0], *self.sent, self.sent[-1]]), self.part.joints
        assert np.all((sent >= self.part.vector("lower") - 1e-9) & (sent <= self.part.vector("upper") + 1e-9))
        assert np.all(abs(np.diff(sent, axis=0)) / TICK <= self.part.vector("max_speed") + 1e-6)
        assert np.all(abs(np.diff(sent, 2, axis=0)) / TICK**2 <= np.add([j.acceleration_limit for j in joints], 1e-6))


ODD = st.sampled_from([np.nan, np.inf, -np.inf, 1e308, -1e308, 5e-324])
MOVES = st.lists(st.tuples(st.integers(0, 2**32), st.integers(1, 150), st.none() | ODD), min_size=4, max_size=10)


@pytest.mark.parametrize(
    ("robot", "groups"),
    [("piper", ["left_arm"]), ("piper_x", ["right_arm"]), ("marvin_wuji", ["left_arm", "right_arm"])],
)
@settings(derandomize=True, max_examples=15, deadline=None, database=None)
@given(moves=MOVES)
def test_no_command_sequence_gets_past_the_limits(robot, groups, moves):
    bench = Bench(robot, groups)
    for seed, ticks, oddity in moves:
        rng = np.random.default_rng(seed)
        if bench.guard.state == "held":
            bench.run(0.5)
            bench.guard.follow(0)
        bench.run(0.5, bench.guard.command)  # long enough to be allowed full speed
        for _ in range(2):
            target = rng.uniform(bench.part.vector("lower") - 0.5, bench.part.vector("upper") + 0.5)
            bench.run(
                ticks * TICK, target if oddity is None else np.where(rng.random(len(target)) < 0.2, oddity, target)
            )
    bench.run(0.6)
    bench.assert_within_limits()

    # However the arm is shifted, its true shape stays out of every obstacle.
    exact = bench.workspace.model_copy(update={"shift": 0.0})
    shifts = rng.choice([-1, 1], np.shape(bench.sent)) * bench.workspace.shift
    for group in groups:
        clearance = Clearance(group, list(bench.part.groups[group]), load_chain(robot), exact)
        assert clearance.measure((bench.sent + shifts)[:, bench.part.span_of(group)]).min() >= -1e-9


@pytest.mark.parametrize(
    ("robot", "change", "cause"),
    [
        ("piper", [0, 1.5, 0.5, 0, 0, 0, 0], "tool would come too near the table"),
        ("piper", [-2.2, 0, 0, 0, 0, 0, 0], "too near keep-out box camera_mast"),
        ("marvin_wuji", [0, 0, 0, 0, 0, 1.0, -1.5], "wrist would hit itself"),
    ],
)
def test_the_workspace_halts_an_arm_for_good_and_it_can_go_home(robot, change, cause):
    bench = Bench(robot)
    bench.run(0.6, bench.home)
    bench.run(1.5, bench.home + change)
    assert cause in bench.guard.halted_because
    assert bench.guard.obstructed
    assert np.ptp(bench.run(0.3, bench.home), axis=0).max() == 0

    bench.guard.go_to(bench.home)
    way = bench.run(9)
    assert (abs(np.diff(way, axis=0)) / TICK).max() <= 0.3 + 1e-9
    np.testing.assert_allclose(way[-1], bench.home)
    assert bench.guard.state == "held"
    bench.assert_within_limits()


def test_a_way_home_that_is_not_clear_is_refused_before_it_begins():
    bench = Bench(start=[-2.6, 1.25, -1.05, 0, 0.85, 0, 0.07])
    with pytest.raises(RefusedError, match="camera_mast"):
        bench.guard.go_to(bench.home)
    assert np.ptp(bench.run(0.2), axis=0).max() == 0


@pytest.mark.parametrize("robot", ["piper", "piper_x"])
def test_a_folded_arm_just_outside_its_range_goes_home(robot):
    bench = Bench(robot, start=[0, -0.028, 0.01, 0, 0.3, 0, 0])
    bench.guard.go_to(bench.home)
    np.testing.assert_allclose(bench.run(5)[-1], bench.home)


def test_an_arm_lying_on_the_table_may_rise_and_not_sink():
    lying = np.array([0, 1.9, -0.9, 0, 0.6, 0, 0.07])
    bench = Bench(start=lying)
    assert abs(bench.run(1, lying + np.eye(7)[1])[-1] - lying).max() < 0.02
    bench.guard.go_to(bench.home)
    np.testing.assert_allclose(bench.run(3)[-1], bench.home)


def test_a_reading_far_outside_the_range_is_not_enabled():
    with pytest.raises(DeviceError, match="left_joint2 reads -1"):
        Bench(start=[0, -1, 0, 0, 0, 0, 0])


@pytest.mark.parametrize("silence", [0, 1.0])
def test_a_distant_first_command_is_approached_slowly(silence):
    bench = Bench()
    bench.run(silence)
    speeds = np.diff(bench.run(2, bench.home + np.eye(7)[0])[:, 0]) / TICK
    assert 0.29 < speeds.max() <= 0.3 + 1e-9


def test_so_is_the_second_arms_when_the_first_is_long_under_way():
    bench = Bench("marvin_wuji", ["left_arm", "right_arm"])
    for _ in range(200):
        bench.guard.take_command("left_arm", bench.home[:7], "tester", 0, bench.now)
        bench.run(TICK)
    assert 0.29 < (np.diff(bench.run(1, bench.home + np.eye(14)[11])[:, 11]) / TICK).max() <= 0.3 + 1e-9


@pytest.mark.parametrize("cause", ["stale commands", "stop", "fault", "NaN"])
def test_it_is_braking_within_150_ms_and_stays_held(cause):
    bench = Bench()
    cruising = np.diff(bench.run(0.8, bench.sweep)[-2:, 0])[0]
    if cause == "stop":
        bench.guard.hold()
    bench.fault = "collision" * (cause == "fault")
    target = {"stale commands": None, "NaN": bench.home * np.nan}.get(cause, bench.sweep)
    assert np.diff(bench.run(0.15, target)[:, 0]).min() < cruising / 2
    bench.fault = ""
    assert np.ptp(bench.run(0.5, bench.sweep), axis=0).max() == 0
    bench.assert_within_limits()


def test_a_driver_that_thaws_does_not_take_up_its_old_speed():
    bench = Bench()
    bench.run(0.8, bench.sweep)
    bench.now += 0.2
    assert np.ptp(bench.run(0.3, bench.sweep), axis=0).max() == 0
    assert "stalled" in bench.guard.halted_because


def test_one_arms_commands_going_stale_halts_both():
    bench = Bench("marvin_wuji", ["left_arm", "right_arm"])
    bench.run(0.1, bench.home)
    for _ in range(30):
        bench.guard.take_command("left_arm", bench.home[:7], "tester", 0, bench.now)
        bench.run(TICK)
    assert bench.guard.halted_because == "the commands for right_arm are stale"


@pytest.mark.parametrize(
    ("trial", "owner", "stranger"),
    [(1, "trial-1-aa", "tester"), (1, "trial-1-aa", "trial-1-bb"), (0, "leader", "other"), (0, "leader", "trial-1-aa")],
)
def test_one_commander_at_a_time_and_nobody_inherits(trial, owner, stranger):
    bench = Bench(trial=trial)
    for _ in range(20):
        bench.run(TICK, bench.home, owner)
        bench.run(TICK, bench.home + 0.01, stranger)
    assert bench.guard.state == "following"
    bench.run(0.5, bench.home + 0.01, stranger)
    assert np.ptp(bench.sent, axis=0).max() == 0


@pytest.mark.parametrize(("trial", "sender"), [(1, "tester"), (1, "trial-12-aa"), (0, "trial-1-aa")])
def test_only_the_commander_that_was_let_in_may_be_first(trial, sender):
    bench = Bench(trial=trial)
    assert np.ptp(bench.run(0.1, bench.home + 0.01, sender), axis=0).max() == 0


def test_two_publishers_under_one_name_halt_it():
    bench = Bench()
    for sequence in (500, 7):
        bench.run(TICK, bench.home, "", sequence)
    assert "two publishers" in bench.guard.halted_because


@pytest.mark.parametrize(("degrees", "state"), [(8, "following"), (11, "off")])
def test_a_tracking_error_beyond_any_shift_is_a_fault_but_a_blocked_gripper_is_not(degrees, state):
    bench = Bench()
    bench.error = np.array([0, 0, np.radians(degrees), 0, 0, 0, 0.03])
    bench.run(0.5, bench.home)
    assert bench.guard.state == state
    assert ("left_joint3 is 11 degrees" in bench.guard.problem) == bench.guard.obstructed == (state == "off")


def test_lag_is_no_tracking_error():
    bench = Bench()
    bench.read = lambda: Feedback(bench.sent[max(-len(bench.sent), -55)], powered=True)
    bench.run(1.5, bench.sweep)
    assert bench.guard.state == "following"


def test_enabling_after_a_fault_keeps_a_grasp_tight():
    bench = Bench()
    bench.error, bench.fault = np.eye(7)[6] * 0.01, "collision"
    bench.run(0.1)
    bench.fault = ""
    bench.guard.enable()
    assert bench.run(0.1)[-1, 6] == bench.home[6]


def test_a_roll_call_notices_silence_faults_and_halts():
    def status(name, **facts):
        usual = {"problem": "", "order": 5, "halted_because": "", "obstructed": False}
        return SimpleNamespace(name=name, **usual | facts)

    roll = RollCall(["a", "b"])
    roll.hear(status("a", halted_because="follows b"), 0)
    roll.hear(status("stranger", problem="on fire"), 0)
    assert roll.problem(0) == "the b driver is silent"
    roll.hear(status("b", halted_because="table", obstructed=True), 0.1)
    assert (roll.problem(0.1), roll.halted(5).name, roll.halted(6)) == ("", "b", None)
    assert roll.problem(0.125) == "the a driver is silent"
    roll.hear(status("a", problem="hot"), 0.13)
    assert roll.problem(0.13) == "a: hot"
