"""One closed-loop trial in lockstep, under the controller that the policy node runs."""

import numpy as np

from sava_ros.control.controller import ChunkRequest, Controller
from sava_ros.evaluation.tape import Tape
from sava_ros.model.policy import Policy
from sava_ros.robot.shift import Shift
from sava_ros.sim.simulation import Simulation

INFERENCE_DELAY = 0.09


def run_policy(
    simulation: Simulation, tape: Tape, policy: Policy, correction: Shift, delay: float = INFERENCE_DELAY
) -> bool:
    """Run until success or the time limit. `correction` is zero but for the `direct` control."""
    controller = Controller(simulation.robot, policy.architecture, simulation.read())
    in_flight: tuple[ChunkRequest, np.ndarray] | None = None
    while tape.now < simulation.task.time_limit and not simulation.solved:
        if in_flight and tape.now >= in_flight[0].asked_at + delay - 1e-9:
            controller.deliver(*in_flight, tape.now)
            in_flight = None
        command = controller.tick(tape.now)
        if request := controller.request(tape.now):
            reading, committed = simulation.read() + correction.reading, request.committed + correction.command
            in_flight = request, policy.plan(tape.views(), reading, committed) - correction.command
        if command is None:
            tape.wait()
        else:
            tape.send(command)
    return simulation.solved
