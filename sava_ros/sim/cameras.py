"""Offscreen rendering of a scene's cameras."""

import mujoco
import numpy as np

from sava_ros.errors import SetupError
from sava_ros.sim import INSTALL_EGL


class Cameras:
    """Renders all views into one buffer, so that they cost one read-back."""

    def __init__(self, model: mujoco.MjModel, names: tuple[str, ...], size: tuple[int, int], fine: bool) -> None:
        self._model, (self._width, self._height) = model, size
        model.vis.global_.offwidth, model.vis.global_.offheight = self._width, self._height * len(names)
        quality = model.vis.quality
        if fine:
            quality.numslices, quality.numstacks, quality.offsamples, quality.shadowsize = 40, 12, 4, 2048
        try:
            self._gl = mujoco.GLContext(*size)
            self._gl.make_current()
            self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        except (ImportError, RuntimeError, mujoco.FatalError) as error:
            raise SetupError(f"cannot render ({error}); try: {INSTALL_EGL}") from error
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._scene, self._options = mujoco.MjvScene(model, maxgeom=256), mujoco.MjvOption()
        self._scene.flags[:] = 0
        self._scene.flags[mujoco.mjtRndFlag.mjRND_CULL_FACE] = True
        self._scene.flags[mujoco.mjtRndFlag.mjRND_SHADOW] = fine
        self._views = [mujoco.MjvCamera() for _ in names]
        for view, name in zip(self._views, names, strict=True):
            view.type, view.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, model.camera(name).id

    def render(self, data: mujoco.MjData) -> np.ndarray:
        """[views, height, width, 3] in RGB."""
        self._gl.make_current()
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self._model, data, self._options, None, self._views[0], everything, self._scene)
        for row, view in enumerate(self._views):
            mujoco.mjv_updateCamera(self._model, data, view, self._scene)
            viewport = mujoco.MjrRect(0, row * self._height, self._width, self._height)
            mujoco.mjr_render(viewport, self._scene, self._context)
        pixels = np.empty((len(self._views) * self._height, self._width, 3), np.uint8)
        mujoco.mjr_readPixels(pixels, None, mujoco.MjrRect(0, 0, self._width, len(pixels)), self._context)
        return np.ascontiguousarray(pixels.reshape(-1, self._height, self._width, 3)[:, ::-1])

    def close(self) -> None:
        self._gl.make_current()
        self._context.free()
        self._gl.free()
