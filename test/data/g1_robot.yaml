# A Unitree G1 with Inspire hands, named as the data set names it. The limits are loose, and not for driving one.
# A finger's position is a fraction of its travel.
name: g1
cameras: [cam_high]
groups:
  left_arm:
    - {name: kLeftShoulderPitch, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kLeftShoulderRoll, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kLeftShoulderYaw, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kLeftElbow, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kLeftWristRoll, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kLeftWristPitch, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kLeftWristYaw, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
  right_arm:
    - {name: kRightShoulderPitch, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kRightShoulderRoll, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kRightShoulderYaw, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kRightElbow, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kRightWristRoll, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kRightWristPitch, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
    - {name: kRightWristYaw, lower: -2.7, upper: 2.7, max_speed: 6, max_shift: 0.07}
  left_hand:
    - {name: kLeftHandPinky, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kLeftHandRing, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kLeftHandMiddle, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kLeftHandIndex, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kLeftHandThumbBend, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kLeftHandThumbRotation, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
  right_hand:
    - {name: kRightHandPinky, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kRightHandRing, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kRightHandMiddle, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kRightHandIndex, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kRightHandThumbBend, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
    - {name: kRightHandThumbRotation, lower: 0, upper: 1, max_speed: 6, max_shift: 0.07}
