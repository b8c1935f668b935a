"""Video files that stand in for cameras."""

import cv2
import numpy as np


def write_video(path, frames=30, size=(640, 480)):
    """MJPG of a blue scene with as much detail as a camera's, so that it costs as much to decode."""
    detail = cv2.resize(np.random.default_rng(0).integers(0, 60, (60, 80, 3), np.uint8), size)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, size)
    for number in range(frames):
        writer.write(np.roll(detail, number, 1) + np.array([180, 40, 0], np.uint8))
    writer.release()
    return str(path)
