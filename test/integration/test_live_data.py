"""Collecting on a running station, and bags going back through one."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command_line import SAVA, in_process, sava, sava_json
from scenarios import Witness, isolated_arguments
from sensor_msgs.msg import CompressedImage, JointState
from stations import station

from sava_ros.context.evidence import encode_trial
from sava_ros.data.bags.bag import Bag
from sava_ros.data.examples import read_example
from sava_ros.msg import TrialEvent
from sava_ros.nodes.wiring import qos
from sava_ros.training.own_data.source import examples_in


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    arguments = isolated_arguments(tmp_path_factory.mktemp("live")) | {"shift": "none"}
    with station(arguments), Witness(arguments) as operator:
        operator.wait_until_ready()
        operator.environment = dict(os.environ)
        yield operator


def test_teleoperation_is_recorded_then_rollouts_are_labelled_and_resume(live, tmp_path, model):
    where = ["--namespace", live.namespace, "--out", tmp_path, "--json"]
    options = ["--live", "1", "--instruction", "wave", "--time-limit", "1", *map(str, where)]
    leaders = {
        group: live.node.create_publisher(JointState, f"{group}/joint_command", qos.STREAM)
        for group in model.card.robot.groups
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": live.environment}
    with subprocess.Popen([*SAVA, "collect", "demonstrations", *options], **pipes) as collecting:
        collecting.stdin.write("\nn\n\ny\n")  # the first is rejected
        collecting.stdin.close()
        while collecting.poll() is None:
            pose = [0.1 * np.sin(2 * time.monotonic()), 1.25, -1.05, 0.0, 0.85, 0.0, 0.07]
            for group, leader in leaders.items():
                leader.publish(JointState(name=model.card.robot.names_in(group), position=list(map(float, pose))))
            live.listen(0.01)
        assert json.loads(collecting.stdout.read())["episodes"] == 1
    (demonstration,) = map(read_example, examples_in(tmp_path / "demonstrations"))
    assert (live.status.trial_id, demonstration.instruction) == (2, "wave")
    assert np.ptp(demonstration.trial.states[:, 0]) > 0.02
    np.testing.assert_allclose(demonstration.trial.commands[:, 1], 1.25)
    assert json.loads((tmp_path / "source.json").read_text())["simulated"]

    rollouts = ["collect", "rollouts", "--live", 3, "--time-limit", 2, *where]
    assert json.loads(sava(*rollouts, input="\n", env=live.environment).stdout)["episodes"] == 1
    assert json.loads(sava(*rollouts, "--yes", env=live.environment).stdout)["episodes"] == 3
    live.listen(0.2)
    assert (live.status.trial_id, list(live.token.trial_ids)) == (5, [])
    examples = list(map(read_example, examples_in(tmp_path / "rollouts")))
    for example in examples:
        assert 0.5 < np.degrees(abs(example.shift.command).max()) <= 3
        assert np.degrees(abs(encode_trial(model, example.trial).value - example.shift.causes)).mean() < 0.25

    events = [
        bytes(m.data)
        for m in Bag(Path(live.arguments["data_dir"], "trials/000005/bag")).messages()
        if "event" in m.topic
    ]
    label = json.loads(events[0][events[0].index(b'{"command"') : events[0].index(b"}}") + 2])
    np.testing.assert_allclose(list(label["command"].values()), examples[-1].shift.command, atol=1e-7)


@pytest.mark.parametrize("shift", [[0.2] * 14, [0.01], [float("nan")] * 14])
def test_an_unbounded_shift_is_never_injected(live, shift):
    reply = live.call("start_trial", injected_command=shift, injected_reading=[0.0] * len(shift))
    assert not reply.accepted
    assert "injected shift" in reply.message


def test_a_played_bag_aborts_a_live_trial(live):
    player = live.node.create_publisher(JointState, "recorded/left_arm/joint_command", qos.STREAM)
    trial = live.start()
    live.listen(0.5)
    player.publish(JointState())
    live.expect("abort", lambda: f"trial {trial} aborted: a bag is being played" in live.status.message)
    live.wait_until_ready()


def test_commissioning_finds_its_shift(live):
    result = sava(
        "commission", "--namespace", live.namespace, "--yes", "--time-limit", 3, "--json", env=live.environment
    )
    assert (result.returncode, json.loads(result.stdout)["passed"]) == (0, True)


def test_encode_replay_and_a_played_bag_give_the_live_token_and_move_nothing(live, tmp_path, capsys):
    trial = live.start(injected_command=[0.04] * 6 + [0.0] * 8, injected_reading=[0.0] * 14)
    live.listen(2.0)
    bag = Path(live.insist("report_failure").bag)
    live.expect("new token", lambda: live.token.last_considered == trial)
    token = live.token.token
    np.testing.assert_allclose(in_process(capsys, "encode", bag)["token"], token, atol=1e-5)
    np.testing.assert_allclose(sava_json("replay", bag)["token"], token, atol=2e-3)

    # As `ros2 bag play` does: every topic as it was recorded, with nobody to report the failure.
    arguments = isolated_arguments(tmp_path) | {"driver": "external", "shift": "none"}
    with station(arguments), Witness(arguments) as operator:
        operator.expect("station", lambda: operator.status and operator.token, 90)
        messages = [message._replace(data=bytes(message.data)) for message in Bag(bag).messages()]
        kinds = {"CompressedImage": CompressedImage, "JointState": JointState, "TrialEvent": TrialEvent}
        topics = {m.topic: kinds[name] for m in messages if (name := m.type.rpartition("/")[2]) in kinds}
        names = {topic: topic.removeprefix(f"{live.namespace}/") for topic in topics}
        players = {
            topic: operator.node.create_publisher(kind, names[topic], qos.EVENTS) for topic, kind in topics.items()
        }
        operator.listen(1.5)
        lateness = time.time() - messages[0].received * 1e-9
        for message in messages:
            time.sleep(max(0, message.received * 1e-9 + lateness - time.time()))
            if message.topic in players:
                players[message.topic].publish(message.data)
        operator.expect("new token", lambda: operator.token.trial_ids)
        np.testing.assert_allclose(operator.token.token, token, atol=2e-3)
        assert operator.commands == []
