"""What a station remembers, what an operator can do to it, and how it is kept."""

import json
import os
import shutil
import signal
import time
from copy import copy
from dataclasses import replace

import numpy as np
import pytest
import yaml
from recordings import messages_of_a_trial, write_bag

from sava_ros.context import store as store_module
from sava_ros.context.evidence import Evidence, screened_evidence
from sava_ros.context.memory import Memory
from sava_ros.context.store import ContextStore
from sava_ros.errors import DataError, EvidenceError, RefusedError
from sava_ros.evaluation.hardship import CORRUPTIONS, Hardship
from sava_ros.robot.shift import read_shifts
from sava_ros.station.ledger import Ledger, TrialRecord
from sava_ros.station.life_cycle import LifeCycle
from sava_ros.station.offline import catch_up
from sava_ros.station.quota import prune_bags

ARMS = np.array(([1.0] * 6 + [0.0]) * 2)


def biased(degrees):
    return Evidence(np.radians(np.append(degrees * ARMS, 0 * ARMS)), np.full(28, 5e-4))


def after(model, *trials, memory=None):
    memory = memory or Memory()
    for outcome, degrees in trials:
        memory = memory.after_trial(model, len(memory.changes) + 1, outcome, biased(degrees))
    return memory


def bias_of(memory, model):
    return np.degrees(memory.context(model).estimate.causes[[0, 7]])


def test_a_success_counts_only_if_the_robot_has_changed(model):
    adapted = after(model, ("failed", 2))
    assert after(model, ("succeeded", 2.02), memory=adapted) == adapted
    assert after(model, ("succeeded", 0.02)) == Memory()
    np.testing.assert_allclose(bias_of(after(model, ("succeeded", 1.5), memory=adapted), model), 1.5, atol=0.05)


def test_drop_reset_and_undo(model):
    memory = after(model, ("failed", 2), ("probed", 3))
    np.testing.assert_allclose(bias_of(memory.dropped(model, 2), model), 2, atol=0.01)
    np.testing.assert_allclose(bias_of(repaired := memory.reset(model, "left_arm"), model), [0, 3], atol=0.01)
    np.testing.assert_allclose(bias_of(after(model, ("failed", 3), memory=repaired), model), 3, atol=0.01)
    assert repaired.reset(model, "right_arm").trials(model) == {}
    assert not memory.reset(model).context(model).token.any()
    assert repaired.undone() == memory.reset(model).undone() == memory.dropped(model, 1).undone() == memory
    assert list(memory.undone().trials(model)) == [1]


def test_edits_that_make_no_sense_are_refused(model, paper_model):
    for edit, cause in [
        (lambda: Memory().dropped(model, 4), "trial 4 is not in"),
        (lambda: Memory().undone(), "nothing to undo"),
        (lambda: Memory().reset(model, "left"), "left_arm, right_arm"),
        (lambda: Memory().reset(paper_model, "left_arm"), "cannot be split"),
        (lambda: Memory(frozen=True).reset(model), "frozen"),
    ]:
        with pytest.raises(RefusedError, match=cause):
            edit()


def test_a_frozen_context_only_raises_alerts(model):
    frozen = after(model, ("failed", 2)).model_copy(update={"frozen": True})
    assert after(model, ("succeeded", 2), memory=frozen) == frozen
    with pytest.raises(EvidenceError, match=r"frozen, and \w+ has moved by -1.00°"):
        after(model, ("succeeded", 1), memory=frozen)
    with pytest.raises(EvidenceError, match=r"frozen$"):
        after(model, ("failed", 2), memory=frozen)


def test_a_long_life_leaves_a_small_context(model):
    memory = Memory()
    for trial in range(1, 80):
        memory = memory.after_trial(model, trial, "failed", biased(2))
    assert 20 <= len(memory.changes) < 40
    np.testing.assert_allclose(bias_of(memory, model), 2, atol=0.01)


def test_an_estimate_names_its_faults_and_exports_as_a_shift_file(model, robot, tmp_path):
    causes = np.zeros(28)
    causes[[1, 16, 3, 17, 6]] = 0.03, 0.03, 0.02, 0.02, 0.003
    estimate = Memory().after_trial(model, 1, "failed", Evidence(causes, np.full(28, 2e-4))).context(model).estimate
    joints = estimate.by_joint(robot)
    faults = {name: joint["looks_like"] for name, joint in joints.items() if joint["looks_like"]}
    bias, offset = "actuation bias", "encoder offset"
    assert faults == {"left_joint2": bias, "left_joint3": offset, "left_joint4": "both", "left_gripper": bias}
    assert (joints["left_joint2"]["bias"], joints["left_gripper"]["bias"]) == pytest.approx((1.72, 3), abs=0.03)
    (path := tmp_path / "shift.yaml").write_text(estimate.as_yaml(robot))
    np.testing.assert_allclose(read_shifts(path, robot)[0].causes, estimate.causes, atol=1e-12)
    assert "+1.72 ± 0.01°" in path.read_text() and yaml.safe_load(path.read_text())


