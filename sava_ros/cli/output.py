"""Results go to stdout and everything else to stderr."""

import json
import sys
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Task = Annotated[str, typer.Option(help="The simulator's task.")]
ShiftSource = Annotated[str, typer.Option("--shift", help="none, bias, encoder, mixed, or a JSON file of shifts.")]
ModelPath = Annotated[str, typer.Option("--model", help="A model file. Default: the task's shipped model.")]
Seed = Annotated[int, typer.Option(min=0, help="Draws the shifts and the scenes.")]


def show(result: dict[str, Any], text: str, as_json: bool) -> None:
    print(json.dumps(result) if as_json else text)


def note(text: str) -> None:
    print(text, file=sys.stderr)
