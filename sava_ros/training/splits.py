"""Which examples each stage may learn from."""

from dataclasses import dataclass
from pathlib import Path

from sava_ros.errors import ConfigError

ROLLOUTS_PER_STATION = 2
PLENTY_OF_ROLLOUTS = 1000
LEAST_DEMONSTRATIONS = 3
LEAST_HELD_OUT_STATIONS = 2
LEAST_FITTED_ROLLOUTS = 50


@dataclass(frozen=True)
class EncoderData:
    """The encoder must meet frames that the pose head has not, or it learns to trust it too much."""

    pose: list[Path]
    rollouts: list[Path]
    demonstrations: list[Path]  # these make up for missing rollouts, under invented shifts
    held_out: list[Path]
    held_out_are_rollouts: bool


def hold_out(demonstrations: list[Path], share: float = 0.05) -> tuple[list[Path], list[Path]]:
    if len(demonstrations) < LEAST_DEMONSTRATIONS:
        raise ConfigError(f"training needs at least {LEAST_DEMONSTRATIONS} demonstrations, not {len(demonstrations)}")
    count = max(1, round(len(demonstrations) * share))
    return demonstrations[:-count], demonstrations[-count:]


def split_for_encoder(demonstrations: list[Path], rollouts: list[Path]) -> EncoderData:
    """Rollouts under one shift stay together."""
    stations, plenty = len(rollouts) // ROLLOUTS_PER_STATION, len(rollouts) >= PLENTY_OF_ROLLOUTS
    held = round(stations * (0.06 if plenty else 0.15))
    held *= held >= LEAST_HELD_OUT_STATIONS
    pose, fitted, end = (ROLLOUTS_PER_STATION * count for count in (round(stations * 0.6), stations - held, stations))
    if plenty:
        return EncoderData(demonstrations + rollouts[:pose], rollouts[pose:fitted], [], rollouts[fitted:end], True)
    if fitted - pose < LEAST_FITTED_ROLLOUTS:  # the encoder would learn so few by heart
        pose = fitted
    kept, unseen = hold_out(demonstrations)
    seen = len(kept) - max(1, round(len(kept) * 0.1))
    held_out = rollouts[fitted:end] or unseen
    return EncoderData(kept[:seen] + rollouts[:pose], rollouts[pose:fitted], kept[seen:], held_out, bool(held))
