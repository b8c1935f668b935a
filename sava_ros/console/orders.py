"""The page's buttons, as service calls."""

import time
from typing import Any, Literal

from pydantic import Field

from sava_ros.console.station import Station
from sava_ros.errors import RefusedError
from sava_ros.robot.description import Settings
from sava_ros.station.life_cycle import MAX_NOTE_CHARACTERS
from sava_ros.station.replies import was_accepted

MOVING = {"start": "start_trial", "probe": "probe", "enable": "enable", "home": "go_home"}
MOST_SECONDS_LATE = 2.0


class Order(Settings):
    action: Literal[
        "start", "probe", "enable", "home", "stop", "success", "failure", "drop", "undo", "reset", "knock", "repair"
    ]
    seen_at: float = 0.0  # the `now` of the state that the page was showing
    trial: int = Field(0, ge=0, lt=2**63)
    note: str = Field("", max_length=MAX_NOTE_CHARACTERS)


def _call(station: Station, order: Order) -> Any:
    match order.action:
        case "stop":
            return station.call("stop")
        case "success" | "failure":
            return station.call(f"report_{order.action}", trial_id=order.trial, note=order.note)
        case "drop" | "undo" | "reset":
            return station.call("edit_context", action=order.action, trial_id=order.trial)
        case "knock" | "repair":
            return station.call("sim/knock", data=order.action == "knock")
    # A press that a bad network held up must not move the arms when it at last arrives.
    if not 0 <= time.monotonic() - order.seen_at < MOST_SECONDS_LATE:
        raise RefusedError("the page was out of date, so nothing moved; press again")
    return station.call(MOVING[order.action])


def carry_out(station: Station, order: Order) -> dict[str, Any]:
    reply = _call(station, order)
    return {"accepted": was_accepted(reply), "message": reply.message}
