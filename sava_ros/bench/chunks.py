"""From raw frames to a chunk of actions on one core, as the policy node does it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import torch

from sava_ros.bench.timing import Timing, race
from sava_ros.control.controller import USUAL_PREFIX
from sava_ros.control.planner import infer
from sava_ros.data.images import blank_image
from sava_ros.model.model import Model
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy

SECONDS = 4.0
VGA = 640, 480


def _load(path: Path) -> Model:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    return load_model(path)


def chunk_call(model: Model, policy: Policy, size: tuple[int, int]) -> Callable[[], np.ndarray]:
    rng, blank, reading = np.random.default_rng(0), blank_image(*size), np.array(model.card.statistics.state_mean)
    images = [SimpleNamespace(**vars(blank) | {"data": rng.bytes(len(blank.data))}) for _ in model.card.robot.cameras]
    return partial(infer, policy, images, reading, np.tile(reading, (USUAL_PREFIX, 1)))


def time_chunks(name: str, path: Path) -> list[Timing]:
    model = _load(path)
    policies = {name: Policy(model), f"{name}_eager": Policy(model, eager=True)}
    sizes = {"": VGA, "_128px": (128, 128)}
    calls = {key + suffix: chunk_call(model, p, size) for suffix, size in sizes.items() for key, p in policies.items()}
    return race(calls, 2 * SECONDS)


def time_token(path: Path) -> list[Timing]:
    model = _load(path)
    base, adapted = Policy(model, base=True), Policy(model)
    take_up = partial(adapted.set_token, np.random.default_rng(0).normal(0, 0.1, model.adapted.token_width))
    take_up()
    chunks = {"chunk_with_token": chunk_call(model, adapted, VGA), "chunk_of_base_policy": chunk_call(model, base, VGA)}
    return race(chunks | {"new_token": take_up}, SECONDS)
