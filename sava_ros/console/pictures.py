"""The cameras side by side: live as a JPEG, and from a trial's bag as a video."""

import io
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from sava_ros.data.bags.reader import images_in, pixels_of
from sava_ros.data.images import compress_image, decode_image
from sava_ros.data.mapping import mapping_of_bag
from sava_ros.errors import DataError
from sava_ros.robot.description import Robot

WIDTH, HEIGHT = 400, 300
FPS, MOST_VIDEO_SECONDS = 15, 60


def _tile(pixels: np.ndarray | None) -> np.ndarray:
    """Whole and undistorted. A camera with no picture is black."""
    tile = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    if pixels is not None:
        scale = min(HEIGHT / pixels.shape[0], WIDTH / pixels.shape[1])
        height, width = (max(1, int(side * scale)) for side in pixels.shape[:2])
        tile[(HEIGHT - height) // 2 :, (WIDTH - width) // 2 :][:height, :width] = cv2.resize(pixels, (width, height))
    return tile


def live_picture(images: list[Any]) -> bytes:
    tiles = [_tile(None)] * len(images)
    for number, image in enumerate(images):
        with suppress(DataError):  # the policy's diagnostics name it
            tiles[number] = _tile(image and decode_image(image))
    return compress_image(np.hstack(tiles), quality=75).tobytes()


def trial_video(bag: Path, robot: Robot) -> bytes:
    mapping, file = mapping_of_bag(bag, robot), io.BytesIO()
    tiles, shown, began = dict.fromkeys(robot.cameras, _tile(None)), dict.fromkeys(robot.cameras, -1), None
    with av.open(file, "w", "mp4") as container:
        quick, written = {"preset": "ultrafast", "threads": "1"}, 0
        stream = container.add_stream("libx264", FPS, quick, height=HEIGHT, width=WIDTH * len(tiles))
        for camera, moment, message in images_in(bag, robot, mapping):
            began = moment if began is None else began
            if (frame := int((moment - began) * FPS)) > MOST_VIDEO_SECONDS * FPS:
                break
            for _ in range(written, frame):
                container.mux(stream.encode(av.VideoFrame.from_ndarray(np.hstack(list(tiles.values())), "rgb24")))
            written = max(written, frame)
            if shown[camera] < frame:
                tiles[camera], shown[camera] = _tile(pixels_of(message, mapping)), frame
        if not written:
            raise DataError("the trial is too short for a video")
        container.mux(stream.encode())
    return file.getvalue()
