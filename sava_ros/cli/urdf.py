"""`sava urdf`."""

from typing import Annotated

import typer


def urdf(
    robot: Annotated[str, typer.Option(help="A shipped robot's name, or a robot file. Default: the station's.")] = "",
    station: Annotated[str, typer.Option(help="A station file, for where the arms stand.")] = "",
) -> None:
    """Print the robot's description, for robot_state_publisher."""
    from sava_ros.robot.description import load_robot
    from sava_ros.robot.urdf import urdf_of
    from sava_ros.station.settings import read_arguments

    settings = read_arguments({"robot": robot, "station": station})
    print(urdf_of(load_robot(settings.robot), settings.workspace.bases if settings.workspace else {}))
