import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from sava_ros.control.controller import Controller
from sava_ros.control.seams import smooth_seam
from sava_ros.control.slew import LONGEST_TICK, Slew
from sava_ros.model.card import Architecture
from sava_ros.sim.tasks.corn import Corn

TICK = 0.005
SPEED = 0.01  # for each second, on every joint


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(arrays(float, 14, elements=st.floats()), st.floats(-1, 10)), max_size=40))
def test_no_command_gets_past_the_limits(robot, sequence):
    safety = Slew(robot, Corn.home)
    for target, seconds in sequence:
        before, after = safety.command, safety.step(target, seconds)
        assert np.all((robot.vector("lower") <= after) & (after <= robot.vector("upper")))
        assert np.all(abs(after - before) <= robot.vector("max_speed") * np.clip(seconds, 0, LONGEST_TICK) + 1e-12)


def test_a_joint_outside_its_range_comes_back_without_a_jump(robot):
    start = Corn.home.copy()
    start[1] = -0.05
    assert Slew(robot, start).step(start, TICK)[1] == pytest.approx(-0.05 + 3 * TICK)


def ramp(request):
    return Corn.home + SPEED * (request.step + np.arange(16))[:, None] / 30


def drive(controller, delays, seconds=2.0, plan=ramp):
    """The commands sent when each chunk takes the next of `delays`, and the last one from then on."""
    delays, commands, in_flight = list(delays), [], None
    for now in np.arange(0, seconds, TICK):
        if in_flight and now >= in_flight[1]:
            controller.deliver(in_flight[0], plan(in_flight[0]), now)
            in_flight = None
        if (command := controller.tick(now)) is not None:
            commands.append(command)
        if request := controller.request(now):
            in_flight = request, now + (delays.pop(0) if len(delays) > 1 else delays[0])
    return np.array(commands)


@pytest.fixture
def controller(robot):
    return Controller(robot, Architecture(), Corn.home)


@pytest.mark.parametrize("delays", [[0.0], [0.09], [0.2], [0.7, 0.01], [0.01, 0.2, 0.01, 0.15, 0.03]])
def test_chunks_join_with_no_pause_and_no_skipped_action(controller, delays):
    """At the training rate, whatever the delay: lerobot#2938, openpi#405."""
    commands = drive(controller, delays)
    assert not controller.held_because
    np.testing.assert_allclose(commands[0], Corn.home, atol=SPEED * TICK + 1e-9)
    np.testing.assert_allclose(np.diff(commands, axis=0), SPEED * TICK, rtol=1e-6)


@pytest.mark.parametrize("committed", range(2, 9))
def test_a_plan_that_starts_with_a_jump_is_eased_into_and_reached(rng, committed):
    steady, jump = np.arange(16)[:, None] * rng.normal(size=14), rng.normal(size=14)
    chunk = steady + jump * (np.arange(16) >= committed)[:, None]
    smooth = smooth_seam(chunk, committed)
    np.testing.assert_array_equal(smooth[:committed], chunk[:committed])
    assert np.all(abs(np.diff(smooth, 2, axis=0)) <= abs(jump) / 3)
    assert np.all(abs(smooth - chunk)[committed + 3 :] <= 0.1 * abs(jump))


def test_the_prefix_is_the_committed_actions_and_covers_the_delay(controller):
    requests = []
    drive(controller, [0.2], plan=lambda request: requests.append(request) or ramp(request))
    assert len(requests[0].committed) == 0
    for request in requests[1:]:
        assert len(request.committed) >= 7
        np.testing.assert_allclose(request.committed, ramp(request)[: len(request.committed)])


def test_a_delay_beyond_the_trained_range_holds_for_good(controller):
    commands = drive(controller, [0.01, 0.4, 0.01])
    assert "longer than the model was trained for" in controller.held_because
    assert np.ptp(commands[100:], axis=0).max() == 0


def test_running_out_of_actions_holds(controller):
    controller.deliver(request := controller.request(0), ramp(request), 0)
    commands = [controller.tick(now) for now in np.arange(0, 1, TICK)]
    assert "ran out" in controller.held_because
    np.testing.assert_allclose(commands[-1], ramp(request)[-1])


def test_a_chunk_that_is_not_finite_is_never_played(controller):
    commands = drive(controller, [0.01], plan=lambda request: ramp(request) * (np.nan if request.step else 1))
    assert "not finite" in controller.held_because
    assert np.isfinite(commands).all()


def test_a_wild_chunk_is_followed_no_faster_than_the_limit(controller, robot):
    commands = drive(controller, [0.01], plan=lambda request: ramp(request) + 100)
    assert np.all(abs(np.diff([Corn.home, *commands], axis=0)) <= robot.vector("max_speed") * TICK + 1e-9)
    np.testing.assert_allclose(commands[-1], robot.vector("upper"))
