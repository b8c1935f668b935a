# Two Piper-X arms side by side on a table, facing +x. Copy this file, and make every figure in it true of your station.
# `sava doctor --station FILE` lists the adapters and cameras that it finds. Lengths are metres, angles radians.
driver: hardware
robot: piper_x

pipers:  # each CAN adapter's USB serial number, or its USB port such as "1-2"
  left_arm: {adapter: LEFT_ADAPTER_SERIAL, speed_percent: 50}
  right_arm: {adapter: RIGHT_ADAPTER_SERIAL, speed_percent: 50}

cameras:
  ego: {path: /dev/v4l/by-id/EGO_CAMERA}
  left_wrist: {path: /dev/v4l/by-path/LEFT_WRIST_CAMERA}
  right_wrist: {path: /dev/v4l/by-path/RIGHT_WRIST_CAMERA}

workspace:
  shift: 0.07  # the margins allow for every joint being this far off: 4 degrees
  bases:
    left_arm: {xyz: [0, 0.3, 0]}
    right_arm: {xyz: [0, -0.3, 0]}
  table: {height: 0}  # add `tool_dip` before a task that picks from the table
  keep_out:
    camera_mast: {lower: [-0.15, -0.03, 0], upper: [-0.09, 0.03, 0.9]}

start_pose:
  left_arm: [0, 1.1, -1.1, 0.85, 0, 0, 0.07]
  right_arm: [0, 1.1, -1.1, 0.85, 0, 0, 0.07]
