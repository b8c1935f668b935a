"""Self-Adaptive VLA (arXiv:2609.30092) for ROS 2."""

# sava_ros.msg and sava_ros.srv are generated into the install prefix. This finds them when
# sava_ros itself is imported from a checkout.
__path__ = __import__("pkgutil").extend_path(__path__, __name__)
__version__ = "0.2.0"
