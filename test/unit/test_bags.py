"""Bags, as the recorder writes them."""

import errno
from types import SimpleNamespace

import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from sava_ros.data.bags import writer as bag_writer
from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.reader import read_trial, standard_types
from sava_ros.data.bags.writer import BagWriter, Topic
from sava_ros.data.images import decode_image, shrink_views
from sava_ros.errors import DataError
from sava_ros.sim.tasks.corn import Corn

JOINTS, IMAGE = "sensor_msgs/msg/JointState", "sensor_msgs/msg/Image"
PICTURE = np.random.default_rng(0).integers(0, 256, (48, 80, 3), np.uint8)


def record(folder, robot, seconds=2.0, stamped=True, skip=None, encoding="rgb8", reverse=False, strangers=False):
    """Joints ramp at 0.01 a second and read 0.002 above their command."""
    store = standard_types()
    kinds = {f"camera/{camera}/image_raw": IMAGE for camera in robot.cameras}
    for group in robot.groups:
        kinds |= {f"{group}/joint_states": JOINTS, f"recorded/{group}/joint_command": JOINTS}
    topics = {t: Topic(f"/sava/{t}", k, store.generate_msgdef(k, 2)[0]) for t, k in kinds.items()}
    writer = BagWriter(folder, list(topics.values()))

    def write(topic, *fields, sender="trial-2-aa" * strangers):
        stamp = store.types["builtin_interfaces/msg/Time"](*divmod(now * stamped, 10**9))
        message = store.types[kinds[topic]](store.types["std_msgs/msg/Header"](stamp, sender), *fields)
        if topic != skip:
            writer.write(topics[topic], now, bytes(store.serialize_cdr(message, kinds[topic])))

    order = slice(None, None, -1 if reverse else 1)
    for tick in range(round(seconds * 200)):
        now = 1_700_000_000_001_000_000 + tick * 5_000_000
        for group in robot.groups:
            names, command = robot.names_in(group)[order], (Corn.home + tick / 20_000)[robot.span_of(group)][order]
            for sender in ["trial-1-aa"] * (tick == 0) + [""] if strangers else []:
                write(f"recorded/{group}/joint_command", names, command + 1, np.empty(0), np.empty(0), sender=sender)
            write(f"recorded/{group}/joint_command", names, command.copy(), np.empty(0), np.empty(0))
            write(f"{group}/joint_states", names, command + 0.002, np.empty(0), np.empty(0))
        for camera in robot.cameras if tick % 8 == 0 else ():
            pixels = PICTURE[..., ::-1] if encoding == "bgr8" else PICTURE
            write(f"camera/{camera}/image_raw", 48, 80, encoding, 0, 240, pixels.ravel())
    writer.close()
    return folder


@pytest.mark.parametrize(
    "variation", [{}, {"stamped": False}, {"encoding": "bgr8"}, {"reverse": True}, {"strangers": True}]
)
def test_a_bag_gives_what_was_recorded(tmp_path, robot, variation):
    trial = read_trial(record(tmp_path / "bag", robot, **variation), robot, 64)
    np.testing.assert_allclose(trial.commands, Corn.home + np.arange(60)[:, None] / 3000, atol=1e-7)
    np.testing.assert_allclose(trial.states - trial.commands, 0.002)
    np.testing.assert_allclose(trial.frame_states, trial.states[trial.frame_steps], atol=1e-7)
    assert trial.frame_steps.tolist() == list(range(0, 60, 6))
    np.testing.assert_array_equal(trial.frames[3], shrink_views([PICTURE] * 3, 64))


def test_another_rosbag2_reader_opens_it(tmp_path, robot):
    with AnyReader([record(tmp_path / "bag", robot)]) as reader:
        messages = [reader.deserialize(raw, connection.msgtype) for connection, _, raw in reader.messages()]
        assert len(messages) == reader.message_count == 4 * 400 + 3 * 50


def test_a_bag_cut_off_in_mid_write_gives_what_it_has_and_says_so(tmp_path, robot, caplog):
    bag = record(tmp_path / "bag", robot, seconds=4)
    whole, file = len(list(Bag(bag).messages())), bag / "bag_0.mcap"
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 4])
    with pytest.raises(DataError, match="cut short"):
        read_trial(bag, robot, 64)
    (bag / "metadata.yaml").unlink()
    assert whole / 2 < len(list(Bag(bag).messages())) < whole
    assert len(read_trial(bag, robot, 64).states) > 60
    assert "cut short" in caplog.text


def test_a_missing_topic_is_named(tmp_path, robot):
    with pytest.raises(DataError, match=r"nothing on camera/ego/image_raw; it has .*left_arm/joint_states"):
        read_trial(record(tmp_path / "bag", robot, skip="camera/ego/image_raw"), robot, 64)


def test_a_bag_from_a_newer_release_is_refused(tmp_path, robot, monkeypatch):
    monkeypatch.setattr(bag_writer, "FORMAT", {"format": "sava-trial", "version": "2"})
    with pytest.raises(DataError, match="this release reads"):
        read_trial(record(tmp_path / "bag", robot), robot, 64)


def test_a_full_disk_is_a_clear_error(tmp_path, robot, monkeypatch):
    def fsync(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fsync)
    with pytest.raises(DataError, match=r"cannot write .*No space left"):
        record(tmp_path / "bag", robot)


@pytest.mark.parametrize(("encoding", "channels"), [("rgb8", 3), ("bgr8", 3), ("bgra8", 4), ("mono8", 1), ("yuyv", 2)])
@pytest.mark.parametrize(("width", "height"), [(640, 480), (322, 241), (40, 30)])
def test_a_live_view_is_what_training_would_make_of_it(encoding, channels, width, height):
    step = width * channels + 8
    data = np.random.default_rng(0).bytes(step * height)
    message = SimpleNamespace(encoding=encoding, height=height, width=width, step=step, data=data)
    np.testing.assert_array_equal(decode_image(message, 64), shrink_views([decode_image(message)], 64)[0])


def test_padded_rows_are_trimmed_and_short_images_refused():
    rows = np.pad(PICTURE.reshape(48, -1), ((0, 0), (0, 16)))
    message = SimpleNamespace(encoding="rgb8", height=48, width=80, step=256, data=rows.tobytes())
    np.testing.assert_array_equal(decode_image(message), PICTURE)
    message.data = message.data[:-1]
    with pytest.raises(DataError, match="cannot be 12287 bytes"):
        decode_image(message)
