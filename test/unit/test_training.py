import json
import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from command_line import in_process, sava, sava_json
from safetensors.numpy import load_file, save_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from sava_ros.data.examples import read_example, write_example
from sava_ros.model.card import Architecture
from sava_ros.model.model_file import load_model
from sava_ros.robot.shift import Shift, draw_training_shifts
from sava_ros.training import fit as fitting
from sava_ros.training.demonstrations import Demonstrations
from sava_ros.training.recipe import Schedule

TINY = """
demonstrations: 6
rollouts: 16
architecture: {width: 32, depth: 1, image_size: 32, encoder_width: 32}
base: {steps: 20, batch: 8}
adapt: {steps: 5, batch: 8}
pose: {steps: 5, batch: 8}
encoder: {steps: 3, batch: 2}
paper: {steps: 3, batch: 2}
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "tiny.yaml").write_text(TINY)
    assert sava_json("collect", "--recipe", folder / "tiny.yaml", "--out", folder)["episodes"] == 6
    return folder


def demonstration_files(run):
    return sorted((run / "demonstrations").glob("*.safetensors"))


@pytest.mark.parametrize("method", ["grounded", "paper", "memory", "shift-data"])
def test_each_method_trains_with_the_policys_backbone_frozen(run, method):
    path = sava_json("train", "--method", method, "--recipe", run / "tiny.yaml", "--out", run)["model"]
    model, base = load_model(run / path), load_model(run / "base" / "model.safetensors")
    assert (model.card.method, model.card.recipe["demonstrations"]) == (method, 6)
    assert model.card.recipe.get("rollouts") == (None if method == "shift-data" else 16)
    for part in ("backbone", "base"):
        torch.testing.assert_close(getattr(model, part).state_dict(), getattr(base, part).state_dict(), rtol=0, atol=0)
    assert not torch.equal(model.adapted.adaln.weight, model.base.adaln.weight)
    result = sava_json("eval", "--model", path, "--episodes", 1, "--trials", 2)
    assert (result["method"], len(result["within"])) == (method, 2)
    if method in ("memory", "shift-data"):
        assert "is a baseline" in sava("encode", run, "--model", path).stderr


def test_collecting_again_makes_only_what_is_missing_and_makes_it_the_same(run):
    kept, lost = demonstration_files(run)[:2]
    written_at, before = kept.stat().st_mtime_ns, read_example(lost)
    lost.unlink()
    sava_json("collect", "--recipe", run / "tiny.yaml", "--out", run)
    assert kept.stat().st_mtime_ns == written_at
    np.testing.assert_equal(vars(read_example(lost).trial), vars(before.trial))


def test_a_run_is_not_resumed_under_other_settings(run):
    result = sava("collect", "--seed", 1, "--recipe", run / "tiny.yaml", "--out", run)
    assert result.returncode == 2
    assert "another seed" in result.stderr


def test_batches_are_precompensated(run, robot, rng):
    demonstrations, nothing = Demonstrations(demonstration_files(run), Architecture()), np.zeros((32, 14))
    shift = draw_training_shifts(robot, 32, rng)
    plain, shifted = (
        demonstrations.draw(np.random.default_rng(1), s, nothing) for s in (Shift(nothing, nothing), shift)
    )
    np.testing.assert_array_equal(plain.frames, shifted.frames)
    np.testing.assert_allclose(plain.states - shifted.states, shift.reading, atol=1e-6)
    np.testing.assert_allclose(plain.chunks - shifted.chunks, shift.command[:, None].repeat(16, 1), atol=1e-6)


def test_a_joint_that_never_moves_has_a_usable_scale(run, robot, tmp_path):
    example = read_example(demonstration_files(run)[0])
    still = np.zeros_like(example.intended)
    write_example(tmp_path / "still", replace(example, trial=replace(example.trial, states=still), intended=still))
    statistics = Demonstrations([tmp_path / "still"], Architecture()).statistics(robot)
    assert min(statistics.state_scale + statistics.action_scale) > 1e-3


def test_a_version_1_example_and_run_still_open(run, tmp_path, capsys):
    old = shutil.copytree(run / "demonstrations", tmp_path / "demonstrations")
    first = old / "000000.safetensors"
    expected = read_example(first)
    save_file(load_file(first), first, {"format": "sava-example", "version": "1"})
    np.testing.assert_equal(vars(read_example(first).trial), vars(expected.trial))
    architecture = {"width": 32, "depth": 1, "image_size": 32, "encoder_width": 32}
    (old / "recipe.json").write_text(json.dumps({"task": "corn", "seed": 0, "architecture": architecture}))
    assert in_process(capsys, "collect", "--recipe", run / "tiny.yaml", "--out", tmp_path)["episodes"] == 6


def test_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_SECONDS", 0)

    def train(name, stop_after=None):
        torch.manual_seed(0)
        layer, calls = torch.nn.Linear(32, 32), []

        def loss(rng, count):
            if len(calls) == stop_after:
                raise KeyboardInterrupt
            calls.append(None)
            return layer(torch.from_numpy(rng.random((count, 32), np.float32))).square().mean()

        fitting.fit([layer], loss, Schedule(steps=10, batch=4), 0, fitting.Workplace(tmp_path / name, tmp_path))
        return layer.state_dict(), len(calls)

    with pytest.raises(KeyboardInterrupt):
        train("interrupted", stop_after=6)
    (resumed, steps_left), (whole, _) = train("interrupted"), train("whole")
    assert steps_left == 4
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


def test_two_processes_collect_train_and_evaluate_as_one_does(tmp_path, capsys):
    """On loopback. A batch in two slices is the same batch whether one process computes it or two."""
    small = TINY.replace("batch: 8}", "batch: 8, slices: 2}").replace("batch: 2}", "batch: 2, slices: 2}")
    (tmp_path / "tiny.yaml").write_text(small.replace("rollouts: 16", "rollouts: 0").replace("steps: 20", "steps: 11"))

    def together(*arguments):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
        command = [*launcher, f"--master-port={port}", "-m", "sava_ros", *map(str, arguments), "--json"]
        result = subprocess.run(command, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    train = ["train", "--recipe", tmp_path / "tiny.yaml", "--out"]
    one = json.loads(sava(*train, tmp_path / "one", "--json", env=os.environ | {"OMP_NUM_THREADS": "1"}).stdout)[
        "model"
    ]
    two = together(*train, tmp_path / "two")["model"]
    torch.testing.assert_close(load_model(Path(two)).state_dict(), load_model(Path(one)).state_dict(), rtol=0, atol=0)
    curves = EventAccumulator(str(tmp_path / "two/base/curves")).Reload()
    assert [point.step for point in curves.Scalars("loss")] == [0, 10]

    evaluate = ["eval", "--episodes", 3, "--trials", 1]
    assert together(*evaluate) == in_process(capsys, *evaluate)
