"""Labelled trials on disk, one safetensors file each."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from sava_ros.data.trial import Trial
from sava_ros.errors import DataError
from sava_ros.files import write_atomically
from sava_ros.robot.shift import Shift

FORMAT, VERSIONS = "sava-example", ("1", "2")


@dataclass(frozen=True)
class Example:
    trial: Trial
    shift: Shift
    intended: np.ndarray  # [steps, joints]: the commands before any injected disturbance
    instruction: str = ""  # empty for the run's own


def write_example(path: Path, example: Example) -> None:
    arrays = {**vars(example.trial), "causes": example.shift.causes, "intended": example.intended}
    arrays = {name: np.ascontiguousarray(a, np.float32 if a.dtype == float else None) for name, a in arrays.items()}
    write_atomically(
        path, save(arrays, {"format": FORMAT, "version": VERSIONS[-1], "instruction": example.instruction})
    )


def read_example(path: Path, with_frames: bool = True) -> Example:
    try:
        with safe_open(path, "numpy") as file:
            header = file.metadata() or {}
            if header.get("format") != FORMAT or header.get("version") not in VERSIONS:
                raise DataError(f"{path} is not a {FORMAT} of version {' or '.join(VERSIONS)}")
            names = [field.name for field in fields(Trial)]
            trial = Trial(
                *(file.get_tensor(name) if with_frames or name != "frames" else np.empty(0) for name in names)
            )
            shift = Shift.from_causes(file.get_tensor("causes"))
            return Example(trial, shift, file.get_tensor("intended"), header.get("instruction", ""))
    except (SafetensorError, OSError) as error:
        raise DataError(f"cannot read {path} ({error}); delete it and collect again") from error
