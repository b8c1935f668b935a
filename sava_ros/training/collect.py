"""Demonstrations, and rollouts under known shifts. Each depends only on the seed and its index."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path

import numpy as np

from sava_ros import cluster
from sava_ros.context.fusion import shift_token
from sava_ros.control.probe import probe_actions
from sava_ros.data.examples import Example, write_example
from sava_ros.data.trial import ACTION_HZ, STEPS_PER_FRAME
from sava_ros.evaluation.rollout import run_policy
from sava_ros.evaluation.tape import Tape
from sava_ros.evaluation.workers import in_parallel, shared_model, shared_policy
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import Shift, draw_training_shifts
from sava_ros.sim.appearance import Conditions
from sava_ros.sim.simulation import find_task, shared_simulation
from sava_ros.training.own_data.source import Source
from sava_ros.training.recipe import Recipe
from sava_ros.training.splits import ROLLOUTS_PER_STATION

# The evaluator seeds with three numbers and these with four, so no scene is shared.
DEMONSTRATION, STATION, ROLLOUT = 1, 2, 3
IDLE_EVERY, IDLE_STEPS = 10, 45
ODD_STATIONS = 0.25
DRIVERS = {"base": 0.15, "unadapted": 0.35, "adapted": 0.35, "probe": 0.15}


def simulated_source(recipe: Recipe) -> Source:
    task = find_task(recipe.task)
    return Source(
        robot=load_robot(task.robot),
        task=task.name,
        instruction=task.instruction,
        time_limit=task.time_limit,
        image_size=recipe.architecture.image_size,
        simulated=True,
    )


def _stream(recipe: Recipe, purpose: int, index: int) -> np.random.Generator:
    return np.random.default_rng([recipe.seed, index, 0, purpose])


def _draw_conditions(rng: np.random.Generator) -> Conditions:
    unfamiliar, knocked = rng.random(2) < ODD_STATIONS
    return Conditions(unfamiliar * rng.random(), float(knocked), int(rng.integers(2**31, 2**32)))


def _draw_spread(rng: np.random.Generator) -> float:
    """A real arm sent home starts as far off as its shift, beyond the protocol's 4 degrees."""
    return float(rng.choice([4.0, 7.0, 10.0]))


def demonstrate(recipe: Recipe, index: int) -> Example:
    simulation, rng = shared_simulation(recipe.task), _stream(recipe, DEMONSTRATION, index)
    calibrated = Shift.zero(simulation.robot)
    held = simulation.reset(rng, calibrated, _draw_conditions(rng), _draw_spread(rng))
    tape = Tape(simulation, recipe.architecture.image_size, first_frame=index % STEPS_PER_FRAME)
    if recipe.idle_instruction and index % IDLE_EVERY == 0:
        tape.play([held] * IDLE_STEPS, held)
        return Example(tape.trial(), calibrated, tape.trial().commands, recipe.idle_instruction)
    script, kept = tee(simulation.task.expert().actions(ACTION_HZ, rng.uniform(0, 1.5), rng))
    tape.play((sent for _, sent in script), held)
    trial = tape.trial()
    intended, sent = np.array(list(kept))[: len(trial.states)].swapaxes(0, 1)
    return Example(replace(trial, commands=sent), calibrated, intended)


def roll_out(recipe: Recipe, model_path: Path, index: int) -> Example:
    simulation, model = shared_simulation(recipe.task), shared_model(model_path)
    station, rng = _stream(recipe, STATION, index // ROLLOUTS_PER_STATION), _stream(recipe, ROLLOUT, index)
    shift = Shift.from_causes(draw_training_shifts(simulation.robot, 1, station).causes[0])
    held = simulation.reset(rng, shift, _draw_conditions(station), _draw_spread(rng))
    tape = Tape(simulation, recipe.architecture.image_size)
    driver = rng.choice(list(DRIVERS), p=list(DRIVERS.values())) if recipe.method == "grounded" else "base"
    if driver == "probe":
        tape.play(probe_actions(simulation.robot, held), held)
    else:
        policy, token = shared_policy(model_path, driver == "base"), np.zeros(recipe.architecture.width)
        if driver == "adapted":
            error = rng.normal(0, rng.choice([0.01, 0.05, 0.2]), (2, 1)) * simulation.robot.vector("max_shift")
            token = shift_token(model, shift.causes + error.ravel() * rng.normal(size=error.size))
        policy.seed(index)
        policy.set_token(token)
        run_policy(simulation, tape, policy, Shift.zero(simulation.robot))
    trial = tape.trial()
    return Example(trial, shift, trial.commands)


def _write(make: Callable[[int], Example], path: Path) -> None:
    write_example(path, make(int(path.stem)))


def collect(make: Callable[[int], Example], folder: Path, count: int) -> list[Path]:
    """Make the examples that `folder` lacks."""
    paths = [folder / f"{index:06}.safetensors" for index in range(count)]
    missing = [path for path in paths if not path.exists()]
    cluster.wait_for_all()  # so that all have found the same ones missing
    in_parallel(partial(_write, make), missing, folder.name)
    return paths
