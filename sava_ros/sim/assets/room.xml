<!-- The table and the lights of every task. -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <statistic extent="1" center="0 0 0.1"/>
  <visual>
    <headlight active="0"/>
    <quality numslices="20" numstacks="4" numquads="1" offsamples="0" shadowsize="0"/>
    <map znear="0.02" zfar="20" shadowclip="0.8"/>
  </visual>
  <!-- A hole is a ring of walls, which only a plug touches. Everything else touches the simple shell around it. -->
  <default>
    <default class="painted"><geom contype="0" conaffinity="0" mass="0"/></default>
    <default class="solid_part">
      <geom group="3" priority="1" friction="0.5 0.005 0.001" solref="0.01 1" solimp="0.95 0.99 0.001"/>
      <site group="5"/>
      <default class="shell"><geom contype="0" conaffinity="1"/></default>
      <default class="wall"><geom type="box" contype="0" conaffinity="8"/></default>
      <default class="plug"><geom contype="8" conaffinity="1"/></default>
    </default>
  </default>
  <asset>
    <texture name="wood" type="2d" builtin="flat" width="256" height="256"/>
    <material name="table" texture="wood" specular="0"/>
  </asset>
  <worldbody>
    <light name="lamp" directional="true" pos="-0.5 0.3 1.5" dir="0.35 -0.2 -1" diffuse="0.5 0.5 0.5" specular="0 0 0"/>
    <light name="room" directional="true" dir="0.6 0.3 -0.5" diffuse="0.15 0.15 0.15" ambient="0.42 0.42 0.42"
           specular="0 0 0" castshadow="false"/>
    <geom name="floor" type="plane" size="12 12 12" pos="0 0 -0.7" rgba="0.42 0.47 0.53 1" contype="0" conaffinity="0"/>
    <geom name="table" type="plane" size="0.4 0.6 1" material="table" solref="0.01 1"/>
  </worldbody>
</mujoco>
