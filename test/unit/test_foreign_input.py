"""Other people's image formats and clocks."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from sava_ros.control.world_clock import WorldClock
from sava_ros.data.images import decode_image
from sava_ros.errors import DataError

ORANGE = np.full((6, 10, 3), (230, 120, 30), np.uint8)


@pytest.mark.parametrize(
    ("encoding", "pixel_pair"),
    [
        ("rgb8", [230, 120, 30] * 2),
        ("bgr8", [30, 120, 230] * 2),
        ("yuv422_yuy2", [138, 72, 138, 183]),
        ("yuyv", [138, 72, 138, 183]),
        ("yuv422", [72, 138, 183, 138]),
    ],
)
@pytest.mark.parametrize("padding", [0, 3])
def test_each_raw_encoding_gives_the_same_colour(encoding, pixel_pair, padding):
    row = bytes(pixel_pair * 5 + [255] * padding)
    message = SimpleNamespace(encoding=encoding, height=6, width=10, step=len(row), data=row * 6)
    np.testing.assert_allclose(decode_image(message), ORANGE, atol=3)


@pytest.mark.parametrize(
    ("name", "suffix", "order"),
    [
        ("jpeg", ".jpg", -1),
        ("rgb8; jpeg compressed bgr8", ".jpg", -1),
        ("rgb8; jpeg compressed rgb8", ".jpg", 1),
        ("png", ".png", -1),
    ],
)
def test_each_compressed_format_gives_the_same_colour(name, suffix, order):
    message = SimpleNamespace(format=name, data=cv2.imencode(suffix, ORANGE[..., ::order])[1])
    np.testing.assert_allclose(decode_image(message).astype(int), ORANGE, atol=3)


@pytest.mark.parametrize(("data", "cause"), [(b"", "neither JPEG"), (b"\xff\xd8\xff\xe0rubbish", "damaged")])
def test_a_bad_compressed_image_is_refused(data, cause):
    with pytest.raises(DataError, match=cause):
        decode_image(SimpleNamespace(format="jpeg", data=data))


def test_a_coarse_slow_clock_is_followed_in_small_steps_and_a_pause_or_a_jump_is_a_problem():
    simulated = SimpleNamespace(now=0.0)
    clock, moments = WorldClock(lambda: simulated.now), []
    for tick in range(1, 401):
        simulated.now = 1000 + tick // 16 * 0.04  # 25 steps a simulated second, at half speed
        moments.append(clock.advance(tick * 0.005))
    assert not clock.problem
    assert moments[-1] == pytest.approx(1.0, abs=0.04)
    assert 0 <= np.diff(moments).min() <= np.diff(moments).max() <= 0.015 + 1e-9

    simulated.now = 3.0
    assert clock.advance(2.005) >= moments[-1]
    assert "jumped" in clock.problem
    clock.advance(3.0)
    assert "not advancing" in clock.problem
