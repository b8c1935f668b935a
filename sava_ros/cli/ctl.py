"""`sava ctl`."""

from typing import Annotated, Any, Literal

import typer

from sava_ros.cli.output import Json, Namespace, show
from sava_ros.errors import USER_ERROR_STATUS, RefusedError

Action = Literal[
    "start",
    "stop",
    "success",
    "failure",
    "status",
    "reset-context",
    "enable",
    "disable",
    "reset-drivers",
    "home",
    "teleop",
]
SERVICES = {
    "start": "start_trial",
    "stop": "stop",
    "success": "report_success",
    "failure": "report_failure",
    "reset-context": "reset_context",
    "enable": "enable",
    "disable": "disable",
    "reset-drivers": "reset_drivers",
    "home": "go_home",
    "teleop": "start_teleop",
}


def _status(operator: Any) -> dict[str, Any]:
    operator.expect("status", lambda: operator.status)

    def has_token() -> bool:
        return bool(operator.token or not operator.status.model)

    # Each node is discovered separately, and one that has died never is.
    operator.listen(4.0, lambda: has_token() and (operator.scenes or not operator.status.simulated))
    status, token = operator.status, operator.token
    result = {"accepted": True, "state": status.state, "ready": status.ready, "trial_id": status.trial_id}
    lines = [f"{status.state}: {status.message}"]
    if token:
        result["context"] = {"revision": token.revision, "trials": list(token.trial_ids), "refusal": token.refusal}
        lines.append(f"trials in the context: {', '.join(map(str, token.trial_ids)) or 'none'}")
        if token.refusal:
            lines.append(token.refusal)
    if operator.scenes:
        scene = operator.scenes[-1]
        result["simulator"] = {"solved": scene.solved, "miss": scene.miss}
        lines.append(f"simulator: {'done' if scene.solved else 'not done'}, {scene.miss * 1000:.1f} mm from the goal")
    return result | {"message": "\n".join(lines)}


def _call(operator: Any, service: str, **fields: object) -> dict[str, Any]:
    reply = operator.call(service, **fields)
    result = {name: getattr(reply, name) for name in reply.get_fields_and_field_types()}
    return {"accepted": result.pop("success", None), **result}


def ctl(
    action: Action,
    namespace: Namespace = "/sava",
    network: Annotated[Literal["localhost", "subnet"], typer.Option(help="Where to look for it.")] = "localhost",
    note: Annotated[str, typer.Option(help="Kept with a success or a failure.")] = "",
    as_json: Json = False,
) -> int:
    """Make one of the operator's calls. A refusal has exit status 2.

    `disable` and `reset-drivers` cut the motors' power: a Piper falls, and a grasp opens.
    """
    from sava_ros.nodes.operator import Operator

    fields = {"note": note} if action in ("success", "failure") else {}
    try:
        with Operator(namespace, network) as operator:
            result = _status(operator) if action == "status" else _call(operator, SERVICES[action], **fields)
    except RefusedError as error:
        result = {"accepted": False, "message": str(error)}
    if not (result["accepted"] or as_json):
        raise RefusedError(result["message"])
    show(result, result["message"], as_json)
    return 0 if result["accepted"] else USER_ERROR_STATUS
