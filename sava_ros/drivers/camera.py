"""One camera through OpenCV, read without pause on its own thread so that no frame waits."""

import os
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread
from typing import Self

import cv2
import numpy as np

from sava_ros.drivers import usb
from sava_ros.drivers.settings import CameraSettings, is_stable_link
from sava_ros.errors import DeviceError

FIRST_FRAME_SECONDS, RETRY_SECONDS = 5.0, 1.0
LEAST_SHARE_OF_RATE = 0.9
BANDWIDTH_ADVICE = "use format MJPG, give it a USB controller of its own, and add light or fix its exposure"


def _require_device(path: Path) -> None:
    if not path.exists():
        seen = ", ".join(map(str, sorted(path.parents[1].glob("by-*/*")))) or "no camera is plugged in"
        raise DeviceError(f"{path} does not exist ({seen}); plug it in, or set `path`")
    device = usb.usb_device_of(usb.SYSFS / "class/video4linux" / path.resolve().name)
    twins = [other for other in usb.usb_devices(device.product) if other.serial == device.serial] if device else []
    if path.parent.name == "by-id" and len(twins) > 1:
        raise DeviceError(
            f"{len(twins)} cameras share the identity {path.name}; name each by its /dev/v4l/by-path link"
        )


class Camera:
    """Gives each BGR frame, with its monotonic capture time, to `on_frame`. A video file plays in real time."""

    def __init__(self, settings: CameraSettings, on_frame: Callable[[np.ndarray, float], None]) -> None:
        self._settings, self._on_frame = settings, on_frame
        self._is_file = not is_stable_link(settings.path)
        self._arrivals: deque[float] = deque(maxlen=settings.fps)
        self._tried, self._closing = Event(), Event()
        self._thread = Thread(target=self._run, daemon=True)
        self._fault = "no frame yet; replug the camera"
        self._due_at = 0.0

    def __enter__(self) -> Self:
        """Returns once frames arrive: a camera can open and then give none."""
        self._thread.start()
        self._tried.wait(FIRST_FRAME_SECONDS)
        if not self._arrivals:
            self.__exit__()
            raise DeviceError(self._fault)
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.join(FIRST_FRAME_SECONDS)

    @property
    def rate(self) -> float:
        arrivals = self._arrivals.copy()
        if len(arrivals) < 2:
            return 0.0
        overdue_since = time.monotonic() - 1 / self._settings.fps
        return (len(arrivals) - 1) / (max(arrivals[-1], overdue_since) - arrivals[0])

    @property
    def problem(self) -> str:
        if not self._fault and self.rate < LEAST_SHARE_OF_RATE * self._settings.fps:
            return f"it delivers {self.rate:.0f} of {self._settings.fps} frames a second; {BANDWIDTH_ADVICE}"
        return self._fault

    def _run(self) -> None:
        while not self._closing.is_set():
            capture, delivered = cv2.VideoCapture(), False
            try:
                self._open(capture)
                while not self._closing.is_set():
                    self._deliver(capture)
                    delivered = True
            except DeviceError as error:
                self._fault = str(error)
            finally:
                capture.release()  # one that is never released may need replugging
                self._tried.set()
            self._closing.wait(0 if delivered else RETRY_SECONDS)

    def _open(self, capture: cv2.VideoCapture) -> None:
        settings = self._settings
        if self._is_file:
            # FFmpeg would take a name with a colon for a network address.
            if not (
                Path(settings.path).is_file() and capture.open(str(Path(settings.path).absolute()), cv2.CAP_FFMPEG)
            ):
                raise DeviceError(f"{settings.path} is no video file; set `path`")
            return
        _require_device(Path(settings.path))
        os.environ["OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT"] = "2"  # seconds; 10 by default
        if not capture.open(settings.path, cv2.CAP_V4L2):
            mend = "close other programs that use it, join the video group, and on a RealSense pick the colour node"
            raise DeviceError(f"cannot open {settings.path}; {mend}")
        wanted = {
            cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*settings.format),
            cv2.CAP_PROP_FRAME_WIDTH: settings.width,
            cv2.CAP_PROP_FRAME_HEIGHT: settings.height,
            cv2.CAP_PROP_FPS: settings.fps,
        }
        for key, value in wanted.items():
            capture.set(key, value)
        if not capture.get(cv2.CAP_PROP_FPS):  # some cameras do not say; the delivered rate is watched anyway
            del wanted[cv2.CAP_PROP_FPS]
        if any(round(capture.get(key)) != value for key, value in wanted.items()):
            mode = f"{settings.format} {settings.width}x{settings.height} at {settings.fps} fps"
            raise DeviceError(f"it has no mode {mode}; pick one from: v4l2-ctl --list-formats-ext -d {settings.path}")

    def _deliver(self, capture: cv2.VideoCapture) -> None:
        settings = self._settings
        if self._is_file:
            self._due_at = max(self._due_at + 1 / settings.fps, time.monotonic() - 1 / settings.fps)
            time.sleep(max(0, self._due_at - time.monotonic()))
        grabbed, now = capture.grab(), time.monotonic()
        decoded, frame = capture.retrieve() if grabbed else (False, None)
        if not decoded or frame is None:
            raise DeviceError(f"no frame comes from {settings.path}; replug it, or {BANDWIDTH_ADVICE}")
        if frame.shape != (settings.height, settings.width, 3):
            size = f"{frame.shape[1]}x{frame.shape[0]}, not {settings.width}x{settings.height}"
            raise DeviceError(f"its frames are {size}; set `width` and `height`")
        # V4L2 stamps a frame on the monotonic clock. A file gives its own position instead.
        stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._on_frame(frame, stamped if not self._is_file and 0 <= now - stamped < FIRST_FRAME_SECONDS else now)
        self._arrivals.append(now)
        self._fault = ""
        self._tried.set()
