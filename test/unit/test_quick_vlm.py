"""The control loop's path through a large model, against transformers' own, and as a CUDA graph needs it."""

import numpy as np
import pytest
import random_backbones
import torch
from rigs import CONFIG
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from sava_ros.bench import paper_size
from sava_ros.bench.random_models import random_model
from sava_ros.errors import ModelError
from sava_ros.model import runtimes
from sava_ros.model.backbones import vlms
from sava_ros.model.card import Architecture
from sava_ros.model.policy import Policy
from sava_ros.training.recipe import load_recipe

CPU = torch.device("cpu")


@pytest.fixture(params=["qwen", "smolvlm"])
def large(request, tmp_path, monkeypatch):
    """Small, but run as a large one is. Its random weights are scaled up until the instruction and the decay matter."""
    monkeypatch.setattr(runtimes, "MOST_ONNX_PARAMETERS", 0)
    name = getattr(random_backbones, request.param)(tmp_path)
    model = random_model(Architecture(observation_backbone=name, width=32, depth=1, flow_steps=2))
    for name, weight in model.backbone.frozen.network(CPU).named_parameters():
        weight.sub_(6) if name.endswith("A_log") else weight.mul_(4 if weight.ndim > 1 else 1)
    return model


@pytest.fixture
def seen(rng, large):
    reading = np.array(large.card.statistics.start)
    return rng.integers(0, 256, (3, 64, 64, 3), np.uint8), reading, np.tile(reading, (3, 1))


def test_the_features_are_those_of_transformers_for_any_instruction(large, seen):
    frozen, frames = large.backbone.frozen, torch.from_numpy(seen[0][None])
    frozen.network(CPU).float()
    quick, found = frozen.quickened(frames), []
    for instruction in ("", "a", "lift", "drop", "x" * 256):
        found.append(quick(frames, instruction))
        torch.testing.assert_close(found[-1], frozen(frames, instruction), atol=1e-3, rtol=1e-3)
    assert (found[2] - found[3]).abs().max() > 0.05


def test_an_instruction_that_is_too_long_leaves_the_last_one_in_force(large, seen):
    policy = Policy(large, instruction="lift")
    before = policy.plan(*seen)
    with pytest.raises(ModelError, match="longer than 256"):
        policy.set_instruction("x" * 257)
    policy.seed(0)
    np.testing.assert_array_equal(policy.plan(*seen), before)


def test_the_actions_are_as_near_to_float32_as_plain_bfloat16s(large):
    quick, plain = (timing.details["error_degrees"] for timing in paper_size.time_large_chunk("chunk", large, 0))
    assert quick <= 1.5 * plain + 1e-3


class Recording(TorchDispatchMode):
    """Plays the CUDA graph's part: notes every operation once, and afterwards only repeats them."""

    def __init__(self, network, example):
        super().__init__()
        self.steps, self.slots = [], [tensor.clone() for tensor in example]
        with torch.no_grad(), self:
            self.result = network(*self.slots)

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        waits = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & set(operation.tags)
        by_number = operation is torch.ops.aten.index.Tensor and arguments[1][-1].dtype == torch.long
        assert (by_number or not waits) and operation is not torch.ops.aten.lift_fresh.default, operation
        result = operation(*arguments, **options or {})
        self.steps.append((operation, arguments, options or {}, result))
        return result

    @torch.no_grad()
    def replay(self, inputs):
        for slot, given in zip(self.slots, inputs, strict=True):
            slot.copy_(given)
        for operation, arguments, options, result in self.steps:
            for kept, fresh in zip(tree_leaves(result), tree_leaves(operation(*arguments, **options)), strict=True):
                if kept.data_ptr() != fresh.data_ptr():
                    kept.copy_(fresh)
        return self.result.clone()


def test_one_recording_serves_every_frame_token_instruction_and_prefix(large, seen, rng, monkeypatch):
    usual = Policy(large)
    for module in (runtimes, vlms):
        monkeypatch.setattr(
            module, "torch_runtime", lambda network, example, repeated: Recording(network, example).replay
        )
    recorded, token = Policy(large), rng.normal(0, 0.3, 32)
    for policy in (usual, recorded):
        policy.set_token(token)
        policy.set_instruction("something else entirely")
    np.testing.assert_array_equal(recorded.plan(*seen), usual.plan(*seen))


@pytest.mark.parametrize("large", ["qwen"], indirect=True)
def test_the_repeated_modules_compile_whole_and_once(large, seen, rng, monkeypatch):
    def compiled(network, example, repeated):
        for module in repeated:
            module.compile(fullgraph=True, dynamic=False, backend="eager")
        return runtimes.eager_runtime(network)

    for module in (runtimes, vlms):
        monkeypatch.setattr(module, "torch_runtime", compiled)
    policy = Policy(large)
    first = policy.plan(*seen)
    with torch.compiler.set_stance("fail_on_recompile"):
        policy.set_token(rng.normal(0, 0.3, 32))
        policy.set_instruction("something else entirely")
        assert not np.allclose(policy.plan(*seen[:2], seen[2][:0]), first)


def test_the_benchmark_has_the_papers_recipe():
    paper = load_recipe(CONFIG / "recipes/paper.yaml").architecture
    assert paper_size.PAPER.model_dump(exclude_unset=True).items() <= paper.model_dump().items()
    assert len(paper_size.INSTRUCTION) == 24
