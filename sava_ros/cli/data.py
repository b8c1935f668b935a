"""`sava import`, `export` and `inspect`."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from sava_ros.cli.options import Json, MappingFile, RecipeFile, RobotName
from sava_ros.cli.output import show
from sava_ros.errors import DataError

IMPORTED_FRAME_HZ = 10.0
Sources = Annotated[list[Path], typer.Argument(metavar="PATH...")]
Instruction = Annotated[str, typer.Option(help="What the robot is told to do, where the data does not say.")]


def unusable_lines(unusable: dict[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for name, reason in unusable.items():
        by_reason[reason].append(name)
    return [
        f"unusable: {', '.join(names[:3])}{f' and {len(names) - 3} more' * (len(names) > 3)}: {reason}"
        for reason, names in by_reason.items()
    ]


def import_(
    paths: Sources,
    out: Annotated[Path, typer.Option(help="The run's folder.")],
    robot: RobotName = "piper",
    mapping: MappingFile = None,
    recipe: RecipeFile = None,
    instruction: Instruction = "",
    frame_hz: Annotated[float, typer.Option(min=5, max=30, help="Frames kept a second.")] = IMPORTED_FRAME_HZ,
    as_json: Json = False,
) -> None:
    """Bring demonstrations into a run, from LeRobot data sets or bags. Run it again to resume or to add more."""
    import numpy as np

    from sava_ros.data.mapping import load_mapping
    from sava_ros.robot.description import load_robot
    from sava_ros.training.own_data.episodes import demonstrations_in, describe_offsets
    from sava_ros.training.own_data.importing import Importer
    from sava_ros.training.recipe import load_recipe

    described = load_robot(robot)
    names = load_mapping(mapping, described)
    importer = Importer(out.expanduser(), described, load_recipe(recipe).architecture.image_size, frame_hz, instruction)
    report = importer.add([found for path in paths for found in demonstrations_in(path.expanduser(), described, names)])
    if not (importer.source and report.added + report.already_there):
        raise DataError(f"nothing could be imported; {' '.join(unusable_lines(report.unusable)[:1])}")
    offsets = describe_offsets(np.array(importer.source.standing_offset), described)
    lines = [f"{report.added} demonstrations added to {out}; {report.already_there} were there already"]
    lines += [f"{name} stands {degrees:+.1f} degrees from its command" for name, degrees in offsets.items()]
    show(
        asdict(report) | {"standing_offset_degrees": offsets},
        "\n".join(lines + unusable_lines(report.unusable)),
        as_json,
    )


def export(
    paths: Sources,
    out: Annotated[Path, typer.Option(help="The data set's folder, which must not exist.")],
    instruction: Instruction,
    robot: RobotName = "piper",
    mapping: MappingFile = None,
    successes: Annotated[bool, typer.Option("--successes", help="Only trials reported as successes.")] = False,
    as_json: Json = False,
) -> None:
    """Write bags, a station's trials or a run's demonstrations as a LeRobot v3.0 data set."""
    from sava_ros.data.mapping import load_mapping
    from sava_ros.robot.description import load_robot
    from sava_ros.training.own_data.exporting import export as write

    described, sources = load_robot(robot), [path.expanduser() for path in paths]
    written, unusable = write(
        sources, out.expanduser(), described, load_mapping(mapping, described), instruction, successes
    )
    lines = [f"{len(written.episodes)} episodes and {written.frames} frames in {out}", *unusable_lines(unusable)]
    show({"episodes": len(written.episodes), "frames": written.frames, "unusable": unusable}, "\n".join(lines), as_json)


def _lines(facts: dict[str, Any], indent: str = "") -> list[str]:
    lines = []
    for name, value in facts.items():
        if isinstance(value, dict) and value and not indent:
            lines += [f"{name}:", *_lines(value, "  ")]
        elif value or isinstance(value, int | float):
            parts = [f"{key} {part}" for key, part in value.items()] if isinstance(value, dict) else value
            lines.append(f"{indent}{name}: {', '.join(map(str, parts)) if isinstance(parts, list | tuple) else parts}")
    return lines


def inspect(
    path: Path,
    robot: Annotated[str, typer.Option(help="Also say whether it could be imported for this robot.")] = "",
    mapping: MappingFile = None,
    as_json: Json = False,
) -> None:
    """Say what a bag, a data set or a model holds, what is unusable, and why."""
    from sava_ros.data.mapping import Mapping, load_mapping
    from sava_ros.robot.description import load_robot
    from sava_ros.training.own_data.inspection import inspect as describe

    described = load_robot(robot or "piper") if robot or mapping else None
    facts = describe(path.expanduser(), described, load_mapping(mapping, described) if described else Mapping())
    lines = _lines({name: value for name, value in facts.items() if name != "unusable"})
    show(facts, "\n".join(lines + unusable_lines(facts.get("unusable", {}))), as_json)
