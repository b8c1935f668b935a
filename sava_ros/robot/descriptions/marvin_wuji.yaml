# Two Tianji Marvin M6 4.0 arms with two Wuji hands. Limits are from Tianji's ccs_m6_40.MvKDCfg (Apache-2.0)
# and Wuji's wuji-hand-description (MIT). SI units. `max_shift` is the largest offset that training covers: 8 degrees.
name: marvin_wuji
cameras: [ego, left_wrist, right_wrist]
groups:
  left_arm:
    - {name: left_joint1, lower: -2.967, upper: 2.967, max_speed: 3.141, max_acceleration: 7.853, max_shift: 0.1396}
    - {name: left_joint2, lower: -2.094, upper: 2.094, max_speed: 3.141, max_acceleration: 7.853, max_shift: 0.1396}
    - {name: left_joint3, lower: -2.967, upper: 2.967, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: left_joint4, lower: -2.53, upper: 1.047, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: left_joint5, lower: -2.967, upper: 2.967, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: left_joint6, lower: -1.047, upper: 1.047, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: left_joint7, lower: -1.57, upper: 1.57, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
  left_hand:
    - {name: left_finger1_joint1, lower: 0.0475, upper: 1.6033, max_speed: 8.587, max_shift: 0.1396}
    - {name: left_finger1_joint2, lower: -0.1387, upper: 0.9324, max_speed: 11.1, max_shift: 0.1396}
    - {name: left_finger1_joint3, lower: -0.4642, upper: 1.5623, max_speed: 12.863, max_shift: 0.1396}
    - {name: left_finger1_joint4, lower: -0.4699, upper: 1.5568, max_speed: 13.578, max_shift: 0.1396}
    - {name: left_finger2_joint1, lower: -0.1585, upper: 1.5604, max_speed: 8.203, max_shift: 0.1396}
    - {name: left_finger2_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: left_finger2_joint3, lower: -0.4777, upper: 1.5485, max_speed: 12.863, max_shift: 0.1396}
    - {name: left_finger2_joint4, lower: -0.4683, upper: 1.5753, max_speed: 13.578, max_shift: 0.1396}
    - {name: left_finger3_joint1, lower: -0.1644, upper: 1.5516, max_speed: 8.203, max_shift: 0.1396}
    - {name: left_finger3_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: left_finger3_joint3, lower: -0.4739, upper: 1.5512, max_speed: 12.863, max_shift: 0.1396}
    - {name: left_finger3_joint4, lower: -0.4684, upper: 1.5745, max_speed: 13.578, max_shift: 0.1396}
    - {name: left_finger4_joint1, lower: -0.1554, upper: 1.5585, max_speed: 8.203, max_shift: 0.1396}
    - {name: left_finger4_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: left_finger4_joint3, lower: -0.4765, upper: 1.5487, max_speed: 12.863, max_shift: 0.1396}
    - {name: left_finger4_joint4, lower: -0.4777, upper: 1.5634, max_speed: 13.578, max_shift: 0.1396}
    - {name: left_finger5_joint1, lower: -0.1626, upper: 1.5585, max_speed: 8.203, max_shift: 0.1396}
    - {name: left_finger5_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: left_finger5_joint3, lower: -0.4768, upper: 1.549, max_speed: 12.863, max_shift: 0.1396}
    - {name: left_finger5_joint4, lower: -0.4683, upper: 1.5735, max_speed: 13.578, max_shift: 0.1396}
  right_arm:
    - {name: right_joint1, lower: -2.967, upper: 2.967, max_speed: 3.141, max_acceleration: 7.853, max_shift: 0.1396}
    - {name: right_joint2, lower: -2.094, upper: 2.094, max_speed: 3.141, max_acceleration: 7.853, max_shift: 0.1396}
    - {name: right_joint3, lower: -2.967, upper: 2.967, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: right_joint4, lower: -2.53, upper: 1.047, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: right_joint5, lower: -2.967, upper: 2.967, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: right_joint6, lower: -1.047, upper: 1.047, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
    - {name: right_joint7, lower: -1.57, upper: 1.57, max_speed: 3.141, max_acceleration: 15.707, max_shift: 0.1396}
  right_hand:
    - {name: right_finger1_joint1, lower: 0.0475, upper: 1.6033, max_speed: 8.587, max_shift: 0.1396}
    - {name: right_finger1_joint2, lower: -0.1387, upper: 0.9324, max_speed: 11.1, max_shift: 0.1396}
    - {name: right_finger1_joint3, lower: -0.4642, upper: 1.5623, max_speed: 12.863, max_shift: 0.1396}
    - {name: right_finger1_joint4, lower: -0.4699, upper: 1.5568, max_speed: 13.578, max_shift: 0.1396}
    - {name: right_finger2_joint1, lower: -0.1585, upper: 1.5604, max_speed: 8.203, max_shift: 0.1396}
    - {name: right_finger2_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: right_finger2_joint3, lower: -0.4777, upper: 1.5485, max_speed: 12.863, max_shift: 0.1396}
    - {name: right_finger2_joint4, lower: -0.4683, upper: 1.5753, max_speed: 13.578, max_shift: 0.1396}
    - {name: right_finger3_joint1, lower: -0.1644, upper: 1.5516, max_speed: 8.203, max_shift: 0.1396}
    - {name: right_finger3_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: right_finger3_joint3, lower: -0.4739, upper: 1.5512, max_speed: 12.863, max_shift: 0.1396}
    - {name: right_finger3_joint4, lower: -0.4684, upper: 1.5745, max_speed: 13.578, max_shift: 0.1396}
    - {name: right_finger4_joint1, lower: -0.1554, upper: 1.5585, max_speed: 8.203, max_shift: 0.1396}
    - {name: right_finger4_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: right_finger4_joint3, lower: -0.4765, upper: 1.5487, max_speed: 12.863, max_shift: 0.1396}
    - {name: right_finger4_joint4, lower: -0.4777, upper: 1.5634, max_speed: 13.578, max_shift: 0.1396}
    - {name: right_finger5_joint1, lower: -0.1626, upper: 1.5585, max_speed: 8.203, max_shift: 0.1396}
    - {name: right_finger5_joint2, lower: -0.37, upper: 0.37, max_speed: 8.115, max_shift: 0.1396}
    - {name: right_finger5_joint3, lower: -0.4768, upper: 1.549, max_speed: 12.863, max_shift: 0.1396}
    - {name: right_finger5_joint4, lower: -0.4683, upper: 1.5735, max_speed: 13.578, max_shift: 0.1396}
