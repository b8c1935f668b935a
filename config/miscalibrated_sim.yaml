# A station file holds launch arguments; those on the command line win.
# ros2 launch sava_ros bimanual.launch.py station:=config/miscalibrated_sim.yaml
driver: sim
task: corn
shift: mixed
seed: 4
