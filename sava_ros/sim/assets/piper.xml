<!-- One Piper. Joint frames, ranges and masses are from AgileX's agx_arm_urdf (MIT).
     The shapes and the servo gains are this project's own. -->
<mujoco model="piper">
  <compiler angle="radian" eulerseq="XYZ"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default>
    <geom contype="0" conaffinity="0" rgba="0.86 0.87 0.89 1"/>
    <default class="motor"><geom type="cylinder" rgba="0.16 0.17 0.19 1"/></default>
    <default class="solid"><geom contype="1" conaffinity="1" solref="0.01 1" solimp="0.95 0.99 0.001"/></default>
    <!-- damping / kp is a 40 ms lag; the 15% of gravity left uncompensated is the sag. -->
    <default class="large">
      <joint damping="16" armature="0.05" frictionloss="0.3"/>
      <position kp="400" forcerange="-50 50"/>
    </default>
    <default class="small">
      <joint damping="2.4" armature="0.01" frictionloss="0.04"/>
      <position kp="60" forcerange="-8 8"/>
    </default>
    <default class="finger">
      <joint type="slide" range="0 0.05" damping="32" armature="0.5" frictionloss="0.1"/>
      <geom type="box" rgba="0.13 0.13 0.15 1" contype="1" conaffinity="1" friction="1.2 0.01 0.001"
            condim="4" priority="2" solref="0.01 1" solimp="0.95 0.99 0.001"/>
    </default>
  </default>
  <worldbody>
    <body name="base">
      <geom class="motor" type="box" size="0.05 0.05 0.006" pos="0 0 0.006"/>
      <geom type="cylinder" size="0.04 0.037" pos="0 0 0.049"/>
      <body name="link1" pos="0 0 0.123" gravcomp="0.85">
        <inertial pos="0.0003 -0.0004 -0.0035" mass="0.71" diaginertia="0.0005 0.00041 0.00046"/>
        <joint name="joint1" class="large" range="-2.618 2.618"/>
        <geom class="motor" size="0.037" fromto="0 -0.043 0 0 0.043 0"/>
        <body name="link2" euler="1.5707963 -0.1357866 -3.1415926" gravcomp="0.85">
          <inertial pos="0.2185 -0.0086 0.0013" mass="1.16" diaginertia="0.00112 0.0676 0.0676"/>
          <joint name="joint2" class="large" range="0 3.1416"/>
          <geom type="box" size="0.13 0.022 0.026" pos="0.1425 0 0"/>
          <geom class="motor" size="0.034 0.038" pos="0.28503 0 0"/>
          <body name="link3" pos="0.28503 0 0" euler="0 0 -1.7938494" gravcomp="0.85">
            <inertial pos="-0.02 -0.1481 -0.0005" mass="0.5" diaginertia="0.01348 0.00046 0.01363"/>
            <joint name="joint3" class="large" range="-2.967 0"/>
            <geom type="cylinder" size="0.023" fromto="-0.016 -0.01 0 -0.022 -0.19 0"/>
            <body name="link4" pos="-0.02198 -0.25075 0" euler="1.5707963 0 0" gravcomp="0.85">
              <inertial pos="0.0001 -0.0008 -0.0039" mass="0.38" diaginertia="0.00018 0.00019 0.00015"/>
              <joint name="joint4" class="small" range="-1.745 1.745"/>
              <geom type="box" size="0.022 0.026 0.03" pos="0 0 -0.035"/>
              <geom class="motor" size="0.029" fromto="0 -0.034 0 0 0.034 0"/>
              <body name="link5" euler="-1.5707963 0 0" gravcomp="0.85">
                <inertial pos="0.0002 -0.061 -0.0023" mass="0.383" diaginertia="0.00172 0.00018 0.00171"/>
                <joint name="joint5" class="small" range="-1.2217 1.2217"/>
                <geom class="solid" type="cylinder" size="0.028" fromto="0 -0.02 0 0 -0.091 0"/>
                <body name="hand" pos="0.000088259 -0.091 0" euler="1.5707963 0 0" gravcomp="0.85">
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
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact><exclude body1="finger1" body2="finger2"/></contact>
  <equality><joint joint1="finger1" joint2="finger2" solref="0.01 1"/></equality>
  <tendon>
    <fixed name="opening"><joint joint="finger1" coef="1"/><joint joint="finger2" coef="1"/></fixed>
  </tendon>
  <actuator>
    <position name="joint1" joint="joint1" class="large"/>
    <position name="joint2" joint="joint2" class="large"/>
    <position name="joint3" joint="joint3" class="large"/>
    <position name="joint4" joint="joint4" class="small"/>
    <position name="joint5" joint="joint5" class="small"/>
    <position name="joint6" joint="joint6" class="small"/>
    <position name="gripper" tendon="opening" kp="400" forcerange="-20 20"/>
  </actuator>
</mujoco>
