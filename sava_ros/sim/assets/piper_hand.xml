<!-- The last joint of a Piper or a Piper-X, with its gripper and camera. -->
<mujoco>
  <inertial pos="-0.0002 0.0001 0.032" mass="0.457" diaginertia="0.00093 0.00071 0.00039"/>
  <joint name="joint6" class="small" range="-2.094 2.094"/>
  <geom class="motor" size="0.031 0.022" pos="0 0 0.022"/>
  <geom class="solid" type="box" size="0.018 0.07 0.01" pos="0 0 0.054"/>
  <geom class="motor" type="box" size="0.014 0.02 0.009" pos="-0.042 0 0.025"/>
  <camera name="wrist" pos="-0.052 0 0.04" xyaxes="0 -1 0 -0.978 0 0.208" fovy="95"/>
  <site name="grasp" pos="0 0 0.124" group="5"/>
  <body name="finger1" pos="0 0 0.1358" gravcomp="1">
    <inertial pos="0 -0.01 -0.049" mass="0.025" diaginertia="0.00007 0.00007 0.00001"/>
    <joint name="finger1" class="finger" axis="0 -1 0"/>
    <geom class="finger" size="0.01 0.005 0.036" pos="0 -0.005 -0.036"/>
  </body>
  <body name="finger2" pos="0 0 0.1358" gravcomp="1">
    <inertial pos="0 0.01 -0.049" mass="0.025" diaginertia="0.00007 0.00007 0.00001"/>
    <joint name="finger2" class="finger" axis="0 1 0"/>
    <geom class="finger" size="0.01 0.005 0.036" pos="0 0.005 -0.036"/>
  </body>
</mujoco>
