<!-- A left Wuji hand. Joint frames, ranges, masses and torque limits are from wuji-hand-description (MIT).
     The shapes and the servo gains are this project's own. -->
<mujoco model="wuji_left">
  <include file="wuji_servos.xml"/>
  <worldbody>
    <body name="palm" gravcomp="1">
      <inertial pos="-0.003 0 0.037" mass="0.169" diaginertia="0.00014 0.0001 0.00006"/>
      <geom class="palm" size="0.013 0.04 0.045" pos="-0.004 0 0.045"/>
      <camera name="wrist" pos="0.055 0.03 0.045" xyaxes="0.387 -0.735 -0.557 -0.893 -0.45 -0.027" fovy="95"/>
      <site name="grasp" pos="0.044 -0.019 0.138" xyaxes="0 1 0 -0.569 0 0.822" group="5"/>
      <body name="finger1_link1" pos="0.0084 -0.0206 0.0289" quat="0.6822 0.6177 0.0805 0.3829">
        <inertial pos="-0.002 0.001 0.008" mass="0.007" diaginertia="2e-6 2e-6 2e-6"/>
        <joint name="finger1_joint1" range="0.0475 1.6033" actuatorfrcrange="-0.45 0.45"/>
        <body name="finger1_link2" pos="-0.0048 0.0058 0.0141" quat="0.617 0.0856 -0.2909 -0.7263">
          <inertial pos="0.001 0 0.016" mass="0.025" diaginertia="2e-6 2e-6 2e-6"/>
          <joint name="finger1_joint2" axis="0 -1 0" range="-0.1387 0.9324" actuatorfrcrange="-0.43 0.43"/>
          <geom class="bone" fromto="0 0 0 0 0.001 0.035"/>
          <body name="finger1_link3" pos="0.0003 0.001 0.0347" quat="0.5779 -0.0212 -0.015 0.8157">
            <inertial pos="-0.001 0 0.013" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
            <joint name="finger1_joint3" range="-0.4642 1.5623" actuatorfrcrange="-0.19 0.19"/>
            <geom class="bone" fromto="0 0 0 0 0 0.029"/>
            <body name="finger1_link4" pos="0 -0.0002 0.0295">
              <inertial pos="-0.002 0 0.011" mass="0.021" diaginertia="2e-6 2e-6 2e-6"/>
              <joint name="finger1_joint4" range="-0.4699 1.5568" actuatorfrcrange="-0.15 0.15"/>
              <geom class="bone" fromto="0 0 0 0 0 0.024"/>
              <geom name="finger1_tip" class="thumb_tip" pos="0 0 0.024"/>
            </body>
          </body>
        </body>
      </body>
      <body name="finger2_link1" pos="-0.0059 -0.0294 0.0919" quat="0.9917 0.0588 -0.0293 0.1106">
        <inertial pos="-0.001 0 0" mass="0.003" diaginertia="2e-6 2e-6 2e-6"/>
        <joint name="finger2_joint1" range="-0.1585 1.5604" actuatorfrcrange="-0.62 0.62"/>
        <body name="finger2_link2" pos="0.0022 0 0.004" quat="0.7071 0 0 0.7071">
          <inertial pos="0 0.006 0.021" mass="0.033" diaginertia="2e-6 2e-6 2e-6"/>
          <joint name="finger2_joint2" range="-0.37 0.37" actuatorfrcrange="-0.18 0.18"/>
          <geom class="bone" fromto="0 0 0 0 0.005 0.044"/>
          <body name="finger2_link3" pos="0 0.0047 0.0436" quat="0.7072 0 0 -0.707">
            <inertial pos="-0.001 0 0.016" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
            <joint name="finger2_joint3" range="-0.4777 1.5485" actuatorfrcrange="-0.23 0.23"/>
            <geom class="bone" fromto="0 0 0 0 0 0.029"/>
            <body name="finger2_link4" pos="0 -0.0002 0.0295">
              <inertial pos="-0.001 0 0.008" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
              <joint name="finger2_joint4" range="-0.4683 1.5753" actuatorfrcrange="-0.22 0.22"/>
              <geom class="bone" fromto="0 0 0 0 0 0.02"/>
              <geom name="finger2_tip" class="tip" pos="0 0 0.02"/>
            </body>
          </body>
        </body>
      </body>
      <body name="finger3_link1" pos="-0.0105 -0.0075 0.0895" quat="0.999 0 -0.0436 -0.0003">
        <inertial pos="-0.001 0 0" mass="0.003" diaginertia="2e-6 2e-6 2e-6"/>
        <joint name="finger3_joint1" range="-0.1644 1.5516" actuatorfrcrange="-0.65 0.65"/>
        <body name="finger3_link2" pos="0.0022 0 0.004" quat="0.7071 0 0 0.7071">
          <inertial pos="0 0.006 0.021" mass="0.033" diaginertia="2e-6 2e-6 2e-6"/>
          <joint name="finger3_joint2" range="-0.37 0.37" actuatorfrcrange="-0.18 0.18"/>
          <geom class="bone" fromto="0 0 0 0 0.005 0.044"/>
          <body name="finger3_link3" pos="0 0.0047 0.0436" quat="0.7072 0 0 -0.707">
            <inertial pos="-0.001 0 0.016" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
            <joint name="finger3_joint3" range="-0.4739 1.5512" actuatorfrcrange="-0.21 0.21"/>
            <geom class="bone" fromto="0 0 0 0 0 0.029"/>
            <body name="finger3_link4" pos="0 -0.0002 0.0295">
              <inertial pos="-0.001 0 0.008" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
              <joint name="finger3_joint4" range="-0.4684 1.5745" actuatorfrcrange="-0.2 0.2"/>
              <geom class="bone" fromto="0 0 0 0 0 0.02"/>
              <geom name="finger3_tip" class="tip" pos="0 0 0.02"/>
            </body>
          </body>
        </body>
      </body>
      <body name="finger4_link1" pos="-0.0077 0.0137 0.0844" quat="0.9978 -0.0461 -0.0406 -0.0254">
        <inertial pos="-0.001 0 0" mass="0.003" diaginertia="2e-6 2e-6 2e-6"/>
        <joint name="finger4_joint1" range="-0.1554 1.5585" actuatorfrcrange="-0.64 0.64"/>
        <body name="finger4_link2" pos="0.0022 0 0.004" quat="0.7071 0 0 0.7071">
          <inertial pos="0 0.006 0.021" mass="0.033" diaginertia="2e-6 2e-6 2e-6"/>
          <joint name="finger4_joint2" range="-0.37 0.37" actuatorfrcrange="-0.18 0.18"/>
          <geom class="bone" fromto="0 0 0 0 0.005 0.044"/>
          <body name="finger4_link3" pos="0 0.0047 0.0436" quat="0.7072 0 0 -0.707">
            <inertial pos="-0.001 0 0.016" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
            <joint name="finger4_joint3" range="-0.4765 1.5487" actuatorfrcrange="-0.22 0.22"/>
            <geom class="bone" fromto="0 0 0 0 0 0.029"/>
            <body name="finger4_link4" pos="0 -0.0002 0.0295">
              <inertial pos="-0.001 0 0.008" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
              <joint name="finger4_joint4" range="-0.4777 1.5634" actuatorfrcrange="-0.2 0.2"/>
              <geom class="bone" fromto="0 0 0 0 0 0.02"/>
              <geom name="finger4_tip" class="tip" pos="0 0 0.02"/>
            </body>
          </body>
        </body>
      </body>
      <body name="finger5_link1" pos="-0.0023 0.034 0.0743" quat="0.9909 -0.0993 -0.0383 -0.0827">
        <inertial pos="-0.001 0 0" mass="0.003" diaginertia="2e-6 2e-6 2e-6"/>
        <joint name="finger5_joint1" range="-0.1626 1.5585" actuatorfrcrange="-0.64 0.64"/>
        <body name="finger5_link2" pos="0.0022 0 0.004" quat="0.7071 0 0 0.7071">
          <inertial pos="0 0.006 0.021" mass="0.033" diaginertia="2e-6 2e-6 2e-6"/>
          <joint name="finger5_joint2" range="-0.37 0.37" actuatorfrcrange="-0.18 0.18"/>
          <geom class="bone" fromto="0 0 0 0 0.005 0.044"/>
          <body name="finger5_link3" pos="0 0.0047 0.0436" quat="0.7072 0 0 -0.707">
            <inertial pos="-0.001 0 0.016" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
            <joint name="finger5_joint3" range="-0.4768 1.549" actuatorfrcrange="-0.24 0.24"/>
            <geom class="bone" fromto="0 0 0 0 0 0.029"/>
            <body name="finger5_link4" pos="0 -0.0002 0.0295">
              <inertial pos="-0.001 0 0.008" mass="0.017" diaginertia="2e-6 2e-6 2e-6"/>
              <joint name="finger5_joint4" range="-0.4683 1.5735" actuatorfrcrange="-0.19 0.19"/>
              <geom class="bone" fromto="0 0 0 0 0 0.02"/>
              <geom name="finger5_tip" class="tip" pos="0 0 0.02"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
