"""Examples' frames as a backbone takes them, read from disk batch by batch."""

import hashlib
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save
from torch import Tensor

from sava_ros import cluster
from sava_ros.data.examples import read_example
from sava_ros.data.trial import spread_evenly
from sava_ros.errors import ModelError
from sava_ros.files import write_atomically
from sava_ros.model.backbones.backbone import Backbone
from sava_ros.model.devices import to_tensor
from sava_ros.model.model import Model
from sava_ros.progress import progress

FRAMES_AT_ONCE = 32
CALIBRATION_FRAMES = 1024


class Frames:
    """Numbered through all the examples. A frozen network's features are computed once, and kept in `cache`."""

    def __init__(self, paths: list[Path], backbone: Backbone, model: Model, cache: Path) -> None:
        self._backbone, self._model = backbone, model
        self._files = self._cached(paths, cache) if backbone.cache_key else paths
        counts = [len(read_example(path, with_frames=False).trial.frame_steps) for path in paths]
        self._starts = np.cumsum([0, *counts])

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, numbers: np.ndarray) -> Tensor:
        examples = np.searchsorted(self._starts, numbers, "right") - 1
        rows: dict[int, np.ndarray] = {}
        for example in np.unique(examples):
            with safe_open(self._files[example], "numpy") as file:
                frames = file.get_slice("frames")
                rows |= {number: frames[int(number - self._starts[example])] for number in numbers[examples == example]}
        return to_tensor(np.stack([rows[number] for number in numbers]), self._model.device)

    def of_example(self, example: int, frames: np.ndarray) -> Tensor:
        return self[self._starts[example] + frames]

    def calibrate(self) -> None:
        self._backbone.calibrate(self[spread_evenly(len(self), CALIBRATION_FRAMES)])

    def _cached(self, paths: list[Path], cache: Path) -> list[Path]:
        files, instructions = [], []
        for path in paths:
            example = read_example(path, with_frames=False)
            instructions.append(example.instruction or self._model.card.instruction)
            content = f"{self._backbone.cache_key} {instructions[-1]}".encode() + example.trial.states.tobytes()
            files.append(cache / f"{hashlib.sha256(content + path.name.encode()).hexdigest()[:24]}.safetensors")
        missing = [
            job for job in cluster.own_share(list(zip(paths, files, instructions, strict=True))) if not job[1].exists()
        ]
        for path, file, instruction in progress(missing, "features", len(missing)):
            frames = to_tensor(read_example(path).trial.frames, self._model.device)
            parts = [
                self._backbone.prepare(part, instruction).half().cpu().numpy() for part in frames.split(FRAMES_AT_ONCE)
            ]
            if not np.isfinite(features := np.concatenate(parts)).all():
                raise ModelError(f"the backbone's features of {path} are not finite")
            write_atomically(file, save({"frames": features}))
        cluster.wait_for_all()
        return files
