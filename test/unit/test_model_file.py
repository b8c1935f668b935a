import json
import re

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from sava_ros.context.evidence import encode_trial
from sava_ros.data.trial import Trial
from sava_ros.errors import ModelError
from sava_ros.model.backbones.backbone import Backbone
from sava_ros.model.backbones.by_name import BACKBONES
from sava_ros.model.card import Architecture
from sava_ros.model.card_file import find_model, require_robot
from sava_ros.model.model import Model
from sava_ros.model.model_file import load_model, save_model
from sava_ros.model.policy import Policy

SHIPPED = find_model(None, "corn")


def test_the_shipped_model_says_how_it_was_made(model, robot):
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
        ({"version": "5"}, {}, "format version 5"),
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


class MeanColour(Backbone):
    width = 3

    def forward(self, frames):
        views = frames.float().mean((2, 3))
        return torch.cat([views, views.mean(1, keepdim=True)], dim=1)


@pytest.mark.parametrize("role", ["observation_backbone", "frame_backbone"])
def test_either_backbone_can_be_another(model, tmp_path, monkeypatch, role):
    with monkeypatch.context() as patch:
        patch.setitem(BACKBONES, "mean", lambda card: MeanColour())
        card = model.card.model_copy(update={"architecture": Architecture(**{role: "mean"})})
        save_model(Model(card), tmp_path / "model")
        loaded = load_model(tmp_path / "model")
    frames, joints = np.zeros((1, 3, 64, 64, 3), np.uint8), np.zeros((6, 14))
    assert Policy(loaded).plan(frames[0], joints[0], joints[:2]).shape == (16, 14)
    assert encode_trial(loaded, Trial(joints, joints, frames, np.zeros(1, int), joints[:1])).value.shape == (28,)


def test_a_model_of_version_1_opens_whole(model, tmp_path):
    card = model.card.model_dump(mode="json", exclude={"held_out"})
    card["statistics"] = {key: card["statistics"][key] for key in ("state_mean", "state_scale", "action_scale")}
    del card["architecture"]["frame_size"], card["architecture"]["vlm_layers"]
    save_file(load_file(SHIPPED), tmp_path / "old", {"format": "sava-model", "version": "1", "card": json.dumps(card)})
    torch.testing.assert_close(load_model(tmp_path / "old").state_dict(), model.state_dict())


def test_a_model_of_version_3_gets_neutral_values_for_the_weights_that_it_lacks(model, tmp_path):
    is_later = re.compile(r"encoder\.(correlation|lag\.[1-9])").fullmatch
    old = {name: weight for name, weight in model.state_dict().items() if not is_later(name)}
    save_file(old, tmp_path / "old", {"format": "sava-model", "version": "3", "card": model.card.model_dump_json()})
    encoder = load_model(tmp_path / "old").encoder
    assert torch.equal(encoder.correlation, torch.eye(14))
    assert [bool(term.any()) for term in encoder.lag] == [True, False, False, False, False, False]
