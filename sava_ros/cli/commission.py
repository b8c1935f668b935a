"""`sava commission`."""

from typing import Annotated

import typer

from sava_ros.cli.options import Json, Namespace, Seed, TimeLimit, Unattended
from sava_ros.cli.output import show

MEAN_TOLERANCE_DEGREES, JOINT_TOLERANCE_DEGREES = 0.5, 1.5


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
    from sava_ros.model.card_file import require_estimate
    from sava_ros.model.model_file import load_model
    from sava_ros.nodes.clients.collection import shift_to_inject
    from sava_ros.nodes.clients.live_trials import LiveTrials
    from sava_ros.robot.shift import Shift

    with LiveTrials(namespace, unattended) as station:
        station.check_station()
        model = load_model(station.model_path())
        require_estimate(model.card, "commissioning")
        robot, shift = model.card.robot, shift_to_inject(model.card.robot, degrees, seed, 2**31)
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
