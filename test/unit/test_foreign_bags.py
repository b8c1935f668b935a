"""What `ros2 bag record` writes, whole or not."""

import shutil
import sqlite3
import tracemalloc
from contextlib import closing

import numpy as np
import pytest
import yaml
from command_line import in_process
from hypothesis import given, settings
from hypothesis import strategies as st
from recordings import JOINTS, fill_database, messages_in, messages_of_a_trial, write_bag

from sava_ros.claims import claim_folder
from sava_ros.context.store import ContextStore
from sava_ros.data.bags.bag import Bag
from sava_ros.data.bags.joint_stream import JointStream
from sava_ros.data.bags.message import Message
from sava_ros.data.bags.reader import pixels_of, read_trial, standard_types
from sava_ros.data.mapping import Mapping
from sava_ros.errors import DataError, RefusedError
from sava_ros.station.ledger import Ledger

FORMS = [
    {"chunks": "ZSTD"},
    {"chunks": "LZ4"},
    {"chunks": ""},
    {"files": 12},
    {"zstd": "file", "files": 2},
    {"zstd": "message", "metadata": False},
    {"storage": "db3"},
    {"storage": "db3", "zstd": "file", "files": 2},
    {"storage": "db3", "zstd": "message"},
]


@pytest.fixture(scope="module")
def messages(robot):
    return list(messages_of_a_trial(robot, 1.0))


@pytest.mark.parametrize(
    ("name", "count"),
    {"talker_mcap": 20, "talker_sqlite3": 20, "split_mcap": 6074, "no_metadata_mcap": 3177, "v8_mcap": 10}.items(),
)
def test_real_bags_give_every_message_and_stay_unchanged(real_files, tmp_path, capsys, name, count):
    bag = shutil.copytree(real_files / "bags" / name, tmp_path / "a bag #1?")
    before = {file: file.read_bytes() for file in bag.iterdir()}
    found = in_process(capsys, "inspect", bag)
    assert (found["messages"], found["losses"]) == (count, [])
    assert {file: file.read_bytes() for file in bag.iterdir()} == before


def test_a_real_bags_images_decode_and_its_missing_topics_are_named(real_files, tmp_path, robot):
    bag = shutil.copytree(real_files / "bags/mono8_images", tmp_path / "bag")
    assert [pixels_of(message, Mapping()).shape for message in Bag(bag).messages()] == [(2, 2, 3)] * 3
    with pytest.raises(DataError, match=r"nothing on left_arm/joint_states, .*; it has /image"):
        read_trial(bag, robot, 64)


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_every_form_gives_the_same_messages(tmp_path, messages, form):
    assert messages_in(write_bag(tmp_path / "bag", messages, **form)) == messages


@pytest.mark.parametrize("form", FORMS, ids=str)
def test_a_file_cut_anywhere_gives_its_beginning_and_says_so(tmp_path, messages, form, rng):
    folder = write_bag(tmp_path / "bag", messages, **form | {"files": 1, "metadata": False})
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for size in [0, 5, *rng.integers(len(whole), size=6)]:
        file.write_bytes(whole[:size])
        bag = Bag(folder)
        read = [(*head, bytes(data)) for *head, data in bag.messages()]
        assert read[:-1] == messages[: max(len(read) - 1, 0)]
        assert bag.losses or read == messages


def test_a_killed_recorders_journal_is_read(tmp_path, messages):
    with closing(sqlite3.connect(tmp_path / "live.db3")) as database:
        database.execute("PRAGMA journal_mode = WAL")
        fill_database(database, messages[:200])
        (tmp_path / "bag").mkdir()
        for suffix in ("", "-wal"):
            shutil.copy(tmp_path / f"live.db3{suffix}", tmp_path / "bag")
    assert messages_in(tmp_path / "bag") == messages[:200]


def test_a_missing_file_and_a_flipped_bit_are_refused(tmp_path, messages, robot):
    (write_bag(tmp_path / "split", messages, files=3) / "take_1.mcap").unlink()
    with pytest.raises(DataError, match=r"lacks take_1\.mcap"):
        read_trial(tmp_path / "split", robot, 64)
    file = write_bag(tmp_path / "flipped", messages, metadata=False) / "take_0.mcap"
    data = bytearray(file.read_bytes())
    data[5000] ^= 1
    file.write_bytes(data)
    with pytest.raises(DataError, match="checksum"):
        read_trial(file, robot, 64)


