"""Quality of service, which both ends of a topic must agree on."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Not latched: a policy that restarts must not find an old start waiting.
EVENTS = QoSProfile(depth=20)
# Reliable publishers and best-effort subscribers match every kind of peer.
STREAM = QoSProfile(depth=10)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
RECENT = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)
EVERYTHING = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)
