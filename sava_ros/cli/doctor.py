"""`sava doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from sava_ros.cli.options import Json, ModelPath, RobotName
from sava_ros.cli.output import show


def doctor(
    station: Annotated[str, typer.Option(help="The station file. Default: the robot's shipped one.")] = "",
    robot: RobotName = "",
    model: ModelPath = "",
    data_dir: Annotated[str, typer.Option(help="Where trials will be kept.")] = "",
    emulate: Annotated[bool, typer.Option("--emulate", help="Check emulated arms and hands instead.")] = False,
    open_hands: Annotated[
        bool, typer.Option("--open-hands", help="Check inside the Wuji hands too. They go limp.")
    ] = False,
    as_json: Json = False,
) -> int:
    """Check a station without moving it. A failed check gives exit status 1."""
    from sava_ros.nodes.wiring.environment import share_folder
    from sava_ros.robot.chain import load_chain
    from sava_ros.robot.description import load_robot
    from sava_ros.station.doctor import examine
    from sava_ros.station.settings import read_arguments

    if not station:
        load_chain(name := load_robot(robot or "piper").name)
        station = str(share_folder() / "config" / f"{name}_station.yaml")
    given = {"station": station, "robot": robot, "model": model, "data_dir": data_dir, "emulate": "servos" * emulate}
    checks = list(examine(read_arguments(given), open_hands))
    lines = [f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.message}" for check in checks]
    show({"station": station, "checks": list(map(asdict, checks))}, "\n".join([station, *lines]), as_json)
    return 0 if all(check.ok for check in checks) else 1
