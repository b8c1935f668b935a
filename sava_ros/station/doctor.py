"""Checks a station without moving it, or changing any motor's power."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from sava_ros.data.images import blank_image
from sava_ros.data.trial import ACTION_HZ
from sava_ros.drivers.camera import Camera
from sava_ros.drivers.contract import Check
from sava_ros.drivers.settings import CameraSettings
from sava_ros.errors import DeviceError, ModelError
from sava_ros.robot.chain import load_chain
from sava_ros.robot.description import Robot, load_robot
from sava_ros.safety.clearance import Clearance
from sava_ros.station.devices import emulated_servos, make_device
from sava_ros.station.graph import data_folder, driver_groups, usable_model
from sava_ros.station.settings import NO_MODEL, StationSettings
from sava_ros.station.validation import validate_station

WATCH_SECONDS = 1.5
LATENCY_SECONDS, MOST_CHUNKS = 2.0, 100
TRIALS_OF_ROOM, USUAL_TRIAL_SECONDS = 10, 15.0
JPEG_SHARE = 0.2  # of the raw size, for a detailed picture
TRIAL_WRITE_BYTES = 2**26
SHARED_MEMORY_BYTES = 400e6


def examine(settings: StationSettings, open_hands: bool) -> Iterator[Check]:
    robot = load_robot(settings.robot)
    validate_station(settings, robot)
    if settings.driver == "hardware":
        for name, groups in driver_groups(settings, robot).items():
            for check in _check_device(settings, robot, robot.part(groups), open_hands and name in settings.hands):
                yield replace(check, name=f"{name} {check.name}")
        yield from _check_cameras(settings.cameras)
        yield _check_start_pose(settings, robot)
    cameras = list(settings.cameras.values()) or [CameraSettings(path="typical")] * len(robot.cameras)
    if settings.model != NO_MODEL:
        yield from _check_model(settings, robot, cameras)
    yield from _check_disk(data_folder(settings, robot), cameras, JPEG_SHARE if settings.record == "jpeg" else 1)


def _check_device(settings: StationSettings, robot: Robot, part: Robot, open_it: bool) -> Iterator[Check]:
    motors = emulated_servos(settings, robot, part) if settings.is_simulated else None
    with closing(make_device(settings, part, motors)) as device:
        try:
            yield from device.reopen() if open_it else device.connect()
        except DeviceError as error:
            yield Check("link", False, str(error))
            return
        if open_it or part.groups.keys().isdisjoint(settings.hands):
            feedback = device.read()
            yield Check("state", not feedback.fault, feedback.fault or f"motors {'on' if feedback.powered else 'off'}")


def _check_cameras(cameras: dict[str, CameraSettings]) -> Iterator[Check]:
    """All at once, since they share the USB bandwidth."""
    opened = {}
    with ExitStack() as stack:
        for name, settings in cameras.items():
            try:
                opened[name] = stack.enter_context(Camera(settings, lambda *_: None))
            except DeviceError as error:
                yield Check(f"{name} camera", False, str(error))
        time.sleep(WATCH_SECONDS if opened else 0)
        for name, camera in opened.items():
            problem = camera.problem
            yield Check(f"{name} camera", not problem, problem or f"{camera.rate:.1f} frames a second")


def _check_start_pose(settings: StationSettings, robot: Robot) -> Check:
    assert settings.workspace
    for group in settings.workspace.bases:
        clearance = Clearance(group, list(robot.groups[group]), load_chain(robot.name), settings.workspace)
        if objection := clearance.objection(np.array([settings.start_pose[group]])):
            return Check("start pose", False, f"{objection}; change `start_pose` or `workspace`")
    return Check("start pose", True, "clear of the table and the keep-out boxes")


def _check_model(settings: StationSettings, robot: Robot, cameras: list[CameraSettings]) -> Iterator[Check]:
    try:
        path = usable_model(settings, robot)
        yield Check("model", True, f"{path.name} fits {robot.name}")
        yield _check_latency(path, cameras)
    except ModelError as error:
        yield Check("model", False, str(error))


def _check_latency(path: Path, cameras: list[CameraSettings]) -> Check:
    import torch

    from sava_ros.control.planner import infer
    from sava_ros.model.model_file import load_model
    from sava_ros.model.policy import Policy

    torch.set_num_threads(1)  # as the policy node runs
    model = load_model(path)
    policy, prefix = Policy(model), model.card.architecture.max_prefix
    images, reading = [blank_image(c.width, c.height) for c in cameras], np.array(model.card.statistics.state_mean)
    moments = [time.monotonic()]
    while len(moments) < 4 or (moments[-1] - moments[1] < LATENCY_SECONDS and len(moments) < MOST_CHUNKS):
        infer(policy, images, reading, np.tile(reading, (prefix, 1)))
        moments.append(time.monotonic())
    slowest, trained = np.diff(moments[1:]).max() * 1000, prefix / ACTION_HZ * 1000
    found = f"a chunk takes up to {slowest:.0f} ms, and the model was trained for delays up to {trained:.0f} ms"
    # The rest is for transport, and for the other nodes' share of the machine.
    if slowest > trained / 2:
        return Check("latency", False, f"{found}; use a faster machine, or train with a larger max_prefix")
    return Check("latency", True, found)


def _check_disk(folder: Path, cameras: list[CameraSettings], share: float) -> Iterator[Check]:
    needed = share * sum(camera.width * camera.height * 3 * camera.fps for camera in cameras)
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        room = shutil.disk_usage(existing).free / (needed * USUAL_TRIAL_SECONDS)
        found = f"room for {room:.0f} trials of {USUAL_TRIAL_SECONDS:.0f} s in {folder}"
        if room < TRIALS_OF_ROOM:
            yield Check("disk", False, f"{found}; free some space, or choose another data_dir")
        else:
            speed = _write_speed(existing)
            found += f"; it writes {speed / 1e6:.0f} MB/s, and recording takes {needed / 1e6:.0f}"
            yield Check("disk", speed > needed, found + "; choose a data_dir on a faster disk" * (speed <= needed))
    except OSError as error:
        yield Check("disk", False, f"cannot write to {existing}: {error.strerror}; choose another data_dir")
    free = shutil.disk_usage("/dev/shm").free
    mend = "; the nodes need 400 MB, so enlarge it (in Docker, --shm-size)" * (free < SHARED_MEMORY_BYTES)
    yield Check("shared memory", not mend, f"{free / 1e6:.0f} MB free in /dev/shm{mend}")


def _write_speed(folder: Path) -> float:
    content = np.random.default_rng(0).bytes(TRIAL_WRITE_BYTES)
    with tempfile.TemporaryFile(dir=folder) as file:
        began = time.monotonic()
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
        return len(content) / (time.monotonic() - began)
