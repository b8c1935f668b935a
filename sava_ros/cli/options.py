"""The options that several commands have."""

from pathlib import Path
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Task = Annotated[str, typer.Option(help="The simulator's task.")]
ShiftSource = Annotated[str, typer.Option("--shift", help="none, bias, encoder, mixed, or a JSON file of shifts.")]
ModelPath = Annotated[str, typer.Option("--model", help="A model file. Default: the task's shipped model.")]
RobotName = Annotated[str, typer.Option("--robot", help="A shipped robot's name, or a robot file.")]
MappingFile = Annotated[Path | None, typer.Option("--mapping", help="How the data names joints, cameras and units.")]
RecipeFile = Annotated[Path | None, typer.Option("--recipe", help="A YAML file that changes the default recipe.")]
ExportFile = Annotated[Path | None, typer.Option("--export", help="Write the estimate here, as a shift file.")]
Namespace = Annotated[str, typer.Option(help="The station's namespace.")]
TimeLimit = Annotated[float, typer.Option(min=0, help="Seconds for each live trial. Default: the model's.")]
Unattended = Annotated[bool, typer.Option("--yes", help="Ask nothing. Only for a simulated station.")]
Seed = Annotated[int, typer.Option(min=0, help="Draws the shifts and the scenes.")]
