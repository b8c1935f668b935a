"""What a running station must do. test_graph.py runs these under `sava up`, test_launch.py under launch_testing."""

import itertools
import os
import re
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from command_line import sava
from diagnostic_msgs.msg import DiagnosticArray
from rosbags.highlevel import AnyReader
from sensor_msgs.msg import JointState

from sava_ros.context.evidence import encode_trial
from sava_ros.context.fusion import build_context
from sava_ros.data.bags.reader import read_trial
from sava_ros.model.card_file import find_model
from sava_ros.model.model import Model
from sava_ros.model.model_file import load_model, save_model
from sava_ros.msg import DriverStatus
from sava_ros.nodes.clients.scripted_operator import ScriptedOperator
from sava_ros.nodes.wiring import qos
from sava_ros.robot.description import DESCRIPTIONS
from sava_ros.robot.shift import episode_shifts
from sava_ros.robot.timing import stamp_of
from sava_ros.srv import StartTrial

SCENARIOS = {}
_counter = itertools.count(os.getpid())


def scenario(arguments=lambda folder: {}):
    def register(function):
        SCENARIOS[function.__name__] = function, arguments
        return function

    return register


def isolated_arguments(folder, name=None):
    """Launch arguments for a station with its own ROS domain, which this process joins."""
    number = next(_counter)
    os.environ["ROS_DOMAIN_ID"] = str(1 + number % 100)
    own = SCENARIOS[name][1](folder) if name else {}
    # The folder's name would be a list, a comment and a variable to a careless parser.
    return {
        "namespace": f"/test_{number}",
        "data_dir": str(folder / "[1, 2] #$HOME é'"),
        "shift": "mixed",
        "console": "false",
        **own,
    }


def node_pids(namespace, name=""):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            words = path.read_bytes().decode(errors="replace").split("\0")
        except OSError:
            continue
        if f"__ns:={namespace}" in words and (not name or f"__node:={name}" in words):
            found.append(int(path.parent.name))
    return found


class Witness(ScriptedOperator):
    """Also keeps the left arm's commands and readings."""

    def __init__(self, arguments, watch_joints=True):
        super().__init__(arguments["namespace"])
        self.arguments, self.commands, self.readings, self.diagnostics = arguments, [], [], []
        self.drivers = {}
        if watch_joints:
            self.node.create_subscription(JointState, "left_arm/joint_command", self.commands.append, qos.EVERYTHING)
            self.node.create_subscription(JointState, "left_arm/joint_states", self.readings.append, qos.EVERYTHING)
        self.node.create_subscription(DriverStatus, "driver_status", lambda m: self.drivers.update({m.name: m}), 10)
        self.node.create_subscription(DiagnosticArray, "/diagnostics", lambda m: self.diagnostics.extend(m.status), 10)

    def wait_until_ready(self):
        def is_ready():
            return self.status and self.status.ready and self.token and (self.scenes or not self.status.simulated)

        self.expect("ready station", lambda: is_ready() and self.readings, 90)

    def wait_until_up(self, drivers=2):
        def has_heard_all():
            return len(self.drivers) == drivers and self.status and "call enable" in self.status.message

        self.expect("drivers", lambda: has_heard_all() and (self.token or not self.status.model), 90)

    def order(self, service):
        self.insist(service)
        self.listen(0.1)

    def driver_states(self):
        return {status.state for status in self.drivers.values()}

    def start(self, **fields):
        reply = self.call("start_trial", **fields)
        assert reply.accepted, reply.message
        return reply.trial_id

    def assert_still(self, seconds=0.6):
        """By the readings' stamps, since this process can fall behind in taking them."""

        def moment(reading):
            return stamp_of(reading)

        settled_at = time.time() + 0.4
        self.expect("readings", lambda: self.readings and moment(self.readings[-1]) > settled_at + seconds)
        positions = [reading.position for reading in self.readings if moment(reading) > settled_at]
        assert np.degrees(np.ptp(positions, axis=0)).max() < 0.25

    @contextmanager
    def frozen(self, name):
        (pid,) = node_pids(self.namespace, name)
        os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)


def play(name, arguments):
    with Witness(arguments) as operator:
        if "station" not in arguments:
            operator.wait_until_ready()
        SCENARIOS[name][0](operator)


@scenario(lambda folder: {"seed": "4"})
def fails_is_told_and_succeeds(operator):
    failed = operator.run_trial()
    assert not failed.success
    token, model = operator.token, load_model(find_model(None, "corn"))
    assert operator.run_trial().success

    hidden = episode_shifts("mixed", model.card.robot, 4, 1)[0]
    assert np.degrees(abs(np.append(token.bias, token.offset) - hidden.causes)).mean() < 0.3
    offline = build_context(model, [encode_trial(model, read_trial(failed.bag, model.card.robot, 64))])
    np.testing.assert_allclose(token.token, offline.token, atol=1e-4)

    assert failed.bag.is_relative_to(operator.arguments["data_dir"])
    with AnyReader([failed.bag]) as bag:
        counts = {name.removeprefix(operator.namespace): topic.msgcount for name, topic in bag.topics.items()}
        events = [bag.deserialize(raw, c.msgtype) for c, _, raw in bag.messages() if c.topic.endswith("trial_event")]
    assert [event.kind for event in events] == ["started", "held", "failed"]
    assert counts["/recorded/left_arm/joint_command"] > counts["/camera/ego/image_raw/compressed"] > 0
    assert all(name.startswith("/recorded/") or name.endswith(("joint_states", "compressed")) for name in counts)


