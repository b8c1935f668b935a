"""Between ROS's image messages and the pixels that the models take. They may be rclpy's or rosbags'."""

from collections.abc import Iterable
from types import SimpleNamespace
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
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (2, cv2.COLOR_YUV2RGB_YUYV)),
    **dict.fromkeys(("yuv422", "uyvy"), (2, cv2.COLOR_YUV2RGB_UYVY)),
}
JPEG_FORMAT = "bgr8; jpeg compressed bgr8"
_FULL_COLOUR = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")


def blank_image(width: int, height: int) -> Any:
    return SimpleNamespace(encoding="bgr8", width=width, height=height, step=3 * width, data=bytes(3 * width * height))


def check_image(message: Any) -> None:
    """What can be told without decoding it."""
    if hasattr(message, "format"):
        if not bytes(message.data[:4]).startswith(_SIGNATURES):
            raise DataError(f"a compressed image of format {message.format!r} is neither JPEG nor PNG")
        return
    if message.encoding not in _LAYOUTS:
        raise DataError(f"image encoding {message.encoding!r} is not one of: {', '.join(_LAYOUTS)}")
    channels, _ = _LAYOUTS[message.encoding]
    height, width, step = message.height, message.width, message.step
    if not height * width or step < width * channels or len(message.data) != height * step:
        raise DataError(f"a {width}x{height} {message.encoding} image cannot be {len(message.data)} bytes")
    if channels == 2 and width % 2:
        raise DataError(f"a {message.encoding} image cannot be {width} pixels wide")


def decode_image(message: Any, size: int = 0) -> np.ndarray:
    """[height, width, 3] in RGB, from an `Image`, whose rows may be padded, or a `CompressedImage`.

    With a `size` it is shrunk as `shrink_views` would, and sooner.
    """
    pixels, conversion = _unpack(message)
    if size and pixels.shape[2] != 2:  # two pixels share their colour there
        pixels, size = _shrink(pixels, size), 0
    if conversion is not None:
        pixels = cv2.cvtColor(pixels, conversion)
    return _shrink(pixels, size) if size else pixels


def _unpack(message: Any) -> tuple[np.ndarray, int | None]:
    """The pixels as they came, and what makes them RGB."""
    check_image(message)
    data = np.frombuffer(message.data, np.uint8)
    if hasattr(message, "format"):
        if (pixels := cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)) is None:
            raise DataError("a compressed image is damaged")
        # image_transport names the order in which it handed the channels to OpenCV.
        return pixels, None if message.format.endswith("compressed rgb8") else cv2.COLOR_BGR2RGB
    (channels, conversion), height, width = _LAYOUTS[message.encoding], message.height, message.width
    return data.reshape(height, message.step)[:, : width * channels].reshape(height, width, channels), conversion


def compress_image(pixels: np.ndarray, quality: int = 95) -> np.ndarray:
    """RGB to the bytes of a JPEG, by default as a trial's bag has it."""
    return cv2.imencode(
        ".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, quality, *_FULL_COLOUR)
    )[1]


def as_recorded(pixels: np.ndarray) -> np.ndarray:
    return decode_image(SimpleNamespace(format=JPEG_FORMAT, data=compress_image(pixels)))


def shrink_views(views: Iterable[np.ndarray], size: int) -> np.ndarray:
    """[views, size, size, 3]"""
    return np.stack([_shrink(view, size) for view in views])


def _shrink(view: np.ndarray, size: int) -> np.ndarray:
    """Training, bags and live frames all pass through here."""
    # Exact halving has a path in OpenCV that is ten times as fast.
    while min(height := len(view), width := view.shape[1]) >= 4 * size and not (height % 2 or width % 2):
        view = cv2.resize(view, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
    return cv2.resize(view, (size, size), interpolation=cv2.INTER_AREA)
