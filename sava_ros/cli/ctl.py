"""`sava ctl`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from sava_ros.cli.options import ExportFile, Json, Namespace
from sava_ros.cli.output import show
from sava_ros.errors import USER_ERROR_STATUS, ConfigError, RefusedError
from sava_ros.station.replies import was_accepted

Action = Literal[
    "start",
    "stop",
    "success",
    "failure",
    "probe",
    "status",
    "list",
    "history",
    "drop",
    "undo",
    "reset-context",
    "freeze",
    "unfreeze",
    "enable",
    "disable",
    "reset-drivers",
    "home",
    "teleop",
]
ENCODING_SECONDS = 60.0
SERVICES = {
    "start": "start_trial",
    "stop": "stop",
    "success": "report_success",
    "failure": "report_failure",
    "probe": "probe",
    "enable": "enable",
    "disable": "disable",
    "reset-drivers": "reset_drivers",
    "home": "go_home",
    "teleop": "start_teleop",
}


def _status(operator: Any, export: Path | None) -> dict[str, Any]:
    from sava_ros.cli.context import explain  # while the station is being found

    operator.expect("status", lambda: operator.status)

    def has_token() -> bool:
        return bool(operator.token or not operator.status.model)

    # Each node is discovered separately, and one that has died never is.
    operator.listen(4.0, lambda: has_token() and (operator.scenes or not operator.status.simulated))
    status, token = operator.status, operator.token
    result = {"accepted": True, "state": status.state, "ready": status.ready, "trial_id": status.trial_id}
    lines = [f"{status.state}: {status.message}"]
    if token:
        result["context"], explanation = explain(operator, export)
        lines += explanation
    elif export:
        raise RefusedError("no encoder is running, so there is no estimate to export")
    if operator.scenes:
        scene = operator.scenes[-1]
        result["simulator"] = {"solved": scene.solved, "miss": scene.miss}
        lines.append(f"simulator: {'done' if scene.solved else 'not done'}, {scene.miss * 1000:.1f} mm from the goal")
    return result | {"message": "\n".join(lines)}


def _call(operator: Any, service: str, **fields: object) -> dict[str, Any]:
    reply = operator.call(service, **fields)
    details = {name: getattr(reply, name) for name in reply.get_fields_and_field_types() if name != "success"}
    return {"accepted": was_accepted(reply), **details}


def _probe(operator: Any, export: Path | None) -> dict[str, Any]:
    from sava_ros.cli.context import explain

    result = _call(operator, "probe")
    if not result["accepted"]:
        return result
    operator.expect("status", lambda: operator.status and operator.status.last_failure == operator.status.trial_id)
    trial = operator.status.trial_id
    operator.expect("token", lambda: operator.token and operator.token.last_considered >= trial, ENCODING_SECONDS)
    found, lines = explain(operator, export)
    if trial not in found["trials"]:
        raise RefusedError(found["refusal"])
    return result | {"trial_id": trial, "context": found, "message": "\n".join([result["message"], *lines])}


def _perform(operator: Any, action: str, target: str, note: str, export: Path | None, last: int) -> dict[str, Any]:
    match action:
        case "status" | "probe":
            return (_status if action == "status" else _probe)(operator, export)
        case "list" | "history":
            from sava_ros.cli.context import list_trials

            return list_trials(operator, last * (action == "history"))
        case "drop":
            return _call(operator, "edit_context", action=action, trial_id=int(target))
        case "reset-context":
            return _call(operator, "edit_context", action="reset", group=target)
        case "undo" | "freeze" | "unfreeze":
            return _call(operator, "edit_context", action=action)
    return _call(operator, SERVICES[action], **({"note": note} if action in ("success", "failure") else {}))


def ctl(
    action: Action,
    target: Annotated[str, typer.Argument(help="For drop, a trial's number. For reset-context, one arm's group.")] = "",
    namespace: Namespace = "/sava",
    network: Annotated[Literal["localhost", "subnet"], typer.Option(help="Where to look for it.")] = "localhost",
    note: Annotated[str, typer.Option(help="Kept with a success or a failure.")] = "",
    export: ExportFile = None,
    last: Annotated[int, typer.Option(min=1, max=1000, help="How many trials the history shows.")] = 20,
    as_json: Json = False,
) -> int:
    """Make one of the operator's calls. A refusal has exit status 2.

    `disable` and `reset-drivers` cut the motors' power: a Piper falls, and a grasp opens.
    """
    from sava_ros.nodes.clients.operator import Operator

    if action == "drop" and not (target.isdecimal() and len(target) < 19):
        raise ConfigError("drop needs a trial's number, as `sava ctl list` shows them")
    if target and action not in ("drop", "reset-context"):
        raise ConfigError(f"{action} takes no {target!r}")
    if export and action not in ("status", "probe"):
        raise ConfigError("--export goes with status or probe")
    try:
        with Operator(namespace, network, only={SERVICES.get(action, "edit_context"), "describe_context"}) as operator:
            result = _perform(operator, action, target, note, export, last)
    except RefusedError as error:
        result = {"accepted": False, "message": str(error)}
    if not (result["accepted"] or as_json):
        raise RefusedError(result["message"])
    show(result, result["message"], as_json)
    return 0 if result["accepted"] else USER_ERROR_STATUS
