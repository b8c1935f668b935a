"""The real VideoCapture on files. V4L2's own faults are staged by a wrapper around it."""

import threading
import time

import cv2
import pytest
from rigs import fake_usb
from videos import write_video

from sava_ros.drivers import camera, settings, usb
from sava_ros.drivers.camera import Camera
from sava_ros.drivers.settings import CameraSettings
from sava_ros.errors import DeviceError


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "a:b.avi", frames=10, size=(64, 48))


def small(path, **more):
    return CameraSettings(path=str(path), **{"width": 64, "height": 48, **more})


@pytest.fixture
def v4l2(tmp_path, video, monkeypatch):
    """A camera under a made-up /dev/v4l, whose frames come from the file."""
    real_capture = cv2.VideoCapture

    class Capture:
        link, period, plugged_in, refused = tmp_path / "v4l/by-id/usb-cam-video-index0", 1 / 30, True, ()
        opened, asked, released_on = [], {}, []

        def open(self, path, backend):
            self.opened.append((path, backend))
            return True

        def set(self, key, value):
            self.asked[key] = value

        def get(self, key):
            return 0 if key in self.refused else self.asked.get(key, (time.monotonic() - 0.02) * 1000)

        def grab(self):
            time.sleep(self.period)
            return self.plugged_in

        def retrieve(self):
            return real_capture(video).read()

        def release(self):
            self.released_on.append(threading.current_thread())

    (tmp_path / "video4").touch()
    Capture.link.parent.mkdir(parents=True)
    Capture.link.symlink_to(tmp_path / "video4")
    monkeypatch.setattr(settings, "V4L_LINKS", tmp_path / "v4l")
    monkeypatch.setattr(usb, "SYSFS", tmp_path / "sys")
    monkeypatch.setattr(camera, "RETRY_SECONDS", 0.05)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return Capture


def test_a_file_plays_in_bgr_at_its_rate_and_starts_again(video):
    frames = []
    with Camera(small(video), lambda frame, moment: frames.append((frame, moment))) as opened:
        time.sleep(0.8)
        assert 20 < opened.rate < 36
    assert len(frames) > 10
    blue, _, red = frames[-1][0].mean((0, 1))
    assert blue > 150 > 100 > red


@pytest.mark.parametrize(("change", "cause"), [({"width": 640}, "64x48, not 640x48"), ({"path": "absent"}, "no video")])
def test_a_wrong_size_or_path_is_named(video, change, cause):
    with pytest.raises(DeviceError, match=cause), Camera(small(video).model_copy(update=change), print):
        pass


def test_a_device_is_asked_for_mjpg_stamped_by_the_kernel_and_released_by_its_own_thread(v4l2):
    """lerobot#4082, librealsense#14242."""
    ages = []
    with Camera(small(v4l2.link), lambda _, moment: ages.append(time.monotonic() - moment)):
        assert camera.os.environ["OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT"] == "2"
    assert v4l2.opened == [(str(v4l2.link), cv2.CAP_V4L2)]
    assert next(iter(v4l2.asked.items())) == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert len(v4l2.released_on) == 1
    assert v4l2.released_on[0] is not threading.current_thread()
    assert min(ages) >= 0


def test_a_mode_that_did_not_take_is_refused(v4l2):
    v4l2.refused = [cv2.CAP_PROP_FOURCC]
    with pytest.raises(DeviceError, match="no mode MJPG 64x48 at 30 fps"), Camera(small(v4l2.link), print):
        pass
    assert v4l2.released_on


def test_a_camera_that_opens_and_gives_nothing_is_not_ready(v4l2):
    """opencv#23787."""
    v4l2.plugged_in = False
    with pytest.raises(DeviceError, match="no frame comes"), Camera(small(v4l2.link), print):
        pass


def test_a_camera_that_hangs_is_given_up_on(v4l2, monkeypatch):
    v4l2.period = 0.6
    monkeypatch.setattr(camera, "FIRST_FRAME_SECONDS", 0.1)
    with pytest.raises(DeviceError, match="no frame yet"), Camera(small(v4l2.link), lambda *_: None):
        pass


def test_a_silent_loss_of_rate_is_measured(v4l2):
    """lerobot#4082."""
    v4l2.period = 1 / 10
    with Camera(small(v4l2.link), lambda *_: None) as opened:
        time.sleep(0.5)
        assert "of 30 frames a second" in opened.problem


def test_an_unplugged_camera_repeats_no_frame_and_comes_back(v4l2):
    frames = []
    with Camera(small(v4l2.link), lambda *_: frames.append(1)) as opened:
        v4l2.plugged_in = False
        time.sleep(0.1)
        frames.clear()
        time.sleep(0.15)
        assert (frames, "no frame comes" in opened.problem) == ([], True)
        v4l2.plugged_in = True
        time.sleep(0.3)
        assert frames


def test_an_identity_that_two_cameras_share_is_refused(v4l2, tmp_path):
    fake_usb(tmp_path / "sys", "1-2", "SN0001", entry="video4linux/video4")
    fake_usb(tmp_path / "sys", "1-3", "SN0001", entry="video4linux/video6")
    with pytest.raises(DeviceError, match="by-path"), Camera(small(v4l2.link), print):
        pass