@pytest.mark.parametrize("episode", range(15))
def test_a_corrupt_trial_is_refused_with_its_reason(model, robot, probed, episode):
    shift, trial = probed
    reason = {"covered": "covered", "frozen": "frozen", "swapped": "swapped", "short": "too short"}
    recorded = Hardship("corrupt", robot, shift, 1, 0, episode).as_recorded(0, trial)
    if kind := reason.get(CORRUPTIONS[episode % len(CORRUPTIONS)]):
        with pytest.raises(EvidenceError, match=kind):
            screened_evidence(model, recorded)
    else:
        assert np.degrees(abs(screened_evidence(model, recorded).value - shift.causes)).mean() < 0.3


def test_a_shift_beyond_the_trained_range_calls_for_service(model, probed):
    worn = replace(probed[1], commands=probed[1].commands - np.eye(14)[8] * np.radians(14))
    with pytest.raises(EvidenceError, match=r"right_joint2 is off by \+1\d.*service the arm"):
        screened_evidence(model, worn)
    misread = np.eye(14)[0] * np.radians(14)
    with pytest.raises(EvidenceError, match=r"left_joint1 .* check that the cameras"):
        screened_evidence(model, replace(probed[1], frame_states=probed[1].frame_states - misread))


@pytest.fixture
def station(tmp_path, robot, model, probed):
    """Two failed trials on disk."""
    ledger = Ledger(tmp_path)
    for trial in (1, 2):
        write_bag(ledger.bag(trial), messages_of_a_trial(robot, 1.0, film=probed[1]))
        ledger.write(TrialRecord(id=trial, phase="failed", time_limit=8))
    catch_up(store := ContextStore(tmp_path, model, ledger.bag), ledger)
    assert list(store.memory.trials(model)) == [1, 2]
    return ledger


def test_a_trial_counts_once_across_restarts_and_a_refused_one_is_named(tmp_path, station, model, robot):
    before = ContextStore(tmp_path, model, station.bag).stored
    (store := ContextStore(tmp_path, model, station.bag)).consider(2, "failed")
    assert store.stored == before
    write_bag(station.bag(3), messages_of_a_trial(robot, 0.3))
    store.consider(3, "failed")
    assert (store.stored.last_considered, store.memory) == (3, before.memory)
    assert "trial 3 was left out: at 0.3 s it is too short" in store.stored.refusal


def test_another_model_encodes_the_bags_again_and_going_back_restores_the_context(
    tmp_path, station, model, paper_model
):
    token = ContextStore(tmp_path, model, station.bag).memory.context(model).token
    shutil.rmtree(station.bag(1))
    (other := copy(model)).identity = "another"
    store = ContextStore(tmp_path, other, station.bag)
    assert list(store.memory.trials(other)) == [2]
    assert len(ContextStore(tmp_path, paper_model, station.bag).memory.trials(paper_model)[2].value) == 128
    assert "trial 1 was left out" in store.stored.refusal
    np.testing.assert_array_equal(ContextStore(tmp_path, model, station.bag).memory.context(model).token, token)

    (store := ContextStore(tmp_path, other, station.bag)).replace(store.memory.reset(other))
    assert ContextStore(tmp_path, model, station.bag).memory.trials(model) == {}


def test_version_1_opens_whole_and_a_newer_one_is_left_alone(tmp_path, model):
    trials = [{"id": n, "value": biased(2).value.tolist(), "spread": [5e-4] * 28} for n in range(1, 40)]
    old = {"format": "sava-context", "version": 1, "model_id": model.identity, "revision": 7, "last_considered": 39}
    (path := tmp_path / "context.json").write_text(json.dumps(old | {"refusal": "", "trials": trials}))
    ledger = Ledger(tmp_path)
    (record := ledger.bag(40).with_name("trial.json")).parent.mkdir(parents=True)
    record.write_text(
        '{"format":"sava-trial-record","version":1,"id":40,"phase":"succeeded","reason":"","time_limit":8}'
    )
    catch_up(store := ContextStore(tmp_path, model, ledger.bag), ledger)
    assert (store.stored.revision, store.stored.last_considered, store.stored.refusal) == (7, 39, "")
    store.replace(store.memory)
    memory = ContextStore(tmp_path, model, ledger.bag).memory
    assert list(memory.trials(model)) == list(range(1, 40))
    np.testing.assert_allclose(bias_of(memory, model), 2, atol=0.01)

    path.write_text(newer := json.dumps(old | {"version": 3}))
    with pytest.raises(DataError, match="newer release"):
        ContextStore(tmp_path, model, ledger.bag)
    assert path.read_text() == newer


