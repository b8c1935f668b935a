"""A data set's frames, decoded one at a time."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

import av
import cv2
import numpy as np

from sava_ros.errors import DataError

LazyFrame = Callable[[], np.ndarray]  # most frames are passed over, so they are not converted to RGB


@lru_cache(maxsize=64)
def last_moment(path: Path) -> float:
    """Of the last frame that is really in the file."""
    try:
        with av.open(str(path.absolute())) as video:
            stream = video.streams.video[0]
            return float(max(packet.pts * packet.time_base for packet in video.demux(stream) if packet.pts is not None))
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise DataError(f"{path} is not a whole video") from error


def _as_rgb(frame: av.VideoFrame) -> np.ndarray:
    return np.asarray(frame.to_ndarray(format="rgb24"))


def video_frames(path: Path, moments: np.ndarray, tolerance: float) -> Iterator[LazyFrame]:
    try:
        with av.open(str(path.absolute())) as video:
            stream = video.streams.video[0]
            video.seek(int(max(moments[0] - tolerance, 0) / (stream.time_base or 1)), stream=stream)
            frames = video.decode(stream)
            for moment in moments:
                frame = next((frame for frame in frames if frame.time > moment - tolerance), None)
                if frame is None or frame.time > moment + tolerance:
                    raise DataError(f"{path} has no frame at {moment:.2f} s")
                yield partial(_as_rgb, frame)
    except av.FFmpegError as error:
        raise DataError(f"{path} is damaged: {error.strerror}") from error


def stored_image(data: bytes | None) -> np.ndarray:
    if not data or (pixels := cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)) is None:
        raise DataError("an image is missing or damaged")
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
