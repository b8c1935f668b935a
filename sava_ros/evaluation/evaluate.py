"""A method's score over many episodes, alone or beside its controls."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from sava_ros.errors import ConfigError, ModelError
from sava_ros.evaluation.episode import CONTROLS, NEED_ESTIMATE, TRAINED_METHODS, Outcome, Protocol, run_episode
from sava_ros.evaluation.hardship import Condition
from sava_ros.evaluation.scores import recovery, score
from sava_ros.evaluation.workers import in_parallel
from sava_ros.model.card_file import model_identity, read_card, require_robot
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import Shift, episode_shifts
from sava_ros.sim.simulation import find_task

UNSHIFTED = ("base", "no-token")


def _run(out: Path | None, job: tuple[Protocol, tuple[int, Shift]]) -> Outcome:
    return run_episode(*job, out)


def run_episodes(studies: list[tuple[Protocol, list[Shift]]], out: Path | None) -> list[list[Outcome]]:
    """All on the same workers, which take seconds to start. With `out`, each finished trial is kept there."""
    jobs = [(protocol, episode) for protocol, shifts in studies for episode in enumerate(shifts)]
    outcomes = iter(in_parallel(partial(_run, out), jobs, "episodes"))
    return [[next(outcomes) for _ in shifts] for _, shifts in studies]


def _runnable(trained: str) -> list[str]:
    return [trained, *(name for name in CONTROLS if trained == "grounded" or name not in NEED_ESTIMATE)]


def evaluate(protocol: Protocol, shift: str, episodes: int | None, controls: bool, out: Path | None) -> dict[str, Any]:
    card, robot = read_card(protocol.model), load_robot(find_task(protocol.task).robot)
    require_robot(card, robot)
    if protocol.method not in TRAINED_METHODS + CONTROLS:
        raise ConfigError(f"method {protocol.method!r} is not one of: {', '.join(TRAINED_METHODS + CONTROLS)}")
    if protocol.condition not in get_args(Condition):
        raise ConfigError(f"condition {protocol.condition!r} is not one of: {', '.join(get_args(Condition))}")
    if protocol.method not in _runnable(card.method):
        raise ModelError(f"{protocol.method} cannot run on a {card.method} model; train one that fits and pass --model")
    shifts = episode_shifts(shift, robot, protocol.seed, episodes, protocol.degrees)
    methods = _runnable(card.method) if controls else [protocol.method]
    calibrated = [Shift.zero(robot)] * len(shifts)
    studies = [(replace(protocol, method=method), shifts) for method in methods]
    studies += [(replace(protocol, method=method, condition="usual"), calibrated) for method in UNSHIFTED * controls]
    found = run_episodes(studies, out)
    outcomes = dict(zip(methods, found, strict=False))
    scores = {method: score(results, protocol.trials) for method, results in outcomes.items()}
    result = {**asdict(protocol), "model": model_identity(protocol.model), "shift": shift, "episodes": len(shifts)}
    if not controls:
        return result | scores[protocol.method]

    nominal = dict(zip(UNSHIFTED, found[len(methods) :], strict=True))
    for method, results in outcomes.items():
        scores[method] |= recovery(results, outcomes["base"], nominal["base"])
    unshifted = {method: score(results, protocol.trials) for method, results in nominal.items()}
    return result | scores.pop(protocol.method) | {"controls": scores, "unshifted": unshifted}
