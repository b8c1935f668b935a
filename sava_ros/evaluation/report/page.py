"""Writes the report's files."""

from pathlib import Path

import cv2
import jinja2
import numpy as np
from matplotlib.image import imsave

from sava_ros.evaluation.report.chart import shift_chart
from sava_ros.evaluation.report.video import write_video
from sava_ros.evaluation.watched_trial import WatchedTrial
from sava_ros.robot.description import Robot


def write_report(
    folder: Path, task: str, robot: Robot, trials: list[WatchedTrial], true: np.ndarray, estimated: np.ndarray | None
) -> Path:
    """`true` and `estimated` are causes. There is no estimate without a failure, or from a paper model."""
    picture = write_video(folder / "trials.mp4", task, trials)
    rows = []
    if estimated is not None:
        chart = shift_chart(robot, true, estimated, max(picture.shape[1], 1200))
        imsave(folder / "shift.png", chart)
        fitted = cv2.resize(chart, (picture.shape[1], len(chart) * picture.shape[1] // chart.shape[1]))
        picture = np.vstack([picture, fitted])
        (true_bias, true_offset), (bias, offset) = np.reshape([true, estimated], (2, 2, -1))
        for joint, *values in zip(robot.joints, true_bias, bias, true_offset, offset, strict=True):
            rows.append([joint.name, *map(joint.describe, values)])
    imsave(folder / "summary.png", picture)
    template = jinja2.Template(Path(__file__).with_suffix(".html").read_text("utf-8"), autoescape=True)
    page = folder / "report.html"
    page.write_text(template.render(task=task, trials=trials, rows=rows), "utf-8")
    return page
