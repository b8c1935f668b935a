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

FORMAT = {"format": "sava-example", "version": "1"}


@dataclass(frozen=True)
class Example:
    trial: Trial
    shift: Shift
    intended: np.ndarray  # [steps, joints]: the commands before any injected disturbance


def write_example(path: Path, example: Example) -> None:
    arrays = {**vars(example.trial), "causes": example.shift.causes, "intended": example.intended}
    arrays = {name: array.astype(np.float32) if array.dtype == float else array for name, array in arrays.items()}
    write_atomically(path, save(arrays, metadata=FORMAT))


def read_example(path: Path) -> Example:
    try:
        with safe_open(path, "numpy") as file:
            if file.metadata() != FORMAT:
                raise DataError(f"{path} is {file.metadata()}, not {FORMAT}")
            trial = Trial(*(file.get_tensor(field.name) for field in fields(Trial)))
            return Example(trial, Shift.from_causes(file.get_tensor("causes")), file.get_tensor("intended"))
    except (SafetensorError, OSError) as error:
        raise DataError(f"cannot read {path} ({error}); delete it and collect again") from error
