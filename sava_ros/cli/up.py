"""`sava up`."""

from typing import Annotated

import typer

from sava_ros.cli.output import note
from sava_ros.errors import ConfigError


def up(arguments: Annotated[list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...")] = None) -> int:
    """Start the launch file's nodes without `ros2 launch`.

    It takes the same arguments, such as shift:=bias or station:=FILE. An unknown one lists them all.
    """
    from sava_ros.nodes.processes import StationProcesses
    from sava_ros.station.settings import read_arguments

    given = {}
    for argument in arguments or []:
        name, separator, given[name] = argument.partition(":=")
        if not separator:
            raise ConfigError(f"{argument!r} is not of the form name:=value")
    settings = read_arguments(given)
    try:
        with StationProcesses(settings) as station:
            note(f"Station {settings.namespace} keeps its trials in {station.plans['recorder'].parameters['data_dir']}")
            note("Nothing moves before a call from the console or `sava ctl`. Ctrl-C shuts it down.")
            return station.supervise()
    except KeyboardInterrupt:
        return 0
