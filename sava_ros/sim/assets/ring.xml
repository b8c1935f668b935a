<!-- Two Marvins with Wuji hands, which assembly.py mounts. The left picks up a peg by its block, and the right puts a ring on it. -->
<mujoco model="ring">
  <include file="room.xml"/>
  <worldbody>
    <camera name="ego" pos="-0.42 0 0.72" xyaxes="0 -1 0 0.85 0 0.527" fovy="46"/>
    <camera name="showcase" pos="0.62 -0.2 0.5" xyaxes="0.28 0.96 0 -0.45 0.13 0.88" fovy="50"/>
    <geom class="painted" type="box" size="0.06 0.03 0.6" pos="-0.52 0 -0.1" rgba="0.25 0.27 0.3 1"/>
    <body name="left_mount" pos="-0.52 0.026 0.42" euler="-1.5707963 0 0"><site name="left_mount" group="5"/></body>
    <body name="right_mount" pos="-0.52 -0.026 0.42" euler="1.5707963 0 0"><site name="right_mount" group="5"/></body>
    <body name="peg" pos="0 0.16 0" childclass="solid_part">
      <freejoint name="peg"/>
      <inertial pos="0 -0.005 0.014" mass="0.06" diaginertia="0.00005 0.00002 0.00006"/>
      <site name="left_hold" pos="0 0 0.018"/>
      <site name="plug" pos="0 -0.1 0.008"/>
      <geom class="plug" type="box" size="0.024 0.028 0.016" pos="0 0 0.016" group="0" rgba="0.2 0.6 0.35 1"/>
      <geom class="plug" type="box" size="0.02 0.047 0.004" pos="0 -0.075 0.004" group="0" rgba="0.2 0.6 0.35 1"/>
      <geom class="plug" type="cylinder" size="0.01 0.014" pos="0 -0.1 0.022" group="0" rgba="0.95 0.85 0.2 1"/>
    </body>
    <body name="ring" pos="0 -0.11 0" childclass="solid_part">
      <freejoint name="ring"/>
      <inertial pos="0 0 0.015" mass="0.035" diaginertia="0.00001 0.00001 0.000013"/>
      <site name="right_hold" pos="0 0 0.018"/>
      <site name="socket"/>
      <geom class="shell" type="cylinder" size="0.024 0.015" pos="0 0 0.015" group="0" rgba="0.85 0.2 0.15 1"/>
      <geom class="painted" type="cylinder" size="0.013 0.0003" pos="0 0 0.03" rgba="0.2 0.04 0.03 1"/>
      <!-- 13 mm from the axis, around a peg of 10 mm. -->
      <replicate count="8" euler="0 0 0.7853982"><geom class="wall" size="0.005 0.0095 0.015" pos="0.018 0 0.015"/></replicate>
    </body>
  </worldbody>
</mujoco>
