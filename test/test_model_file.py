import pytest
import torch
from safetensors.torch import load_file, save_file

from sava_ros.errors import ModelError
from sava_ros.model.card_file import find_model, require_robot
from sava_ros.model.model_file import load_model, save_model

SHIPPED = find_model(None, "corn")


def test_the_shipped_model_is_small_and_says_how_it_was_made(model, robot):
    assert SHIPPED.stat().st_size <= 15_000_000
    assert (model.card.robot, model.card.method, model.card.trained_on) == (robot, "grounded", "simulation")
    assert model.card.recipe["demonstrations"] > 0


def test_saving_and_loading_changes_nothing(model, tmp_path):
    save_model(model, tmp_path / "model.safetensors")
    loaded = load_model(find_model(tmp_path, "corn"))
    assert loaded.card == model.card
    torch.testing.assert_close(loaded.state_dict(), model.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("metadata", "weights", "cause"),
    [
        ({"version": "2"}, {}, "format version 2"),
        ({"format": "pt"}, {}, "not a sava_ros model"),
        ({"card": "{}"}, {}, "damaged card"),
        ({}, {"base.head.bias": torch.zeros(3)}, "do not fit"),
        ({}, {"base.head.bias": torch.full((14,), torch.nan)}, "not finite"),
    ],
)
def test_a_bad_file_names_the_cause(model, tmp_path, metadata, weights, cause):
    good = {"format": "sava-model", "version": "1", "card": model.card.model_dump_json()}
    save_file(load_file(SHIPPED) | weights, tmp_path / "bad", good | metadata)
    with pytest.raises(ModelError, match=cause):
        load_model(tmp_path / "bad")


def test_a_pickle_and_half_a_download_are_refused(tmp_path):
    torch.save({}, tmp_path / "pickle")
    (tmp_path / "half").write_bytes(SHIPPED.read_bytes()[:5_000_000])
    for name in ("pickle", "half"):
        with pytest.raises(ModelError, match="not a whole safetensors file"):
            load_model(tmp_path / name)


@pytest.mark.parametrize("change", [{"name": "piper_x"}, {"cameras": ("ego",)}, {"groups": {}}])
def test_another_robot_is_refused(model, robot, change):
    with pytest.raises(ModelError, match="was made for"):
        require_robot(model.card, robot.model_copy(update=change))
