"""Times one chunk of the shipped policy on one core, from raw frames to actions."""

import time

import cv2
import numpy as np
import torch

from sava_ros.data.images import shrink_views
from sava_ros.model.card_file import find_model
from sava_ros.model.model_file import load_model
from sava_ros.model.policy import Policy

torch.set_num_threads(1)
cv2.setNumThreads(1)
model, rng = load_model(find_model(None, "corn")), np.random.default_rng(0)
policy, reading = Policy(model), np.array(model.card.statistics.state_mean)
for height, width in [(128, 128), (480, 640)]:
    frames, milliseconds = rng.integers(0, 256, (3, height, width, 3), np.uint8), []
    for _ in range(1050):
        began = time.perf_counter()
        policy.plan(shrink_views(frames, policy.architecture.image_size), reading, np.tile(reading, (4, 1)))
        milliseconds.append((time.perf_counter() - began) * 1000)
    p50, p99 = np.percentile(milliseconds[50:], [50, 99])
    print(f"three {width}x{height} frames: p50 {p50:.2f} ms, p99 {p99:.2f} ms")
