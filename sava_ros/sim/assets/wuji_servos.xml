<!-- What both Wuji hands share. -->
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <default>
    <joint axis="0 1 0" damping="0.08" armature="0.002"/>
    <geom contype="1" conaffinity="0" solref="0.01 1" solimp="0.95 0.99 0.001" rgba="0.82 0.83 0.86 1"/>
    <default class="palm"><geom type="box"/></default>
    <default class="bone"><geom type="capsule" size="0.0065"/></default>
    <default class="tip">
      <geom type="sphere" size="0.008" rgba="0.13 0.13 0.15 1" contype="3" condim="4" priority="2" friction="1.2 0.01 0.001"/>
      <default class="thumb_tip"><geom contype="1" conaffinity="2"/></default>
    </default>
  </default>
  <actuator>
    <position name="finger1_joint1" joint="finger1_joint1" kp="2"/>
    <position name="finger1_joint2" joint="finger1_joint2" kp="2"/>
    <position name="finger1_joint3" joint="finger1_joint3" kp="2"/>
    <position name="finger1_joint4" joint="finger1_joint4" kp="2"/>
    <position name="finger2_joint1" joint="finger2_joint1" kp="2"/>
    <position name="finger2_joint2" joint="finger2_joint2" kp="2"/>
    <position name="finger2_joint3" joint="finger2_joint3" kp="2"/>
    <position name="finger2_joint4" joint="finger2_joint4" kp="2"/>
    <position name="finger3_joint1" joint="finger3_joint1" kp="2"/>
    <position name="finger3_joint2" joint="finger3_joint2" kp="2"/>
    <position name="finger3_joint3" joint="finger3_joint3" kp="2"/>
    <position name="finger3_joint4" joint="finger3_joint4" kp="2"/>
    <position name="finger4_joint1" joint="finger4_joint1" kp="2"/>
    <position name="finger4_joint2" joint="finger4_joint2" kp="2"/>
    <position name="finger4_joint3" joint="finger4_joint3" kp="2"/>
    <position name="finger4_joint4" joint="finger4_joint4" kp="2"/>
    <position name="finger5_joint1" joint="finger5_joint1" kp="2"/>
    <position name="finger5_joint2" joint="finger5_joint2" kp="2"/>
    <position name="finger5_joint3" joint="finger5_joint3" kp="2"/>
    <position name="finger5_joint4" joint="finger5_joint4" kp="2"/>
  </actuator>
</mujoco>
