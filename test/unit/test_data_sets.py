"""LeRobot data sets in and out, and training with no simulator."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from command_line import in_process
from recordings import messages_of_a_trial, write_bag

from sava_ros.control.inputs import Inputs
from sava_ros.data.bags.reader import read_trial, standard_types
from sava_ros.data.examples import read_example
from sava_ros.data.images import decode_image, shrink_views
from sava_ros.data.lerobot.catalogue import Catalogue
from sava_ros.data.lerobot.reader import EpisodeReader
from sava_ros.data.mapping import Mapping
from sava_ros.errors import ConfigError, DataError
from sava_ros.model.card_file import read_card
from sava_ros.robot.description import load_robot
from sava_ros.training.own_data.source import examples_in

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def exported(tmp_path_factory, robot):
    from sava_ros.training.own_data.exporting import export

    folder = tmp_path_factory.mktemp("exported")
    for number in range(3):
        write_bag(folder / f"bags/{number}", messages_of_a_trial(robot, 1.5, sway=0.05 + number / 100))
    export([folder / "bags"], folder / "data set", robot, Mapping(), "wave", False)
    return folder


def episodes(folder, robot, mapping=None, size=32, hz=5):
    catalogue = Catalogue(folder)
    reader = EpisodeReader(catalogue, robot, mapping or Mapping())
    return [reader.read(entry, size, hz) for entry in catalogue.entries]


def test_live_bag_and_data_set_give_the_same_tensors(exported, robot, model):
    from_bag, from_data_set = (
        read_trial(exported / "bags/0", robot, 32),
        episodes(exported / "data set", robot)[0].trial,
    )
    count = len(from_bag.frames)
    np.testing.assert_array_equal(from_bag.frames, from_data_set.frames[:count])
    np.testing.assert_array_equal(from_bag.frame_steps, from_data_set.frame_steps[:count])
    for field in ("states", "commands"):
        np.testing.assert_allclose(getattr(from_bag, field), getattr(from_data_set, field), atol=2e-7)
    np.testing.assert_allclose(from_bag.frame_states, from_data_set.frame_states[:count], atol=2e-7)

    inputs, live = Inputs(robot, model.card.model_copy(update={"trained_on": "hardware"})), []
    for topic, kind, _, data in messages_of_a_trial(robot, 1.5):
        owner, message = topic.split("/")[-2], standard_types().deserialize_cdr(data, kind)
        if topic.endswith("joint_states"):
            inputs.take_joints(owner, message, 0)
        elif topic.endswith("image_raw"):
            inputs.take_image(owner, message, 0)
            if owner == robot.cameras[-1]:
                views = shrink_views(map(decode_image, inputs.images.values()), 32)
                live.append(SimpleNamespace(views=views, reading=inputs.reading.copy()))
    np.testing.assert_array_equal([live[step].views for step in from_bag.frame_steps], from_bag.frames)
    np.testing.assert_allclose([live[step].reading for step in from_bag.frame_steps], from_bag.frame_states, atol=1e-7)


def test_what_the_lerobot_package_writes_is_read():
    """test/data/README.md says what was written."""
    robot = load_robot(str(DATA / "toy_robot.yaml"))
    joints = {"shoulder": "shoulder.pos", "elbow": "elbow.pos"}
    recordings = episodes(DATA / "lerobot_v30", robot, Mapping(angles="deg", joints=joints), hz=30)
    assert [recording.instruction for recording in recordings] == ["raise the arm", "lower the arm"]
    for number, recording in enumerate(recordings):
        trial, frames = recording.trial, np.arange(20 + 5 * number)
        np.testing.assert_allclose(np.degrees(trial.frame_states[:, 0]), 10 * number + frames, atol=1e-5)
        np.testing.assert_allclose(
            np.degrees(trial.states[:, 0]), 10 * number + np.arange(len(trial.states)) / 1.5, atol=1e-5
        )
        colours = np.stack([8 * frames, frames * 0 + 100 * number, frames * 0 + 200], axis=1)
        np.testing.assert_allclose(trial.frames[:, 0].mean((1, 2)), colours, atol=4)  # a video
        np.testing.assert_array_equal(trial.frames[:, 1].mean((1, 2)), colours)  # images in the table


def test_import_takes_each_episode_once_and_reports_a_standing_offset(exported, tmp_path, capsys):
    first = in_process(capsys, "import", exported / "data set", "--out", tmp_path)
    assert (first["added"], len(first["standing_offset_degrees"])) == (3, 12)
    assert first["standing_offset_degrees"]["left_joint2"] == pytest.approx(1.15)
    examples_in(tmp_path / "demonstrations")[1].unlink()
    again = in_process(capsys, "import", exported / "data set", "--out", tmp_path)
    assert (again["added"], again["already_there"]) == (1, 2)
    example = read_example(examples_in(tmp_path / "demonstrations")[0])
    assert (example.instruction, example.trial.frame_steps[:3].tolist()) == ("wave", [0, 3, 6])


def test_bags_import_with_an_instruction(exported, tmp_path, capsys):
    with pytest.raises(ConfigError, match="--instruction"):
        in_process(capsys, "import", exported / "bags", "--out", tmp_path)
    assert in_process(capsys, "import", exported / "bags", "--instruction", "wave", "--out", tmp_path)["added"] == 3


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ({"angles": "deg"}, "not the degrees"),
        ({"joints": {"left_joint2": {"scale": 57.3}}}, "left_joint2 reads .* outside 0 to 3.14"),
        ({"joints": {"left_gripper": {"scale": 10}}}, "left_gripper reads 0.7"),
        ({"joints": {"left_joint2": {"command_scale": 0.01}}}, "actions must be joint positions"),
        ({"joints": {"left_joint2": "elbow"}}, "no one joint 'elbow'; it has left_joint1"),
        ({"joints": {"left_elbow": "x"}}, "no 'left_elbow' on piper; expected: left_joint1"),
        ({"joints": {"left_gripper": {"unit": "deg"}}}, "converts to m"),
        ({"cameras": {"ego": "top"}}, "no camera top; it has observation.images.ego"),
        ({"action": "teleop"}, "no column teleop"),
    ],
)
def test_a_wrong_mapping_imports_nothing_and_says_why(exported, tmp_path, capsys, mapping, cause):
    (tmp_path / "mapping.yaml").write_text(yaml.safe_dump(mapping))
    with pytest.raises((ConfigError, DataError), match=cause):
        in_process(
            capsys, "import", exported / "data set", "--mapping", tmp_path / "mapping.yaml", "--out", tmp_path / "run"
        )
    assert not (tmp_path / "run").exists()


def test_broken_episodes_are_named_and_the_rest_are_taken(exported, tmp_path, capsys):
    broken = shutil.copytree(exported / "data set", tmp_path / "broken")
    video = broken / "videos/observation.images.ego/chunk-000/file-001.mp4"
    video.write_bytes(video.read_bytes()[:3000])
    (broken / "data/chunk-000/file-002.parquet").write_text("version https://git-lfs.github.com/spec/v1\n")
    found = in_process(capsys, "inspect", broken)
    assert (found["episodes"], found["frames"], list(found["unusable"])) == (1, 45, ["episode 1", "episode 2"])
    assert in_process(capsys, "import", broken, "--out", tmp_path / "run")["unusable"] == found["unusable"]

    info = json.loads((broken / "meta/info.json").read_text())
    (broken / "meta/info.json").write_text(json.dumps(info | {"data_path": "../../elsewhere"}))
    with pytest.raises(DataError, match="outside itself"):
        Catalogue(broken)


def test_export_never_overwrites(exported, capsys):
    with pytest.raises(ConfigError, match="already exists"):
        in_process(capsys, "export", exported / "bags", "--instruction", "wave", "--out", exported / "data set")


def test_blue_and_red_can_be_swapped_back(exported, robot):
    plain, swapped = (episodes(exported / "data set", robot, Mapping(colours=order))[0] for order in ("rgb", "bgr"))
    np.testing.assert_array_equal(plain.trial.frames[..., ::-1], swapped.trial.frames)


def test_the_real_g1_data_set_trains_a_policy_that_beats_holding_still(real_files, tmp_path, capsys):
    found = in_process(capsys, "inspect", real_files / "lerobot_v21_g1")
    assert (found["episodes"], found["frames"], len(found["unusable"])) == (3, 1093, 97)
    options = ["--recipe", DATA / "g1_recipe.yaml", "--out", tmp_path]
    mapped = ["--robot", DATA / "g1_robot.yaml", "--frame-hz", 30]
    assert in_process(capsys, "import", real_files / "lerobot_v21_g1", *mapped, *options)["added"] == 3

    # Neither the simulator nor ROS can be imported there.
    script = "import sys; sys.modules.update(mujoco=None, rclpy=None); from sava_ros.cli.main import main; exit(main())"
    trained = subprocess.run(
        [sys.executable, "-c", script, "train", *options, "--json"], capture_output=True, text=True
    )
    assert trained.returncode == 0, trained.stderr
    card = read_card(Path(json.loads(trained.stdout)["model"]))
    errors = [card.held_out[f"{name}_error_degrees"] for name in ("action", "holding_the_command", "holding_still")]
    assert errors == sorted(errors)
    assert (card.trained_on, card.instruction) == ("hardware", "Pick up the yellow bottle on the table.")
