"""The pace of a station's streams."""

COMMAND_HZ = 200
TICK = 1 / COMMAND_HZ
# With one tick to notice and one to pass it on, every arm is braking within 150 ms.
STALE_SECONDS = 0.12
