"""The scenarios again, on the real launch file under launch_testing."""

import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

import console_scenarios  # noqa: F401
import context_scenarios  # noqa: F401
import external_scenarios  # noqa: F401
import hardware_scenarios  # noqa: F401
import pytest
from scenarios import SCENARIOS, isolated_arguments, node_pids, play

from sava_ros.nodes.wiring.environment import share_folder

# Our own launch/ folder imports as an empty package, so `launch` itself proves nothing.
if not (find_spec("launch_ros") and find_spec("launch_testing")):

    @pytest.mark.skip(reason="launch_ros and launch_testing are not installed: they come with ROS 2, not from PyPI")
    def test_scenarios():
        raise AssertionError("runs only under launch_testing")

else:
    import launch
    import launch_testing
    import launch_testing.actions
    import launch_testing.asserts

    @pytest.mark.launch_test
    @launch_testing.parametrize("name", list(SCENARIOS))
    def generate_test_description(name):
        folder = tempfile.TemporaryDirectory()
        arguments = isolated_arguments(Path(folder.name), name)
        launch_file = str(share_folder() / "launch" / "bimanual.launch.py")
        station = launch.actions.IncludeLaunchDescription(launch_file, launch_arguments=arguments.items())
        description = launch.LaunchDescription([station, launch_testing.actions.ReadyToTest()])
        return description, {"arguments": arguments, "folder": folder}

    class TestStation(unittest.TestCase):
        def test_scenario(self, name, arguments):
            play(name, arguments)

    @launch_testing.post_shutdown_test()
    class TestShutdown(unittest.TestCase):
        def test_every_node_exits_cleanly(self, proc_info, arguments, folder):
            launch_testing.asserts.assertExitCodes(proc_info)
            self.assertEqual(node_pids(arguments["namespace"]), [])
            folder.cleanup()
