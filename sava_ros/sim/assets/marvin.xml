<!-- One Marvin M6 4.0. Joint frames, ranges, masses and torque limits are from Tianji's ccs_m6_40.MvKDCfg (Apache-2.0).
     The shapes, inertias and servo gains are this project's own. -->
<mujoco model="marvin">
  <compiler angle="radian" eulerseq="XYZ"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default>
    <geom type="cylinder" contype="0" conaffinity="0" rgba="0.9 0.9 0.91 1"/>
    <default class="motor"><geom rgba="0.25 0.27 0.3 1"/></default>
    <!-- damping / kp is a 40 ms lag; the 15% of gravity left uncompensated is the sag. -->
    <default class="large"><joint damping="80" armature="0.3" frictionloss="1"/><position kp="2000"/></default>
    <default class="small"><joint damping="12" armature="0.03" frictionloss="0.15"/><position kp="300"/></default>
  </default>
  <worldbody>
    <body name="base">
      <geom size="0.06" fromto="0 0 0 0 0 0.12"/>
      <body name="link1" pos="0 0 0.1745" gravcomp="0.85">
        <inertial pos="-0.002 -0.03 0" mass="4.04" diaginertia="0.01 0.01 0.01"/>
        <joint name="joint1" class="large" range="-2.967 2.967"/>
        <geom class="motor" size="0.058" fromto="0 -0.065 0 0 0.065 0"/>
        <body name="link2" euler="1.5707963 0 0" gravcomp="0.85">
          <inertial pos="-0.008 0.151 -0.046" mass="2.77" diaginertia="0.027 0.037 0.053"/>
          <joint name="joint2" class="large" range="-2.094 2.094"/>
          <geom size="0.048" fromto="0 0.04 0 0 0.2 0"/>
          <body name="link3" pos="0 0.287 0" euler="-1.5707963 0 0" gravcomp="0.85">
            <inertial pos="0.007 -0.01 -0.209" mass="3.69" diaginertia="0.01 0.01 0.005"/>
            <joint name="joint3" class="large" range="-2.967 2.967"/>
            <geom type="box" size="0.035 0.042 0.045" pos="0.005 0 -0.05"/>
            <body name="link4" pos="0.018 0 0" euler="-1.5707963 0 3.1415927" gravcomp="0.85">
              <inertial pos="0.026 -0.186 -0.006" mass="3.08" diaginertia="0.02 0.004 0.02"/>
              <joint name="joint4" class="large" range="-2.53 1.047"/>
              <geom class="motor" size="0.048 0.055"/>
              <geom size="0.04" fromto="0.01 -0.03 0 0.018 -0.2 0"/>
              <body name="link5" pos="0.018 -0.314 0" euler="-1.5707963 0 3.1415927" gravcomp="0.85">
                <inertial pos="0.002 0.01 -0.089" mass="0.72" diaginertia="0.0012 0.0011 0.0005"/>
                <joint name="joint5" class="small" range="-2.967 2.967"/>
                <geom type="box" size="0.028 0.036 0.05" pos="0 0 -0.065"/>
                <body name="link6" euler="1.5707963 -1.5707963 0" gravcomp="0.85">
                  <inertial pos="0.04 -0.009 -0.027" mass="0.086" diaginertia="0.0001 0.0001 0.0001"/>
                  <joint name="joint6" class="small" range="-1.047 1.047"/>
                  <body name="link7" euler="1.5707963 -1.5707963 0" gravcomp="0.85">
                    <inertial pos="0 -0.028 0.007" mass="0.605" diaginertia="0.0015 0.0008 0.0015"/>
                    <joint name="joint7" class="small" range="-1.57 1.57"/>
                    <geom class="motor" size="0.033" fromto="0 0.01 0 0 -0.095 0"/>
                    <site name="flange" pos="0 -0.095 0" quat="0.5 0.5 -0.5 0.5" group="5"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position name="joint1" joint="joint1" class="large" forcerange="-108 108"/>
    <position name="joint2" joint="joint2" class="large" forcerange="-108 108"/>
    <position name="joint3" joint="joint3" class="large" forcerange="-66 66"/>
    <position name="joint4" joint="joint4" class="large" forcerange="-66 66"/>
    <position name="joint5" joint="joint5" class="small" forcerange="-18 18"/>
    <position name="joint6" joint="joint6" class="small" forcerange="-18 18"/>
    <position name="joint7" joint="joint7" class="small" forcerange="-18 18"/>
  </actuator>
</mujoco>
