# Two AgileX Piper-X arms with 100 mm grippers. Limits are the tighter of AgileX's pyAgxArm and agx_arm_urdf.
# SI units. `max_shift` is the largest offset that training covers: 8 degrees, or 5 mm.
name: piper_x
cameras: [ego, left_wrist, right_wrist]
groups:
  left_arm:
    - {name: left_joint1, lower: -2.618, upper: 2.618, max_speed: 3.0, max_shift: 0.1396}
    - {name: left_joint2, lower: 0, upper: 3.1416, max_speed: 3.0, max_shift: 0.1396}
    - {name: left_joint3, lower: -2.967, upper: 0, max_speed: 3.0, max_shift: 0.1396}
    - {name: left_joint4, lower: -1.5533, upper: 1.5533, max_speed: 3.0, max_shift: 0.1396}
    - {name: left_joint5, lower: -1.5533, upper: 1.5533, max_speed: 3.0, max_shift: 0.1396}
    - {name: left_joint6, lower: -2.094, upper: 2.094, max_speed: 3.0, max_shift: 0.1396}
    - {name: left_gripper, unit: m, lower: 0, upper: 0.1, max_speed: 0.25, max_shift: 0.005}
  right_arm:
    - {name: right_joint1, lower: -2.618, upper: 2.618, max_speed: 3.0, max_shift: 0.1396}
    - {name: right_joint2, lower: 0, upper: 3.1416, max_speed: 3.0, max_shift: 0.1396}
    - {name: right_joint3, lower: -2.967, upper: 0, max_speed: 3.0, max_shift: 0.1396}
    - {name: right_joint4, lower: -1.5533, upper: 1.5533, max_speed: 3.0, max_shift: 0.1396}
    - {name: right_joint5, lower: -1.5533, upper: 1.5533, max_speed: 3.0, max_shift: 0.1396}
    - {name: right_joint6, lower: -2.094, upper: 2.094, max_speed: 3.0, max_shift: 0.1396}
    - {name: right_gripper, unit: m, lower: 0, upper: 0.1, max_speed: 0.25, max_shift: 0.005}