def test_gaps_are_shown_and_a_long_one_is_refused(tmp_path, robot, capsys):
    messages = list(messages_of_a_trial(robot))
    kept = [m for m in messages if not (m[0].endswith("left_arm/joint_states") and 5e8 < m[2] - messages[0][2] < 1.3e9)]
    bag = write_bag(tmp_path / "bag", kept)
    topics = in_process(capsys, "inspect", bag)["topics"]
    assert [name for name, topic in topics.items() if topic["gaps"]] == ["/sava/left_arm/joint_states"]
    with pytest.raises(DataError, match=r"states of left_arm have a gap of 0\.8 s"):
        read_trial(bag, robot, 64)


def test_two_stations_in_one_bag_are_not_mixed(tmp_path, messages, robot):
    both = messages + [(topic.replace("sava", "other"), *rest) for topic, *rest in messages]
    with pytest.raises(DataError, match="could be meant"):
        read_trial(write_bag(tmp_path / "bag", both), robot, 64)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.text(max_size=9), min_size=1, max_size=6, unique=True), st.text(max_size=9), st.booleans())
def test_joint_states_parse_as_rosbags_serialises_them(names, sender, little_endian):
    types, positions = standard_types().types, np.arange(len(names)) / 7
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](12, 500_000_000), sender)
    message = types[JOINTS](header, names, positions, positions * 2, np.empty(0))
    stream = JointStream(names[::-1], is_commands=False)
    for _ in range(2):
        data = standard_types().serialize_cdr(message, JOINTS, little_endian=little_endian)
        stream.add(Message("", JOINTS, 12 * 10**9, data))
    np.testing.assert_array_equal(stream.rows(), [[12.5, *positions[::-1]]] * 2)


def test_a_longer_bags_frames_stay_out_of_memory(tmp_path, robot):
    bag = write_bag(tmp_path / "bag", messages_of_a_trial(robot, 8.0))
    tracemalloc.start()
    frames = read_trial(bag, robot, 256).frames
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < frames.nbytes / 5


def test_a_mapped_bag_encodes_alike_and_is_installed_once(tmp_path, robot, model, probed, capsys):
    shift, film = probed
    theirs = messages_of_a_trial(robot, 1.0, film=film, rename=lambda name: name.partition("_")[2], scale=np.degrees(1))
    bag = write_bag(tmp_path / "theirs", [(f"{topic}_of_ours", *rest) for topic, *rest in theirs], "db3")
    joints = {name: {"name": name.partition("_")[2]} for name in robot.joint_names}
    mapping = {
        "angles": "deg",
        "joints": joints | {name: {"name": "gripper", "scale": np.pi / 180} for name in joints if "gripper" in name},
        "cameras": {camera: f"/sava/camera/{camera}/image_raw_of_ours" for camera in robot.cameras},
        "topics": {t: f"/sava/{t}_of_ours" for g in robot.groups for t in (f"{g}/joint_states", f"{g}/joint_command")},
    }
    (tmp_path / "mapping.yaml").write_text(yaml.safe_dump(mapping))
    plain = write_bag(tmp_path / "plain", messages_of_a_trial(robot, 1.0, film=film))
    expected = in_process(capsys, "encode", plain, plain, tmp_path)
    assert [trial["accepted"] for trial in expected["trials"]] == [True, False, False]
    np.testing.assert_allclose(list(expected["shift"]["command"].values()), shift.command, atol=0.02)

    station, options = tmp_path / "station", ["--mapping", tmp_path / "mapping.yaml", "--install", tmp_path / "station"]
    for _ in range(2):
        result = in_process(capsys, "encode", bag, *options)
        assert result["installed"] == [1]
        np.testing.assert_allclose(result["token"], expected["token"], atol=1e-4)
    with claim_folder(station, "recorder"), pytest.raises(RefusedError, match="another station is using"):
        in_process(capsys, "encode", bag, *options)
    shutil.rmtree(bag)
    context = station / "context.json"
    context.write_text(context.read_text().replace(model.identity, "an older model"))
    reopened = ContextStore(station, model, Ledger(station).bag)
    np.testing.assert_allclose(reopened.memory.context(model).token, result["token"])


def test_a_bag_that_is_read_but_not_believed_gives_the_zero_token_and_its_reason(tmp_path, robot, capsys):
    bag = write_bag(tmp_path / "dark", messages_of_a_trial(robot, 1.0, picture=np.zeros((8, 8, 3), np.uint8)))
    result = in_process(capsys, "encode", bag)
    assert (any(result["token"]), result["shift"], result["trials"][0]["accepted"]) == (False, None, False)
    assert "ego camera shows nothing" in result["trials"][0]["reason"]
