"""Our images are byte for byte what cv_bridge reads and writes."""

import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from std_msgs.msg import Header

from sava_ros.data.images import decode_image
from sava_ros.nodes.wiring.messages import image_message

PICTURE = np.random.default_rng(0).integers(0, 256, (30, 50, 4), np.uint8)
# In a child, as a cv_bridge built for another numpy takes the whole process down.
TRY_IT = """
import numpy, cv_bridge
bridge = cv_bridge.CvBridge()
bridge.imgmsg_to_cv2(bridge.cv2_to_imgmsg(numpy.zeros((2, 2, 3), "uint8"), "bgr8"), "rgb8")
"""


@pytest.fixture(scope="module")
def bridge():
    if not find_spec("cv_bridge"):
        pytest.skip("cv_bridge is not installed")
    if subprocess.run([sys.executable, "-c", TRY_IT], capture_output=True).returncode:
        pytest.skip("the installed cv_bridge does not work with this numpy and OpenCV")
    from cv_bridge import CvBridge

    return CvBridge()


def test_we_write_what_it_writes(bridge):
    rgb = PICTURE[..., :3].copy()
    assert image_message(Header(), rgb) == bridge.cv2_to_imgmsg(rgb, "rgb8")


@pytest.mark.parametrize(("encoding", "channels"), [("rgb8", 3), ("bgr8", 3), ("rgba8", 4), ("bgra8", 4), ("mono8", 1)])
def test_we_read_what_it_reads(bridge, encoding, channels):
    message = bridge.cv2_to_imgmsg(PICTURE[..., :channels].squeeze().copy(), encoding)
    np.testing.assert_array_equal(decode_image(message), bridge.imgmsg_to_cv2(message, "rgb8"))
