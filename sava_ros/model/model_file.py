"""A model as one safetensors file: half-precision weights, with the card in the header."""

from pathlib import Path

from safetensors.torch import load_file, save

from sava_ros.errors import ModelError
from sava_ros.files import write_atomically
from sava_ros.model.card_file import FORMAT, VERSION, model_identity, read_card
from sava_ros.model.model import Model


def save_model(model: Model, path: Path) -> None:
    weights = {name: tensor.half().contiguous() for name, tensor in model.state_dict().items()}
    write_atomically(path, save(weights, {"format": FORMAT, "version": VERSION, "card": model.card.model_dump_json()}))


def load_model(path: Path) -> Model:
    model = Model(read_card(path))
    weights = load_file(path)
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise ModelError(f"{path} has weights that are not finite")
    try:
        model.load_state_dict(weights)
    except RuntimeError as error:
        raise ModelError(f"{path} has weights that do not fit its card") from error
    model.identity = model_identity(path)
    return model.eval().requires_grad_(False)
