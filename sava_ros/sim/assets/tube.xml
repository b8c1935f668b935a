<!-- Two Pipers. The left holds a light rack by its handle, and the right stands a tube in it. -->
<mujoco model="tube">
  <include file="room.xml"/>
  <asset><model name="piper" file="piper.xml"/></asset>
  <worldbody>
    <camera name="ego" pos="-0.5 0 0.58" xyaxes="0 -1 0 0.64 0 0.768" fovy="44"/>
    <camera name="showcase" pos="-0.6 -0.05 0.5" xyaxes="0.08 -1 0 0.56 0.05 0.83" fovy="50"/>
    <body name="left_mount" pos="0 0.47 0" euler="0 0 -1.5707963">
      <attach model="piper" body="base" prefix="left_"/>
    </body>
    <body name="right_mount" pos="0 -0.47 0" euler="0 0 1.5707963">
      <attach model="piper" body="base" prefix="right_"/>
    </body>
    <body name="rack" pos="0.04 -0.03 0" childclass="solid_part">
      <freejoint name="rack"/>
      <inertial pos="0 0.04 0.015" mass="0.08" diaginertia="0.00012 0.00002 0.00013"/>
      <site name="left_hold" pos="0 0.11 0.022"/>
      <site name="socket" pos="0 0 0.008"/>
      <geom class="shell" type="box" size="0.03 0.03 0.015" pos="0 0 0.015" group="0" rgba="0.16 0.42 0.78 1"/>
      <geom class="shell" type="box" size="0.012 0.05 0.015" pos="0 0.08 0.015" conaffinity="9" group="0" rgba="0.16 0.42 0.78 1"/>
      <geom class="painted" type="cylinder" size="0.012 0.0003" pos="0 0 0.03" rgba="0.04 0.07 0.14 1"/>
      <geom class="wall" size="0.03 0.03 0.004" pos="0 0 0.004"/>
      <!-- 12 mm from the axis, around a tube of 10 mm. -->
      <replicate count="8" euler="0 0 0.7853982"><geom class="wall" size="0.009 0.0124 0.011" pos="0.021 0 0.019"/></replicate>
    </body>
    <body name="tube" pos="-0.07 -0.1 0" childclass="solid_part">
      <freejoint name="tube"/>
      <inertial pos="0 0 0.025" mass="0.03" diaginertia="0.000015 0.000015 0.000003"/>
      <site name="right_hold" pos="0 0 0.058"/>
      <site name="plug"/>
      <geom class="plug" type="cylinder" size="0.01 0.008" pos="0 0 0.008"/>
      <geom class="plug" type="capsule" size="0.01" fromto="0 0 0.02 0 0 0.068"/>
      <geom class="painted" type="cylinder" size="0.01 0.032" pos="0 0 0.032" rgba="0.93 0.95 0.96 1"/>
      <geom class="painted" type="cylinder" size="0.01 0.007" pos="0 0 0.071" rgba="0.85 0.15 0.15 1"/>
    </body>
  </worldbody>
</mujoco>
