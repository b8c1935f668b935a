"""Inverse kinematics for the scripted experts, on a scratch copy of the scene."""

import mujoco
import numpy as np

HOMING = 0.02  # of the way, at each Newton step


class Arm:
    """Tracks a moving goal: each solve starts from the last, so two Newton steps suffice."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, side: str, home: np.ndarray) -> None:
        self._home, joints = home, len(home)
        self._model, self._data = model, mujoco.MjData(model)
        self._data.qpos[:] = data.qpos
        first = model.joint(f"{side}_joint1")
        self._angles = self._data.qpos[first.qposadr[0] :][:joints]
        self._site = self._data.site(f"{side}_grasp")
        self._full_jacobian = np.zeros((6, model.nv))
        self._jacobian = self._full_jacobian[:, first.dofadr[0] :][:, :joints]

    def pose(self) -> tuple[np.ndarray, np.ndarray]:
        """The grasp point's position and quaternion."""
        mujoco.mj_kinematics(self._model, self._data)
        quaternion = np.empty(4)
        mujoco.mju_mat2Quat(quaternion, self._site.xmat)
        return self._site.xpos.copy(), quaternion

    def reach(self, position: np.ndarray, quaternion: np.ndarray) -> np.ndarray:
        turn = np.empty(3)
        for _ in range(2):
            at, facing = self.pose()
            mujoco.mj_comPos(self._model, self._data)
            mujoco.mj_jacSite(self._model, self._data, self._full_jacobian[:3], self._full_jacobian[3:], self._site.id)
            mujoco.mju_subQuat(turn, quaternion, facing)
            self._angles += self.joint_motion(np.concatenate([position - at, self._site.xmat.reshape(3, 3) @ turn]))
            if len(self._home) > 6:  # a spare joint would otherwise keep whatever it started with
                pull = HOMING * (self._home - self._angles)
                self._angles += pull - self.joint_motion(self._jacobian @ pull)
        return self._angles.copy()

    def joint_motion(self, twist: np.ndarray) -> np.ndarray:
        """The damped joint step that moves the grasp point by a small world-frame twist."""
        jacobian = self._jacobian
        return jacobian.T @ np.linalg.solve(jacobian @ jacobian.T + 1e-5 * np.eye(6), twist)
