"""What a station must do with its context."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from command_line import sava, sava_json
from scenarios import scenario
from sensor_msgs.msg import JointState

from sava_ros.nodes.wiring import qos
from sava_ros.robot.description import load_robot
from sava_ros.robot.shift import episode_shifts, read_shifts

ROBOT = load_robot("piper")
HIDDEN = episode_shifts("mixed", ROBOT, 4, 1)[0]


@scenario(lambda folder: {"seed": "4", "quota": "0.000001"})
def a_probe_adapts_and_the_operator_manages_the_context(operator):
    def edit(action, **fields):
        revision, reply = operator.token.revision, operator.call("edit_context", action=action, **fields)
        if reply.accepted:
            operator.expect("new token", lambda: operator.token.revision > revision)
        return reply

    where, folder = ["--namespace", operator.namespace], Path(operator.arguments["data_dir"])
    refused = sava("ctl", "failure", *where, "--json")
    assert (refused.returncode, json.loads(refused.stdout)["accepted"]) == (2, False)
    probed = sava_json("ctl", "probe", "--export", folder / "shift.yaml", *where)
    assert probed["context"]["trials"] == [1]
    assert np.degrees(abs(read_shifts(folder / "shift.yaml", ROBOT)[0].causes - HIDDEN.causes)).mean() < 0.2
    operator.listen(0.3)
    assert operator.run_trial().success
    operator.expect("check", lambda: operator.token.last_considered == 2)
    assert not operator.token.refusal

    assert edit("freeze").accepted
    frozen = operator.token
    trial = sava_json("ctl", "start", *where)["trial_id"]
    operator.listen(0.7)
    assert sava_json("ctl", "failure", "--note", "dropped it", *where)["accepted"]
    operator.expect("alert", lambda: operator.token.last_considered == trial)
    assert (operator.token.token, "frozen" in operator.token.refusal) == (frozen.token, True)
    assert "frozen" in operator.call("reset_context").message
    status = sava_json("ctl", "status", *where)
    assert (status["state"], status["context"]["frozen"], status["simulator"]["solved"]) == ("idle", True, False)
    assert all(words in status["message"] for words in ("dropped it", "actuation bias", "±"))
    history = sava_json("ctl", "history", *where)["trials"]
    assert [(entry["outcome"], len(entry["bias"])) for entry in history] == [
        ("probed", 14),
        ("succeeded", 14),
        ("failed", 14),
    ]

    assert edit("unfreeze").accepted
    assert edit("reset", group="left_arm").accepted
    assert abs(np.array(operator.token.bias[:7])).max() < 1e-6 < 0.01 < abs(np.array(operator.token.bias)).max()
    assert "not in the context" in edit("drop", trial_id=9).message
    assert edit("drop", trial_id=1).accepted
    assert 1 not in operator.token.trial_ids
    assert [edit("undo").message for _ in range(2)] == ["undid dropping trial 1", "undid the reset of left_arm"]
    assert operator.token.token == frozen.token

    operator.start()
    operator.expect("pruning", lambda: not (folder / "trials/000003/bag").exists())
    assert (folder / "trials/000001/bag").exists()


@scenario(lambda folder: {"seed": "4", "policy": "external"})
def someone_elses_policy_fails_and_succeeds_once_it_is_corrected(operator):
    early = operator.node.create_publisher(JointState, "policy/left_arm/joint_command", qos.STREAM)
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("foreign_policy.py"), operator.namespace]
    ) as policy:
        try:
            operator.expect("policy", lambda: operator.node.count_publishers("policy/right_arm/joint_command"), 60)
            early.publish(JointState(name=ROBOT.names_in("left_arm"), position=[0.0] * 7))
            operator.listen(1.0)
            assert operator.commands == []
            assert not operator.run_trial().success
            assert operator.run_trial().success
            trial = operator.start()
            operator.listen(0.5)
        finally:
            policy.kill()
    operator.expect(
        "abort", lambda: f"trial {trial} aborted: the external policy's commands" in operator.status.message
    )
    operator.assert_still()