def test_the_history_survives_a_torn_line(tmp_path, station, model):
    with (tmp_path / "history.jsonl").open("a") as file:
        file.write('\n{"version":1,"tri')
    (store := ContextStore(tmp_path, model, station.bag)).consider(3, "probed")
    entries = store.history.entries(10)
    assert [(entry.trial, bool(entry.causes), bool(entry.refusal)) for entry in entries] == [
        (1, True, False),
        (2, True, False),
        (3, False, True),
    ]


def test_a_full_disk_changes_nothing_and_refuses_a_start(tmp_path, station, model, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    store = ContextStore(tmp_path, model, station.bag)
    before = store.stored
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(OSError, match="No space"):
        store.replace(Memory())
    assert store.stored == before == ContextStore(tmp_path, model, station.bag).stored
    monkeypatch.setattr(shutil, "disk_usage", lambda _, real=shutil.disk_usage: real("/")._replace(free=10**6))
    with pytest.raises(RefusedError, match=r"is full \(1 MB left\)"):
        LifeCycle(station).check_start(8)


def test_a_quota_spares_the_context_training_data_and_what_is_not_yet_encoded(tmp_path):
    ledger = Ledger(tmp_path)
    trials = [("failed", "policy"), ("succeeded", "teleoperator"), ("aborted", "injection"), ("succeeded", "policy")]
    trials += [("aborted", "teleoperator"), ("failed", "policy"), ("started", "policy")]
    for trial, (phase, commander) in enumerate(trials, 1):
        ledger.bag(trial).mkdir(parents=True)
        (ledger.bag(trial) / "bag_0.mcap").write_bytes(bytes(100))
        ledger.write(TrialRecord(id=trial, phase=phase, commander=commander, time_limit=8))
    assert (prune_bags(ledger, 600, {1}, 4), ledger.with_bags()) == ("", [1, 2, 3, 5, 6, 7])
    assert "over the quota" in prune_bags(ledger, 1, {1}, 4)
    assert (ledger.with_bags(), len(ledger.records())) == ([1, 2, 3, 6, 7], 7)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_kills_at_random_moments_lose_no_acknowledged_report_and_count_none_twice(tmp_path, model, rng, monkeypatch):
    """The disk's side of it. benchmarks/kills.py does this to the real nodes."""
    monkeypatch.setattr(store_module.ContextStore, "_encode", lambda *_: biased(2))
    monkeypatch.setattr(Memory, "_pruned", lambda memory, _: memory)
    ledger, (heard, told) = Ledger(tmp_path), os.pipe()
    for _ in range(40):
        if not (child := os.fork()):
            try:
                life, store = LifeCycle(ledger), ContextStore(tmp_path, model, ledger.bag)
                while True:
                    life.commit(life.next_trial(8))
                    life.commit(life.moved_to("failed", ""))
                    os.write(told, f"{life.trial.id} ".encode())
                    catch_up(store, ledger)
            finally:
                os._exit(1)
        time.sleep(rng.uniform(0.01, 0.06))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
    os.close(told)
    acknowledged = set(map(int, os.read(heard, 1 << 16).split()))
    catch_up(store := ContextStore(tmp_path, model, ledger.bag), ledger)
    counted = [change.trial for change in store.memory.changes]
    assert counted == sorted(set(counted))
    assert set() < acknowledged <= set(counted)


@pytest.mark.parametrize("is_cut_short", [False, True])
def test_a_trial_that_is_read_as_it_is_written_gives_the_same_evidence(
    tmp_path, station, model, monkeypatch, is_cut_short
):
    (whole,) = station.bag(1).glob("*.mcap")
    content, expected = whole.read_bytes(), ContextStore(tmp_path, model, station.bag).memory.trials(model)[1]
    station.bag(3).mkdir(parents=True)
    store = ContextStore(tmp_path, model, station.bag)
    with (station.bag(3) / "bag_0.mcap").open("wb", buffering=0) as file:
        store.anticipate(3)
        for part in np.array_split(np.frombuffer(content, np.uint8), 7)[: 6 if is_cut_short else 7]:
            file.write(part)
            time.sleep(0.03)
    if not is_cut_short:
        monkeypatch.setattr("sava_ros.context.store.read_trial", None)
    store.consider(3, "failed")
    found = store.memory.trials(model)[3]
    np.testing.assert_allclose(found.value, expected.value, atol=0.02 if is_cut_short else 1e-5)
