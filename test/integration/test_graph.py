"""Real rclpy processes, started as `sava up` starts them."""

import os
import signal
import time
from pathlib import Path

import av
import console_scenarios  # noqa: F401
import context_scenarios  # noqa: F401
import external_scenarios  # noqa: F401
import hardware_scenarios
import numpy as np
import pytest
from command_line import sava, sava_json
from scenarios import SCENARIOS, Witness, isolated_arguments, node_pids, play
from stations import station

from sava_ros.data.bags.reader import read_trial
from sava_ros.station.ledger import Ledger


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(tmp_path, name, capfd):
    arguments = isolated_arguments(tmp_path, name)
    with station(arguments):
        play(name, arguments)
    assert "Traceback" not in capfd.readouterr().err


def test_after_a_kill_a_pending_report_counts_once_and_an_open_trial_is_aborted(tmp_path, robot):
    arguments = isolated_arguments(tmp_path)

    def kill(process):
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        while node_pids(arguments["namespace"]):
            time.sleep(0.05)

    with station(arguments) as process, Witness(arguments) as operator:
        operator.wait_until_ready()
        operator.start()
        operator.listen(1.0)
        os.kill(node_pids(operator.namespace, "encoder")[0], signal.SIGKILL)
        assert operator.call("report_failure").accepted
    with station(arguments) as process, Witness(arguments) as operator:
        operator.wait_until_ready()
        token = operator.token
        assert list(token.trial_ids) == [1]
        operator.start()
        operator.listen(2.0)
        kill(process)
    assert len(read_trial(Ledger(Path(arguments["data_dir"])).bag(2), robot, 64).states) > 30

    arguments |= {"namespace": isolated_arguments(tmp_path)["namespace"]}
    with station(arguments), Witness(arguments) as operator:
        operator.wait_until_ready()
        assert "trial 2 aborted" in operator.status.message
        assert (operator.token.revision, operator.token.token) == (token.revision, token.token)
        operator.assert_still()
        assert operator.commands == []


def test_without_drivers_a_start_is_refused_and_a_killed_launcher_leaves_no_node(tmp_path):
    arguments = isolated_arguments(tmp_path) | {"driver": "external", "shift": "none"}
    with station(arguments) as process, Witness(arguments) as operator:
        operator.expect("policy", lambda: operator.status and "nothing has arrived" in operator.status.message, 90)
        assert "nothing has arrived on left_arm/joint_states" in operator.call("start_trial").message
        assert operator.commands == []
        process.kill()
        process.wait()
        assert operator.listen(10, lambda: not node_pids(operator.namespace))


@pytest.mark.parametrize(
    ("victim", "how"),
    [("policy", "SIGKILL"), ("ego_camera", "SIGKILL"), ("right_arm", "SIGKILL"), ("right_arm", "SIGINT")],
)
def test_a_killed_node_holds_the_arms_and_is_not_respawned(tmp_path, victim, how):
    arguments = isolated_arguments(tmp_path) | hardware_scenarios.open_table(tmp_path)
    with station(arguments), Witness(arguments) as operator:
        operator.wait_until_up()
        assert sava_json("ctl", "enable", "--namespace", operator.namespace)["accepted"]
        operator.wait_until_ready()
        trial = operator.start()
        operator.listen(0.5)
        os.kill(node_pids(operator.namespace, victim)[0], signal.Signals[how])
        operator.assert_still()
        assert operator.drivers["left_arm"].state == "held"
        assert f"trial {trial} aborted" in operator.status.message
        assert not operator.call("start_trial").accepted
        assert node_pids(operator.namespace, victim) == []


def test_a_station_whose_devices_are_absent_says_so_and_shuts_down(tmp_path):
    arguments = isolated_arguments(tmp_path) | {"shift": "none", "model": "none"}
    arguments["station"] = hardware_scenarios.CONFIG / "piper_station.yaml"
    result = sava("up", *(f"{name}:={value}" for name, value in arguments.items()))
    assert result.returncode == 2
    assert "plug it in" in result.stderr
    assert "Traceback" not in result.stderr
    assert node_pids(arguments["namespace"]) == []


def test_demo_with_two_dexterous_hands(tmp_path):
    trials = sava_json("demo", "--task", "ring", "--shift", "bias", "--out", tmp_path)["trials"]
    assert (trials[0]["success"], trials[-1]["success"]) == (False, True)


def test_demo(tmp_path):
    out = tmp_path / "<b>out"
    result = sava_json("demo", "--out", out)
    assert [trial["success"] for trial in result["trials"]] == [False, True]
    assert all(Path(trial["bag"], "metadata.yaml").exists() for trial in result["trials"])
    true, estimated = (np.degrees(list(result[key]["command"].values())) for key in ("true_shift", "estimated_shift"))
    assert abs(estimated - true).mean() < 0.5 < abs(true).mean() / 3
    page = (out / "report.html").read_text()
    assert "left_joint2" in page
    assert "<b>" not in page
    with av.open(out / "trials.mp4") as video:
        assert video.streams.video[0].frames > 100
