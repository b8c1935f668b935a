"""How a station looks to its cameras: light, surfaces and camera mounts."""

from dataclasses import dataclass
from typing import Any

import cv2
import mujoco
import numpy as np

MAX_KNOCK_RADIANS = np.radians(2)
MAX_KNOCK_METRES = 0.01


@dataclass(frozen=True)
class Conditions:
    """Departures from the usual station, each from 0 (none) to 1. A station keeps its departures."""

    unfamiliar: float = 0.0
    knock: float = 0.0
    station: int = 0
    mishap: bool = False  # the object is knocked away during the trial
    build: float = 0.0  # link lengths, base poses and backlash


def paint_table(model: mujoco.MjModel) -> None:
    """Butcher-block wood: staves of uneven tone, with grain."""
    texture = model.texture("wood")
    size = (int(texture.width[0]), int(texture.height[0]))
    rng = np.random.default_rng(0)
    staves = np.repeat(np.repeat(rng.uniform(0.72, 1.1, (8, 16)), size[1] // 8, 0), size[0] // 16, 1)
    for column in np.hsplit(staves, 16):
        column[:] = np.roll(column, rng.integers(size[1]), axis=0)
    grain = cv2.resize(rng.normal(1, 0.03, (12, 128)), size, interpolation=cv2.INTER_CUBIC)
    pixels = (staves * grain)[..., None] * np.array([176, 132, 92])
    model.tex_data[texture.adr[0] :][: pixels.size] = pixels.clip(0, 255).ravel()


def _in_ball(radius: float, rng: np.random.Generator) -> np.ndarray:
    direction = rng.normal(size=3)
    return direction / np.linalg.norm(direction) * radius * rng.random()


def displace(thing: Any, metres: float, radians: float, rng: np.random.Generator) -> None:
    """A camera or a body, by up to that much."""
    thing.pos[:] += _in_ball(metres, rng)
    mujoco.mju_quatIntegrate(thing.quat, _in_ball(radians, rng), 1.0)


class Appearance:
    def __init__(self, model: mujoco.MjModel, cameras: tuple[str, ...]) -> None:
        self._model = model
        self._cameras = [model.camera(name) for name in cameras]
        fields = ("light_dir", "light_diffuse", "light_ambient", "geom_rgba", "geom_matid", "cam_pos", "cam_quat")
        self._usual = {field: getattr(model, field).copy() for field in fields}

    def draw(self, conditions: Conditions, rng: np.random.Generator) -> None:
        """Lighting varies a little on every trial, even at the usual station."""
        model, strange = self._model, conditions.unfamiliar
        for field, usual in self._usual.items():
            getattr(model, field)[:] = usual
        station = np.random.default_rng(conditions.station)
        model.light_dir[0, :2] += rng.uniform(-0.1, 0.1, 2) + strange * station.uniform(-0.5, 0.5, 2)
        tint = 1 + rng.uniform(-0.02, 0.02, 3) + strange * station.uniform(-0.12, 0.12, 3)
        for light in (model.light_diffuse, model.light_ambient):
            light *= tint * (1 + rng.uniform(-0.1, 0.1) + strange * station.uniform(-0.3, 0.3))
        if strange:
            floor, table = model.geom("floor"), model.geom("table")
            floor.rgba[:3] += strange * (station.random(3) - floor.rgba[:3])
            table.rgba[:3] = 1 - strange * station.uniform(0, 0.7, 3)
            if station.random() < strange / 2:
                table.matid[0] = -1
        for camera in self._cameras:
            displace(camera, conditions.knock * MAX_KNOCK_METRES, conditions.knock * MAX_KNOCK_RADIANS, station)
