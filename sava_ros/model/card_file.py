"""Finding a model file and reading its card, without loading torch."""

import hashlib
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError, safe_open

from sava_ros.errors import ModelError, first_problem
from sava_ros.model.card import Card
from sava_ros.robot.description import Robot

FORMAT, VERSIONS = "sava-model", ("1", "2", "3", "4")  # each adds keys or weights, which have defaults
PRETRAINED = Path(__file__).parents[1] / "pretrained"
RUN_MODEL = "model.safetensors"


def shipped_models() -> dict[str, Path]:
    """By task."""
    return {file.stem: file for file in sorted(PRETRAINED.glob("*.safetensors"))}


def find_model(path: str | Path | None, task: str) -> Path:
    """A file, a training run's folder, or by default the task's shipped model."""
    if not path:
        if task not in (shipped := shipped_models()):
            raise ModelError(f"no model is shipped for task {task!r}, only for: {', '.join(shipped)}")
        return shipped[task]
    found = Path(path).expanduser().absolute()
    return found / RUN_MODEL if found.is_dir() else found


def read_card(path: Path) -> Card:
    try:
        with safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
    except FileNotFoundError as error:
        raise ModelError(f"no model at {path}") from error
    except (SafetensorError, OSError) as error:
        raise ModelError(f"{path} is not a whole safetensors file: {error}") from error
    if metadata.get("format") != FORMAT:
        raise ModelError(f"{path} is not a sava_ros model")
    if metadata.get("version") not in VERSIONS:
        raise ModelError(
            f"{path} has format version {metadata.get('version')}; this release reads up to {VERSIONS[-1]}"
        )
    try:
        return Card.model_validate_json(metadata.get("card", ""))
    except ValidationError as error:
        raise ModelError(f"{path} has a damaged card: {first_problem(error)}") from error


def model_identity(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def require_robot(card: Card, robot: Robot) -> None:
    """A station may tighten limits, but the make, joints and cameras must be those of training."""
    for what, trained, given in (
        ("robot", card.robot.name, robot.name),
        ("joints", card.robot.joint_names, robot.joint_names),
        ("cameras", card.robot.cameras, robot.cameras),
    ):
        if trained != given:
            raise ModelError(f"the model was made for {what} {trained!r}, not {given!r}")


def require_context(card: Card) -> None:
    if card.method not in ("grounded", "paper"):
        raise ModelError(f"a {card.method} model is a baseline for `sava eval`, and makes no context token")


def require_instruction(card: Card, instruction: str) -> None:
    if instruction not in ("", card.instruction) and card.architecture.observation_backbone == "compact":
        raise ModelError(f"this model reads no language, and can only {card.instruction!r}")


def require_estimate(card: Card, purpose: str) -> None:
    if card.method != "grounded":
        raise ModelError(f"{purpose} needs a grounded model: a {card.method} model's token is no estimate of the shift")
