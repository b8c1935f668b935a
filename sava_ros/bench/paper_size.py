"""One chunk of the paper's policy, on a GPU if there is one: its speed, and its error against float32."""

import copy
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from sava_ros.bench.chunks import chunk_call
from sava_ros.bench.random_models import full_qwen, random_model, save_backbone
from sava_ros.bench.timing import Timing, race
from sava_ros.model.backbones.pretrained import PretrainedBackbone
from sava_ros.model.card import Architecture
from sava_ros.model.devices import best_device
from sava_ros.model.model import Model
from sava_ros.model.policy import Policy
from sava_ros.model.runtimes import halve

SECONDS = 10.0
PAPER = Architecture(image_size=256, width=1536, depth=8, heads=16, chunk=32, max_prefix=12, flow_steps=10)
INSTRUCTION = "twenty-four tokens, here"


def _repeatable(model: Model, policy: Policy) -> Callable[[], np.ndarray]:
    plan = chunk_call(model, policy, (model.card.architecture.image_size,) * 2)

    def call() -> np.ndarray:
        policy.seed(0)
        return plan()

    return call


def _plain(model: Model, compiled: bool) -> Callable[[], np.ndarray]:
    """The stock modules in bfloat16."""
    model = copy.deepcopy(model)
    policy = Policy(model, instruction=INSTRUCTION, eager=True)
    precision = halve(model.adapted, model.device)
    if compiled and isinstance(model.backbone, PretrainedBackbone):
        own = copy.deepcopy(model.backbone.frozen.network(model.device))
        model.backbone.frozen.network = lambda device: own  # type: ignore[method-assign]
        for module in (own, model.adapted):
            module.compile(mode="reduce-overhead")
    call: Callable[[], np.ndarray] = precision(_repeatable(model, policy))
    return call


def time_large_chunk(name: str, model: Model, seconds: float) -> list[Timing]:
    calls = {name: _repeatable(model, Policy(model, instruction=INSTRUCTION)), f"{name}_eager": _plain(model, False)}
    if model.device.type == "cuda":
        calls[f"{name}_compiled"] = _plain(model, True)
    chunks, timings = [call() for call in calls.values()], race(calls, seconds)
    if isinstance(model.backbone, PretrainedBackbone):
        model.backbone.frozen.network(model.device).float()
    exact = _repeatable(model, Policy(model, instruction=INSTRUCTION, eager=True))()
    errors = [np.degrees(np.sqrt(np.square(chunk - exact)[:, model.card.robot.revolute].mean())) for chunk in chunks]
    return [
        replace(timing, details=timing.details | {"error_degrees": round(float(error), 4)})
        for timing, error in zip(timings, errors, strict=True)
    ]


def time_paper_chunk() -> list[Timing]:
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        model = random_model(
            PAPER.model_copy(update={"observation_backbone": save_backbone(Path(folder), full_qwen())})
        )
        return time_large_chunk("paper_chunk", model.to(best_device()), SECONDS)
