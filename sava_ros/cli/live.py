"""`sava collect --live` and `sava commission`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from sava_ros.cli.output import Json, Namespace, Seed, TimeLimit, Unattended, note, show
from sava_ros.errors import ConfigError, DataError, RefusedError

MEAN_TOLERANCE_DEGREES, JOINT_TOLERANCE_DEGREES = 0.5, 1.5


def _draw_shift(robot: Any, degrees: float, *seed: int) -> Any:
    import numpy as np

    from sava_ros.robot.shift import draw_shift

    bounds = np.radians(degrees) * robot.revolute
    if (bounds > robot.vector("max_shift")).any():
        raise ConfigError(f"--degrees {degrees:g} is beyond the robot's max_shift")
    return draw_shift("mixed", bounds, np.random.default_rng([*seed, 0, 4]))


def _station_model(station: Any) -> Path:
    if not station.status.model:
        raise RefusedError("this needs a station with a model; train one from the demonstrations first")
    return Path(station.status.model)


def collect_rollouts(station: Any, run: Path, count: int, degrees: float, seed: int, time_limit: float) -> Path:
    from sava_ros.data.examples import Example, write_example
    from sava_ros.files import read_record
    from sava_ros.model.card_file import read_card, require_robot
    from sava_ros.training.source import SOURCE_FILE, Source
    from sava_ros.training.splits import ROLLOUTS_PER_STATION

    if not (run / SOURCE_FILE).exists():
        raise ConfigError(f"{run} has no imported demonstrations; run `sava import` first")
    source, folder = read_record(run / SOURCE_FILE, Source), run / "rollouts"
    require_robot(read_card(_station_model(station)), source.robot)
    if station.token.trial_ids:
        raise RefusedError(
            "the labels need a calibrated robot and an empty context; calibrate it, and reset the context"
        )
    with suppress(KeyboardInterrupt):
        for index in range(count):
            if not (path := folder / f"{index:06}.safetensors").exists():
                shift, title = (
                    _draw_shift(source.robot, degrees, seed, index // ROLLOUTS_PER_STATION),
                    f"Rollout {index + 1} of {count}",
                )
                trial = station.rollout(title, shift, source.robot, source.image_size, time_limit)
                write_example(path, Example(trial, shift, trial.commands))
                note(f"{title} is kept")
    return folder


def collect_demonstrations(station: Any, importer: Any, robot: Any, run: Path, count: int, time_limit: float) -> Path:
    from sava_ros.data.mapping import Mapping
    from sava_ros.training.episodes import demonstrations_in
    from sava_ros.training.source import examples_in

    folder = run / "demonstrations"
    with suppress(KeyboardInterrupt):
        while (kept := len(examples_in(folder))) < count:
            if bag := station.demonstration(f"Demonstration {kept + 1} of {count}", time_limit):
                for reason in importer.add(list(demonstrations_in(bag, robot, Mapping()))).unusable.values():
                    raise DataError(f"that demonstration is unusable: {reason}")
    return folder


def commission(
    namespace: Namespace = "/sava",
    degrees: Annotated[float, typer.Option(min=1.5, help="Each joint is shifted by up to this much.")] = 3.0,
    seed: Seed = 0,
    time_limit: TimeLimit = 0.0,
    unattended: Unattended = False,
    as_json: Json = False,
) -> int:
    """Run one trial with a known shift injected, and confirm that the encoder finds it. If not, exit status 1."""
    import numpy as np

    from sava_ros.context.evidence import encode_trial
    from sava_ros.context.fusion import build_context
    from sava_ros.model.model_file import load_model
    from sava_ros.nodes.live_trials import LiveTrials
    from sava_ros.robot.shift import Shift

    with LiveTrials(namespace, unattended) as station:
        station.check_station()
        model = load_model(_station_model(station))
        if model.card.method != "grounded":
            raise ConfigError("commissioning needs a grounded model: a paper model's token is no estimate of the shift")
        robot, shift = model.card.robot, _draw_shift(model.card.robot, degrees, seed, 2**31)
        trial = station.rollout("Commissioning", shift, robot, model.card.architecture.image_size, time_limit)
        known = np.append(station.token.bias, station.token.offset)
    estimate = build_context(model, [encode_trial(model, trial)]).estimate
    assert estimate
    found = estimate.causes - known
    errors = np.degrees(abs(found - shift.causes)).reshape(2, -1) * robot.arm_joints
    mean, worst = errors.sum(1) / robot.arm_joints.sum(), errors.max(0).argmax()
    passed = bool(mean.max() <= MEAN_TOLERANCE_DEGREES and errors.max() <= JOINT_TOLERANCE_DEGREES)
    verdict = (
        "the injected shift was found"
        if passed
        else "not found; collect more rollouts, or check the cameras and the calibration"
    )
    text = f"{verdict}: mean error {mean[0]:.2f}° in bias and {mean[1]:.2f}° in encoder offset"
    result = {"passed": passed, "injected": shift.by_joint(robot), "found": Shift.from_causes(found).by_joint(robot)}
    result["error_degrees"] = {"bias": round(mean[0], 3), "offset": round(mean[1], 3), "worst": round(errors.max(), 3)}
    show(result, f"{text}; worst {errors.max():.2f}°, on {robot.joint_names[worst]}", as_json)
    return 0 if passed else 1
