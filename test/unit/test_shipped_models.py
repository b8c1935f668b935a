"""Every task's default model, and the recipe that makes it."""

import pytest

from sava_ros.evaluation.episode import Protocol, run_episode
from sava_ros.model.card_file import find_model, read_card
from sava_ros.robot.shift import episode_shifts
from sava_ros.sim.simulation import TASKS
from sava_ros.station.settings import read_arguments
from sava_ros.training.recipe import Recipe, load_recipe


@pytest.fixture(params=TASKS)
def path(request):
    return find_model(None, request.param)


def test_it_is_small_and_made_by_its_tasks_recipe(path):
    assert path.stat().st_size <= 15_000_000
    card = read_card(path)
    made_by, recipe = Recipe(**card.recipe), load_recipe(None, task=card.task)
    assert made_by.model_dump(exclude={"paper"}) == recipe.model_dump(exclude={"paper"})


def test_it_fails_under_a_shift_and_succeeds_after_one_report(path):
    card = read_card(path)
    protocol, shifts = Protocol(card.task, path, "grounded", 1, 1, 5), episode_shifts("bias", card.robot, 5, 6)
    outcomes = [run_episode(protocol, episode) for episode in enumerate(shifts)]
    assert sum(outcome.first_success is None for outcome in outcomes) >= 5
    assert sum(outcome.steady for outcome in outcomes) >= 3


@pytest.mark.parametrize(
    ("given", "task", "robot"),
    [
        ({"task": "ring"}, "ring", "marvin_wuji"),
        ({"robot": "piper_x"}, "marker", "piper_x"),
        ({"robot": "piper"}, "corn", "piper"),
        ({"task": "marker", "driver": "external"}, "marker", "piper"),
    ],
)
def test_in_the_simulator_alone_a_task_and_its_robot_name_each_other(given, task, robot):
    settings = read_arguments(given)
    assert (settings.task, settings.robot) == (task, robot)


def test_a_recipe_file_changes_only_what_it_names_of_its_tasks_recipe(tmp_path):
    (file := tmp_path / "recipe.yaml").write_text("task: tube\nrollouts: 8\nseed: 1")
    wanted = load_recipe(None, task="tube").model_copy(update={"rollouts": 8, "seed": 2})
    assert wanted.precise
    assert load_recipe(file, seed=2, task=None) == wanted
