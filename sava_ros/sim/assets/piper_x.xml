<!-- One Piper-X. Joint frames, ranges and masses are from AgileX's agx_arm_urdf (MIT).
     The shapes are this project's own. -->
<mujoco model="piper_x">
  <include file="piper_servos.xml"/>
  <worldbody>
    <body name="base">
      <geom class="motor" type="box" size="0.05 0.05 0.006" pos="0 0 0.006"/>
      <geom type="cylinder" size="0.04 0.037" pos="0 0 0.049"/>
      <body name="link1" pos="0 0 0.123" euler="0 0 3.1415926" gravcomp="0.85">
        <inertial pos="0.0005 -0.0004 -0.0032" mass="0.71" diaginertia="0.0005 0.00041 0.00046"/>
        <joint name="joint1" class="large" range="-2.618 2.618"/>
        <geom class="motor" size="0.037" fromto="0 -0.043 0 0 0.043 0"/>
        <body name="link2" euler="-1.5707963 -3.005806 -3.1415926" gravcomp="0.85">
          <inertial pos="0.2186 -0.0086 0.0023" mass="1.16" diaginertia="0.00112 0.0676 0.0676"/>
          <joint name="joint2" class="large" range="0 3.1416"/>
          <geom type="box" size="0.13 0.022 0.026" pos="0.1425 0 0"/>
          <geom class="motor" size="0.034 0.038" pos="0.28503 0 0"/>
          <body name="link3" pos="0.28503 0 0" euler="0 0 2.8380798" gravcomp="0.85">
            <inertial pos="0.2014 -0.0042 -0.0014" mass="0.67" diaginertia="0.00033 0.0336 0.0336"/>
            <joint name="joint3" class="large" range="-2.967 0"/>
            <geom type="cylinder" size="0.023" fromto="0.01 0 0 0.25 0 0"/>
            <body name="link4" pos="0.27364 0 0" euler="0 0 0.0806342" gravcomp="0.85">
              <inertial pos="0.059 -0.0583 0.002" mass="0.39" diaginertia="0.0012 0.0021 0.0031"/>
              <joint name="joint4" class="small" range="-1.5533 1.5533"/>
              <geom class="motor" size="0.029 0.034"/>
              <geom type="box" size="0.035 0.02 0.022" pos="0.04 -0.02 0"/>
              <body name="link5" pos="0.07466 0 0" euler="-1.5707963 1.5707963 0" gravcomp="0.85">
                <inertial pos="0 -0.0128 -0.0043" mass="0.35" diaginertia="0.00023 0.00018 0.00019"/>
                <joint name="joint5" class="small" range="-1.5533 1.5533"/>
                <geom class="solid" type="cylinder" size="0.028" fromto="0 0.015 0 0 -0.035 0"/>
                <body name="hand" pos="0 -0.035 0" quat="0.5 0.5 -0.5 0.5" gravcomp="0.85">
                  <include file="piper_hand.xml"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
