<!-- What the Piper and the Piper-X share. The gains are this project's own. -->
<mujoco>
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
