# Two Marvin M6 4.0 arms on a stand, facing +x, with Wuji hands. Copy this file, and make every figure in it true of
# your station. `sava doctor --station FILE` lists the hands and cameras that it finds. Lengths are metres, angles radians.
driver: hardware
robot: marvin_wuji

marvin: {address: null, speed_percent: 30}  # the controller's address is 192.168.1.190 as delivered

hands:  # each hand's USB serial number, in quotes
  left_hand: {serial: "LEFT_HAND_SERIAL"}
  right_hand: {serial: "RIGHT_HAND_SERIAL"}

cameras:
  ego: {path: /dev/v4l/by-id/EGO_CAMERA}
  left_wrist: {path: /dev/v4l/by-path/LEFT_WRIST_CAMERA}
  right_wrist: {path: /dev/v4l/by-path/RIGHT_WRIST_CAMERA}

workspace:
  shift: 0.07  # the margins allow for every joint being this far off: 4 degrees
  bases:
    left_arm: {xyz: [0, 0.026, 1.121], rpy: [-1.5708, 0, 0]}
    right_arm: {xyz: [0, -0.026, 1.121], rpy: [1.5708, 0, 0]}
  table: {height: 0.5}  # add `tool_dip` before a task that picks from the table
  keep_out:
    stand: {lower: [-0.08, -0.06, 0], upper: [0.08, 0.06, 1.4]}

start_pose:
  left_arm: [1.57, -1.2, -1.57, -1.9, 0, 0, 0]
  right_arm: [-1.57, -1.2, 1.57, -1.9, 0, 0, 0]
  left_hand: [0.4, 0.1, 0.2, 0.2, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0.2]
  right_hand: [0.4, 0.1, 0.2, 0.2, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0.2, 0.2, 0, 0.2, 0.2]
