"""transformers' real classes, small and with random weights."""

import numpy as np
import pytest
import random_backbones
import torch
from command_line import in_process
from recordings import messages_of_a_trial, write_bag
from rigs import CONFIG
from transformers import AutoModel, Qwen2VLImageProcessorPil

from sava_ros.errors import ModelError
from sava_ros.model.backbones import frozen
from sava_ros.model.backbones.families import open_network
from sava_ros.model.card import Architecture
from sava_ros.model.dit import DiT
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy
from sava_ros.training.recipe import load_recipe

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {
        name: getattr(random_backbones, name)(tmp_path_factory.mktemp(name)) for name in ("qwen", "smolvlm", "dinov3")
    }


@pytest.fixture
def frames(rng):
    return torch.from_numpy(rng.integers(0, 256, (2, 3, 64, 64, 3), np.uint8))


def test_the_papers_dit_has_about_340m_parameters():
    architecture = load_recipe(CONFIG / "recipes/paper.yaml").architecture
    with torch.device("meta"):
        dit = DiT(architecture, 14, 1024)
    assert len(dit.blocks) == 8
    assert sum(weight.numel() for weight in dit.parameters()) == pytest.approx(340e6, rel=0.02)


@pytest.mark.parametrize("family", ["qwen", "smolvlm"])
def test_a_vlms_features_depend_on_the_instruction_and_on_their_own_frames_alone(folders, frames, family):
    network = open_network(folders[family], Architecture(), 3)
    features = network(frames, "lift")
    assert features.shape == (2, network.count, network.width) == network(frames, "say <image> and go on").shape
    assert not torch.allclose(features[:, network.tokens - 1], network(frames, "drop")[:, network.tokens - 1])
    torch.testing.assert_close(network(frames[1:], "lift"), features[1:], atol=0.1, rtol=0)


@pytest.mark.parametrize("family", ["qwen", "smolvlm", "dinov3"])
def test_the_grid_of_early_patches_keeps_their_places(folders, frames, family):
    network, marked = open_network(folders[family], Architecture(), 3), frames.clone()
    marked[1, 2, 16:32, 32:48] = 255
    change = (network(marked, "lift") - network(frames, "lift"))[1, network.tokens :].flatten()
    assert change[: network._grid_values].view(48, -1).norm(dim=1).argmax() == 2 * 16 + 1 * 4 + 2


def test_qwens_patches_are_those_of_its_own_image_processor(folders, frames):
    network, given = open_network(folders["qwen"], Architecture(), 3), {}
    hook = network.network(CPU).register_forward_pre_hook(lambda _, __, inputs: given.update(inputs), with_kwargs=True)
    network(frames, "lift")
    hook.remove()
    processor = Qwen2VLImageProcessorPil(patch_size=16, image_mean=[0.5] * 3, image_std=[0.5] * 3, do_resize=False)
    theirs = processor(list(frames.flatten(0, 1).numpy()), return_tensors="pt")
    torch.testing.assert_close(given["pixel_values"].float(), theirs["pixel_values"], atol=0.01, rtol=0)
    assert torch.equal(given["image_grid_thw"], theirs["image_grid_thw"])


def test_dinos_first_features_are_each_views_cls_token(folders, frames):
    network = open_network(folders["dinov3"], Architecture(), 3)
    pixels = (frames[1] / 255 - torch.tensor(network.mean)) / torch.tensor(network.spread)
    theirs = AutoModel.from_pretrained(folders["dinov3"], dtype=torch.float32)(pixels.permute(0, 3, 1, 2)).pooler_output
    torch.testing.assert_close(network(frames, "")[1, :3], theirs, atol=0.08, rtol=0)


def test_what_is_no_backbone_is_named(tmp_path, folders, model):
    with pytest.raises(ModelError, match="no backbone"):
        open_network(str(tmp_path), Architecture(), 3)
    with pytest.raises(ModelError, match="multiple of 32"):
        open_network(folders["qwen"], Architecture(image_size=48), 3)
    with pytest.raises(ModelError, match="reads no language"):
        Policy(model, instruction="juggle")


def test_the_papers_configuration_trains_on_cached_features_and_runs(tmp_path, robot, folders, capsys, monkeypatch):
    vlm = random_backbones.qwen(tmp_path / "qwen")
    schedules = "".join(f"{stage}: {{steps: 2, batch: 2}}\n" for stage in ("base", "adapt", "pose", "encoder", "paper"))
    sizes = f"observation_backbone: {vlm}, frame_backbone: {folders['dinov3']}, image_size: 32, width: 32, depth: 1"
    (tmp_path / "recipe.yaml").write_text(f"architecture: {{{sizes}}}\n{schedules}")
    run = ["--recipe", tmp_path / "recipe.yaml", "--out", tmp_path / "run"]
    for number in range(3):
        write_bag(tmp_path / f"bags/{number}", messages_of_a_trial(robot, 0.7, sway=0.05 + number / 100))
    in_process(capsys, "import", tmp_path / "bags", "--instruction", "wave", *run)
    path = in_process(capsys, "train", *run)["model"]

    (tmp_path / "run/rollouts").symlink_to(tmp_path / "run/demonstrations")
    with monkeypatch.context() as patch:
        patch.setattr(frozen.FrozenNetwork, "__call__", None)
        paper = in_process(capsys, "train", "--method", "paper", *run)["model"]
    for trained in (path, paper):
        assert len(in_process(capsys, "encode", tmp_path / "bags/0", "--model", trained)["token"]) == 32

    def plan(instruction=""):
        views, reading = np.zeros((3, 32, 32, 3), np.uint8), np.zeros(14)
        return Policy(load_model(tmp_path / path), instruction=instruction).plan(views, reading, np.zeros((0, 14)))

    np.testing.assert_array_equal(plan(), plan("wave"))
    assert not np.array_equal(plan(), plan("stop"))
    random_backbones.qwen(tmp_path / "qwen", seed=1)
    frozen._network.cache_clear()
    with pytest.raises(ModelError, match="does not have the weights"):
        plan()
