<!-- Two Piper-X arms. The left picks up a marker and the right its cap, and they meet in the air. -->
<mujoco model="marker">
  <include file="room.xml"/>
  <asset><model name="piper_x" file="piper_x.xml"/></asset>
  <worldbody>
    <camera name="ego" pos="-0.5 0 0.58" xyaxes="0 -1 0 0.64 0 0.768" fovy="44"/>
    <camera name="showcase" pos="-0.6 -0.05 0.5" xyaxes="0.08 -1 0 0.56 0.05 0.83" fovy="50"/>
    <body name="left_mount" pos="0 0.47 0" euler="0 0 -1.5707963">
      <attach model="piper_x" body="base" prefix="left_"/>
    </body>
    <body name="right_mount" pos="0 -0.47 0" euler="0 0 1.5707963">
      <attach model="piper_x" body="base" prefix="right_"/>
    </body>
    <!-- Rolling friction stands for the clip and the ribs. -->
    <body name="marker" pos="0 0.11 0.012" childclass="solid_part">
      <freejoint name="marker"/>
      <inertial pos="0 0 0" mass="0.025" diaginertia="0.00003 0.000003 0.00003"/>
      <site name="left_hold" pos="0 0.005 0.005"/>
      <site name="plug" pos="0 -0.075 0"/>
      <geom class="plug" type="capsule" size="0.012" fromto="0 -0.04 0 0 0.045 0" condim="6"/>
      <geom class="plug" type="cylinder" size="0.007" fromto="0 -0.075 0 0 -0.05 0"/>
      <geom class="painted" type="cylinder" size="0.012" fromto="0 -0.053 0 0 0.057 0" rgba="0.94 0.94 0.95 1"/>
      <geom class="painted" type="cylinder" size="0.007" fromto="0 -0.075 0 0 -0.05 0" rgba="0.1 0.25 0.75 1"/>
    </body>
    <body name="cap" pos="0 -0.09 0.012" childclass="solid_part">
      <freejoint name="cap"/>
      <inertial pos="0 0 0" mass="0.012" diaginertia="0.000005 0.000002 0.000005"/>
      <site name="right_hold" pos="0 -0.006 0.005"/>
      <site name="socket" pos="0 0.01 0" zaxis="0 1 0"/>
      <geom class="shell" type="capsule" size="0.012" fromto="0 -0.018 0 0 0.018 0" condim="6"/>
      <geom class="painted" type="cylinder" size="0.012" fromto="0 -0.03 0 0 0.03 0" rgba="0.1 0.25 0.75 1"/>
      <geom class="painted" type="cylinder" size="0.0085" fromto="0 0.029 0 0 0.0303 0" rgba="0.02 0.03 0.1 1"/>
      <geom class="wall" size="0.009 0.02 0.009" pos="0 -0.01 0"/>
      <!-- 8.5 mm from the axis, around a tip of 7 mm. -->
      <replicate count="8" euler="0 0.7853982 0"><geom class="wall" size="0.00175 0.01 0.005" pos="0.01025 0.02 0"/></replicate>
    </body>
  </worldbody>
</mujoco>
