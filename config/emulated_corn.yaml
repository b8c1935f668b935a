# The corn task through the real Piper drivers and piper_sdk, on emulated firmware with the simulator behind it.
driver: hardware
emulate: physics
robot: piper
task: corn

pipers:
  left_arm: {adapter: left, speed_percent: 100}
  right_arm: {adapter: right, speed_percent: 100}

workspace:
  shift: 0.07
  bases:
    left_arm: {xyz: [0, 0.47, 0], rpy: [0, 0, -1.5708]}
    right_arm: {xyz: [0, -0.47, 0], rpy: [0, 0, 1.5708]}
  table: {height: 0, tool_dip: 0.08}

start_pose:
  left_arm: [0, 1.25, -1.05, 0, 0.85, 0, 0.07]
  right_arm: [0, 1.25, -1.05, 0, 0.85, 0, 0.07]
