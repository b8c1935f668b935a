"""A model as one safetensors file: half-precision weights, with the card in the header."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save

from sava_ros.errors import ModelError
from sava_ros.files import write_atomically
from sava_ros.model.card_file import FORMAT, VERSIONS, model_identity, read_card
from sava_ros.model.devices import best_device
from sava_ros.model.model import Model


def save_model(model: Model, path: Path) -> None:
    weights = {name: tensor.half().cpu().contiguous() for name, tensor in model.state_dict().items()}
    write_atomically(
        path, save(weights, {"format": FORMAT, "version": VERSIONS[-1], "card": model.card.model_dump_json()})
    )


def load_model(path: Path, device: torch.device | None = None) -> Model:
    """By default a compact model stays on the CPU, where it is quicker than a GPU's launches."""
    model = Model(read_card(path))
    weights = load_file(path)
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise ModelError(f"{path} has weights that are not finite")
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise ModelError(f"{path} has weights that do not fit its card") from error
    model.identity = model_identity(path)
    usual = torch.device("cpu") if model.card.architecture.is_compact else best_device()
    return model.eval().requires_grad_(False).to(device or usual)
