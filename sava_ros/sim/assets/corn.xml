<!-- Two Pipers face each other across a table, with an ear of corn and a flat plate between them. -->
<mujoco model="corn">
  <include file="room.xml"/>
  <asset>
    <model name="piper" file="piper.xml"/>
    <texture name="kernels" type="2d" builtin="checker" width="16" height="16" rgb1="1 0.82 0.15" rgb2="0.93 0.68 0.08"/>
    <material name="corn" texture="kernels" texrepeat="7 11" specular="0.1"/>
  </asset>
  <worldbody>
    <camera name="ego" pos="-0.5 0 0.58" xyaxes="0 -1 0 0.64 0 0.768" fovy="56"/>
    <camera name="showcase" pos="-0.74 -0.06 0.72" xyaxes="0.08 -1 0 0.62 0.05 0.78" fovy="50"/>
    <body name="left_mount" pos="0 0.47 0" euler="0 0 -1.5707963">
      <attach model="piper" body="base" prefix="left_"/>
    </body>
    <body name="right_mount" pos="0 -0.47 0" euler="0 0 1.5707963">
      <attach model="piper" body="base" prefix="right_"/>
    </body>
    <body name="plate" mocap="true" pos="0.11 0 0">
      <geom name="plate" type="cylinder" size="0.105 0.004" pos="0 0 0.004" group="3" solref="0.01 1"/>
      <geom type="cylinder" size="0.105 0.0035" pos="0 0 0.0035" rgba="0.2 0.38 0.7 1" contype="0" conaffinity="0"/>
      <geom type="cylinder" size="0.085 0.001" pos="0 0 0.007" rgba="0.95 0.95 0.93 1" contype="0" conaffinity="0"/>
    </body>
    <body name="corn" pos="-0.11 0 0.02">
      <freejoint name="corn"/>
      <inertial pos="0 0 0" mass="0.2" diaginertia="0.0006 0.00004 0.0006"/>
      <geom type="capsule" size="0.02" fromto="0 -0.08 0 0 0.08 0" material="corn" contype="0" conaffinity="0"/>
      <geom type="cylinder" size="0.007" fromto="0 0.095 0 0 0.112 0" rgba="0.35 0.55 0.2 1" contype="0" conaffinity="0"/>
      <!-- Two halves, so that it rests on two contacts. Rolling friction stands for the kernels. -->
      <geom type="capsule" size="0.02" fromto="0 -0.08 0 0 -0.02 0" group="3" condim="6" priority="1"
            friction="0.8 0.005 0.002" solref="0.01 1"/>
      <geom type="capsule" size="0.02" fromto="0 0.02 0 0 0.08 0" group="3" condim="6" priority="1"
            friction="0.8 0.005 0.002" solref="0.01 1"/>
    </body>
  </worldbody>
</mujoco>
