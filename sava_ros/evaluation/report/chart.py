"""The estimated shift beside the true one, joint by joint."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from sava_ros.robot.description import Robot

MOST_JOINTS_SIDE_BY_SIDE = 24


def shift_chart(robot: Robot, true: np.ndarray, estimated: np.ndarray, width: int) -> np.ndarray:
    """An RGB picture, from two vectors of causes."""
    names = [joint.name.replace("_joint", " ") for joint in robot.joints if joint.unit == "rad"]
    rows = 1 + (len(names) > MOST_JOINTS_SIDE_BY_SIDE)
    figure = Figure((width / 100, 3 * rows), dpi=100, layout="constrained")
    places = np.arange(len(names))
    degrees = np.degrees([true, estimated]).reshape(2, 2, -1)[..., robot.revolute]
    panels = figure.subplots(rows, 2 // rows, sharey=True)
    for cause, (axes, title) in enumerate(zip(panels, ("Actuation bias", "Encoder offset"), strict=True)):
        axes.bar(places - 0.2, degrees[0, cause], 0.4, label="true (hidden)", color="#9aa3ad")
        axes.bar(places + 0.2, degrees[1, cause], 0.4, label="estimated", color="#2563b0")
        axes.axhline(0, color="#444", linewidth=0.6)
        axes.set_xticks(places, names, rotation=45, ha="right")
        axes.set_title(f"{title}: mean error {abs(degrees[0, cause] - degrees[1, cause]).mean():.2f}°", loc="left")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("degrees")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2, frameon=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())[..., :3]
