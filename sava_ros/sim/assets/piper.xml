<!-- One Piper. Joint frames, ranges and masses are from AgileX's agx_arm_urdf (MIT).
     The shapes are this project's own. -->
<mujoco model="piper">
  <include file="piper_servos.xml"/>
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
