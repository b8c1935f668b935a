import shutil

import pytest

from sava_ros.claims import claim_folder, claim_node
from sava_ros.errors import ConfigError, RefusedError
from sava_ros.station.graph import plan_nodes
from sava_ros.station.ledger import Ledger
from sava_ros.station.life_cycle import LifeCycle
from sava_ros.station.settings import read_arguments


def life_at(folder, *phases):
    life = LifeCycle(Ledger(folder))
    for phase in phases:
        life.commit(life.next_trial(8) if phase == "started" else life.moved_to(phase, "why"))
    return life


@pytest.mark.parametrize(
    ("phases", "trial_id", "cause"),
    [
        ([], 0, "no trial"),
        (["started", "failed"], 0, "already reported as failed"),
        (["started", "succeeded"], 1, "already reported as succeeded"),
        (["started", "aborted"], 0, r"aborted \(why\)"),
        (["started", "failed", "started"], 1, "only the newest trial, 2"),
    ],
)
def test_reports_that_are_refused(tmp_path, phases, trial_id, cause):
    with pytest.raises(RefusedError, match=cause):
        life_at(tmp_path, *phases).check_report(trial_id, "")


@pytest.mark.parametrize("limit", [-1, float("nan"), float("inf")])
def test_a_time_limit_must_be_sane(tmp_path, limit):
    with pytest.raises(RefusedError, match="time_limit"):
        life_at(tmp_path).check_start(limit)


def test_a_restart_aborts_the_open_trial_and_remembers_the_last_failure(tmp_path):
    life_at(tmp_path, "started", "failed", "started")
    restarted = life_at(tmp_path)
    assert (restarted.trial.id, restarted.phase, restarted.last_failure) == (2, "aborted", 1)


def test_deleting_trials_never_brings_an_id_back(tmp_path):
    life_at(tmp_path, "started", "failed")
    shutil.rmtree(tmp_path / "trials")
    assert life_at(tmp_path, "started").trial.id == 2


def test_a_namespace_and_a_folder_take_one_station(tmp_path):
    with claim_node("/claimed", "policy"), claim_folder(tmp_path, "recorder"):
        with pytest.raises(RefusedError, match="already running in /claimed"):
            plan_nodes(read_arguments({"namespace": "claimed"}))
        with pytest.raises(RefusedError, match="another station is using"):
            claim_folder(tmp_path, "recorder")
    assert len(plan_nodes(read_arguments({"namespace": "claimed"}))) == 5


def test_simulated_robots_do_not_share_a_context():
    def data_dir(**arguments):
        plans = plan_nodes(read_arguments({"namespace": "unused", **arguments}))
        return next(plan for plan in plans if plan.name == "encoder").parameters["data_dir"]

    stations = [{}, {"shift": "bias"}, {"shift": "bias", "seed": "1"}, {"shift": "encoder"}, {"driver": "external"}]
    assert len({data_dir(**arguments) for arguments in stations}) == len(stations)
    assert data_dir(shift="bias") == data_dir(shift="bias")


def test_only_the_simulator_is_told_the_shift():
    plans = plan_nodes(read_arguments({"namespace": "unused", "shift": "bias", "seed": "3"}))
    assert [plan.name for plan in plans if plan.parameters.keys() & {"shift", "seed"}] == ["simulator"]


def test_arguments_win_over_the_station_file(tmp_path):
    (tmp_path / "station.yaml").write_text("shift: bias\nseed: 4\n")
    settings = read_arguments({"station": str(tmp_path / "station.yaml"), "seed": "5", "shift": ""})
    assert (settings.shift, settings.seed) == ("bias", 5)
    (tmp_path / "station.yaml").write_text("shfit: bias\n")
    with pytest.raises(ConfigError, match="shfit"):
        read_arguments({"station": str(tmp_path / "station.yaml")})
