"""Between `sensor_msgs/Image` and the pixels that the models take."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np

from sava_ros.errors import DataError

_LAYOUTS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
}


def decode_image(message: Any) -> np.ndarray:
    """[height, width, 3] in RGB, from an rclpy or a rosbags message. Rows may be padded."""
    if message.encoding not in _LAYOUTS:
        raise DataError(f"image encoding {message.encoding!r} is not one of: {', '.join(_LAYOUTS)}")
    channels, conversion = _LAYOUTS[message.encoding]
    height, width, step = message.height, message.width, message.step
    if not height * width or step < width * channels or len(message.data) != height * step:
        raise DataError(f"a {width}x{height} {message.encoding} image cannot be {len(message.data)} bytes")
    rows = np.frombuffer(message.data, np.uint8).reshape(height, step)
    pixels = rows[:, : width * channels].reshape(height, width, channels)
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def shrink_views(views: Iterable[np.ndarray], size: int) -> np.ndarray:
    """[views, size, size, 3]. Training, bags and live frames all pass through here."""
    return np.stack([cv2.resize(view, (size, size), interpolation=cv2.INTER_AREA) for view in views])