@scenario()
def moves_nothing_until_started_and_refuses_empty_reports(operator):
    revision = operator.token.revision
    for service in ("report_failure", "report_success"):
        reply = operator.call(service)
        assert not reply.accepted
        assert "no trial" in reply.message
    assert operator.call("stop").success
    operator.assert_still()
    assert operator.commands == []
    assert (operator.token.revision, operator.status.trial_id) == (revision, 0)

    second = sava("up", f"namespace:={operator.namespace}")
    assert second.returncode == 2
    assert "already running" in second.stderr


@scenario()
def stop_holds_and_a_trial_counts_once(operator):
    trial = operator.start()
    assert "still running" in operator.call("start_trial").message
    operator.listen(1.0)
    assert operator.call("stop").success
    operator.assert_still()
    held = operator.commands[-50:]
    assert len({tuple(command.position) for command in held}) == 1
    assert (
        abs(np.subtract(held[-1].position, operator.readings[-1].position)).max() > 0.01
    )  # the command, not the reading

    assert operator.call("report_failure", note="missed").accepted
    operator.expect("new token", lambda: operator.token.last_considered == trial)
    token = operator.token
    for service in ("report_failure", "report_success"):
        assert "already reported as failed" in operator.call(service).message
    operator.listen(0.5)
    assert operator.token == token
    assert list(token.trial_ids) == [trial]

    assert operator.call("reset_context").success
    operator.expect("empty token", lambda: operator.token.revision > token.revision)
    assert not any(operator.token.token)


@scenario()
def a_start_is_never_queued(operator):
    trial = operator.start(time_limit=1.0)
    operator.expect("time-out", lambda: operator.status.state == "held")
    with operator.frozen("encoder"):
        assert operator.call("report_failure").accepted
        assert "has not been encoded yet" in operator.call("start_trial").message
    operator.expect("new token", lambda: operator.token.last_considered == trial)

    client = operator.node.create_client(StartTrial, "start_trial")
    operator.listen(1.0)
    with operator.frozen("recorder"):
        late = client.call_async(StartTrial.Request())
        operator.listen(2.5)
    # After so long a freeze Fast DDS may deliver the request late, or never. Neither may start a trial.
    if operator.listen(4.5, late.done):
        assert "may be old" in late.result().message
    operator.assert_still()
    assert operator.status.trial_id == trial


@scenario()
def a_frozen_node_ends_the_trial_for_good(operator):
    for name, cause in [("simulator", "stale|simulator driver is silent"), ("policy", "stale"), ("recorder", "silent")]:
        operator.wait_until_ready()
        trial = operator.start()
        operator.listen(0.4)
        with operator.frozen(name):
            operator.listen(0.75)
        operator.assert_still()
        assert f"trial {trial} aborted" in operator.status.message
        assert re.search(cause, operator.status.message)
        assert "aborted" in operator.call("report_failure").message
    assert any("stale" in status.message for status in operator.diagnostics)


def _slow_robot(folder):
    text = (DESCRIPTIONS / "piper.yaml").read_text().replace("max_speed: 3.0", "max_speed: 0.05")
    (folder / "slow.yaml").write_text(text)
    return {"robot": str(folder / "slow.yaml")}


@scenario(_slow_robot)
def the_stations_limits_bind_the_policy_and_any_other_commander(operator):
    def travelled(messages):
        seconds = [stamp_of(message) for message in messages]
        return np.ptp([message.position[:6] for message in messages], axis=0).max(), seconds[-1] - seconds[0]

    names = list(operator.readings[-1].name)
    stranger = operator.node.create_publisher(JointState, "left_arm/joint_command", qos.STREAM)
    operator.readings.clear()
    deadline = time.monotonic() + 1.5
    for value in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.cycle([100.0, float("nan")])):
        stranger.publish(JointState(name=names, position=[value] * 7))
        operator.listen(0.01)
    distance, seconds = travelled(operator.readings)
    assert 0.01 < distance < 0.05 * seconds + 0.005
    operator.assert_still()

    operator.commands.clear()
    operator.start()
    operator.listen(1.0)
    distance, seconds = travelled(operator.commands)
    assert 0.01 < distance < 0.05 * seconds + 0.001


def _arm_into_the_table(folder):
    (folder / "shift.json").write_text('[{"command": {"left_joint2": 0.45}, "reading": {"left_joint2": 0.45}}]')
    return {"shift": str(folder / "shift.json")}


@scenario(_arm_into_the_table)
def a_jam_halts_the_trial_which_can_be_reported_and_followed_by_another(operator):
    trial = operator.start()
    operator.expect("halt", lambda: f"trial {trial} held" in operator.status.message, 10)
    assert "is it blocked?" in operator.status.message
    assert operator.call("report_failure").accepted
    operator.start()


def _paper_model(folder):
    """The shipped policy with an untrained `paper` encoder: the plumbing is under test, not the learning."""
    shipped = load_model(find_model(None, "corn"))
    model = Model(shipped.card.model_copy(update={"method": "paper"}))
    model.backbone, model.adapted = shipped.backbone, shipped.adapted
    save_model(model, folder / "paper.safetensors")
    return {"model": str(folder / "paper.safetensors")}


@scenario(_paper_model)
def a_paper_models_tokens_add_up(operator):
    model, tokens = load_model(Path(operator.arguments["model"])), []
    for _ in range(2):
        trial = operator.start()
        operator.listen(1.0)
        bag = Path(operator.call("report_failure").bag)
        operator.expect("new token", lambda trial=trial: operator.token.last_considered == trial)
        tokens.append(encode_trial(model, read_trial(bag, model.card.robot, 64)).value)
    np.testing.assert_allclose(operator.token.token, np.sum(tokens, 0), atol=1e-4)
    assert not operator.token.joint_names
