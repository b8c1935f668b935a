"""The trials side by side, as one video."""

from pathlib import Path

import av
import cv2
import numpy as np

from sava_ros.evaluation.watched_trial import WatchedTrial
from sava_ros.sim.film import film

FPS = 15
LINGER_SECONDS = 1.5
RUNNING, SUCCEEDED, FAILED = (40, 46, 54), (24, 122, 72), (176, 48, 44)


def _captioned(frame: np.ndarray, text: str, colour: tuple[int, int, int]) -> np.ndarray:
    banner = np.full((40, frame.shape[1], 3), colour, np.uint8)
    cv2.putText(banner, text, (14, 27), cv2.FONT_HERSHEY_SIMPLEX, 0.65, (255, 255, 255), 1, cv2.LINE_AA)
    return np.pad(np.vstack([banner, frame]), ((0, 0), (2, 2), (0, 0)), constant_values=255)


def write_video(path: Path, task: str, trials: list[WatchedTrial]) -> np.ndarray:
    """Returns the last frame."""
    clips = []
    for number, trial in enumerate(trials, 1):
        shown = np.append(np.searchsorted(trial.times, np.arange(0, trial.times[-1], 1 / FPS)), -1)
        *frames, last = film(task, trial.poses[shown])
        context = "no context" if number == 1 else f"after {number - 1} failure report{'s' * (number > 2)}"
        ending = _captioned(last, f"Trial {number} {trial.verdict}", SUCCEEDED if trial.success else FAILED)
        clips.append([*(_captioned(frame, f"Trial {number}: {context}", RUNNING) for frame in frames), ending])
    with av.open(path.absolute(), "w") as container:
        (height, width, _), options = clips[0][0].shape, {"preset": "veryfast", "crf": "22"}
        stream = container.add_stream("libx264", FPS, options, height=height, width=width * len(clips))
        for index in range(max(map(len, clips)) + round(LINGER_SECONDS * FPS)):
            picture = np.hstack([clip[min(index, len(clip) - 1)] for clip in clips])
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    return picture
