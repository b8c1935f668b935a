"""How far one arm is from the table, the keep-out boxes and its own wrist, whatever its shift."""

import numpy as np

from sava_ros.robot.chain import Chain, Kinematics
from sava_ros.robot.description import Joint
from sava_ros.safety.workspace import Workspace

# An arm that starts inside a margin may sink this much further on its way out: metres, or radians.
SLACK = 0.005


class Clearance:
    def __init__(self, group: str, joints: list[Joint], chain: Chain, workspace: Workspace) -> None:
        self._coupling, self._table = chain.wrist_coupling, workspace.table
        self._kinematics = Kinematics(chain, workspace.bases[group])
        shifts = [joint.max_shift if workspace.shift is None else workspace.shift for joint in joints]
        self._shift = np.array(shifts[: len(chain.joints)])

        # Spheres a radius apart cover a capsule once they are this much wider than it.
        cover = np.sqrt(1.25)
        spheres = [
            (capsule, centre)
            for capsule in chain.capsules
            for length in [np.linalg.norm(np.subtract(capsule.end, capsule.start))]
            for centre in np.linspace((*capsule.start, 1), (*capsule.end, 1), int(length / capsule.radius) + 2)
        ]
        self._links = np.array([capsule.link - 1 for capsule, _ in spheres])
        self._centres = np.array([centre for _, centre in spheres])[..., None]
        self._radii = np.array([capsule.radius * cover for capsule, _ in spheres])
        self._tool = np.array([capsule.part in ("wrist", "tool") for capsule, _ in spheres])
        self._shift_upstream = (np.arange(len(chain.joints)) <= self._links[:, None]) * self._shift

        corners = np.reshape([(box.lower, box.upper) for box in workspace.keep_out.values()], (-1, 2, 1, 3))
        self._box_centres, self._box_halves = corners.mean(1), np.diff(corners, axis=1)[:, 0] / 2
        obstacles = [*(["the table"] if self._table else []), *(f"keep-out box {name}" for name in workspace.keep_out)]
        self._meanings = [
            f"{group}'s {capsule.part} would come too near {name}" for name in obstacles for capsule, _ in spheres
        ]
        self._meanings += [f"{group}'s wrist would hit itself"] if self._coupling else []
        self._floor = np.zeros(len(self._meanings))

    def measure(self, poses: np.ndarray) -> np.ndarray:
        """[poses, joints] to [poses, limits]. Negative where a shifted arm could touch."""
        angles = poses[:, : len(self._shift)]
        frames = self._kinematics.frames(angles)
        centres = (frames[:, self._links, :3] @ self._centres)[..., 0]
        # A joint's error moves a point by at most that angle times its distance from the joint's axis.
        origins, axes = frames[:, :, :3, 3], frames[:, :, :3, 2]
        squared = (centres**2).sum(2)[:, :, None] - 2 * centres @ origins.swapaxes(1, 2) + (origins**2).sum(2)[:, None]
        along = centres @ axes.swapaxes(1, 2) - (origins * axes).sum(2)[:, None]
        reach = self._radii + (np.sqrt(abs(squared - along**2)) * self._shift_upstream).sum(2)

        found = [np.empty((len(poses), 0))]
        if self._table:
            dip = self._table.tool_dip
            kept = reach if dip is None else np.where(self._tool, self._radii - dip, reach)
            found.append(centres[..., 2] - self._table.height - kept)
        if len(self._box_centres):
            beyond = abs(centres[:, None] - self._box_centres) - self._box_halves
            distance = np.sqrt((np.maximum(beyond, 0) ** 2).sum(3)) + np.minimum(beyond.max(3), 0)
            found.append((distance - reach[:, None]).reshape(len(poses), -1))
        if self._coupling:
            wrist = abs(angles[:, -2:]) + self._shift[-2:]
            found.append(self._coupling.limit - wrist @ [[self._coupling.slope], [1]])
        return np.concatenate(found, axis=1)

    def start_at(self, pose: np.ndarray) -> None:
        """A resting arm often lies inside a margin. It may leave, and not come back."""
        clear = self.measure(pose[None])[0]
        self._floor = np.where(clear < 0, clear - SLACK, 0)

    def objection(self, path: np.ndarray) -> str:
        """Why the arm may not move through these poses, if it may not."""
        clear = self.measure(path)
        if (shortfall := (clear - self._floor).min(0, initial=0)).any():
            return self._meanings[shortfall.argmin()]
        self._floor = np.maximum(self._floor, np.minimum(clear.min(0) - SLACK, 0))
        return ""
