"""A training run: a folder that fills up stage by stage, and can be stopped at any time."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from sava_ros.errors import ConfigError
from sava_ros.files import write_atomically
from sava_ros.model.card import Card
from sava_ros.model.card_file import RUN_MODEL
from sava_ros.model.model import Model
from sava_ros.model.model_file import load_model, save_model
from sava_ros.robot.description import load_robot
from sava_ros.sim.simulation import find_task
from sava_ros.training import encoder_stages, policy_stages
from sava_ros.training.collect import ROLLOUTS_PER_STATION, collect, demonstrate, roll_out
from sava_ros.training.demonstrations import Demonstrations
from sava_ros.training.recipe import Recipe

POSE_SHARE, HELD_OUT_SHARE = 0.6, 0.06
COMMON_SETTINGS = {"task", "seed", "architecture"}
BASE_SETTINGS = COMMON_SETTINGS | {"demonstrations", "base"}


class Run:
    """Both methods share the demonstrations and the base policy; each has a folder for the rest."""

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        self._recipe, self._task = recipe, find_task(recipe.task)
        self._shared, self._own = folder, folder / recipe.method

    def demonstrations(self) -> list[Path]:
        folder = self._claim(self._shared / "demonstrations", COMMON_SETTINGS)
        return collect(partial(demonstrate, self._recipe), folder, self._recipe.demonstrations)

    def rollouts(self) -> list[Path]:
        if self._recipe.method == "grounded":
            policy, settings = self._adapted(), BASE_SETTINGS | {"adapt"}
        else:
            policy, settings = self._base(), BASE_SETTINGS
        folder = self._claim(self._own / "rollouts", settings)
        return collect(partial(roll_out, self._recipe, policy), folder, self._recipe.rollouts)

    def train(self) -> Path:
        """Do whatever is still to do, and return the finished model."""
        last = self._encoder() if self._recipe.method == "grounded" else self._paper()
        write_atomically(self._own / RUN_MODEL, last.read_bytes())
        return self._own / RUN_MODEL

    def _base(self) -> Path:
        def train(checkpoint: Path) -> Model:
            demonstrations, robot = self._load_demonstrations(), load_robot(self._task.robot)
            card = Card(
                robot=robot,
                task=self._task.name,
                instruction=self._task.instruction,
                method=self._recipe.method,
                trained_on="simulation",
                time_limit=self._task.time_limit,
                architecture=self._recipe.architecture,
                statistics=demonstrations.statistics(robot),
                recipe={},
            )
            model = self._fresh(card)
            policy_stages.train_base(model, demonstrations, self._recipe, checkpoint)
            return model

        return self._stage(self._shared / "base", BASE_SETTINGS, train)

    def _adapted(self) -> Path:
        def train(checkpoint: Path) -> Model:
            model = self._from_base()
            policy_stages.adapt_to_shifts(model, self._load_demonstrations(), self._recipe, checkpoint)
            return model

        return self._stage(self._own / "adapt", BASE_SETTINGS | {"adapt"}, train)

    def _pose(self) -> Path:
        def train(checkpoint: Path) -> Model:
            paths = self.demonstrations() + self._split_rollouts()[0]
            model = load_model(self._adapted())
            encoder_stages.train_pose(model, paths, self._recipe, checkpoint)
            return model

        return self._stage(self._own / "pose", BASE_SETTINGS | {"adapt", "rollouts", "pose"}, train)

    def _encoder(self) -> Path:
        def train(checkpoint: Path) -> Model:
            model, (_, fitted, held_out) = load_model(self._pose()), self._split_rollouts()
            encoder_stages.train_encoder(model, fitted, self._recipe, checkpoint)
            model.card = model.card.model_copy(update={"held_out": encoder_stages.check_encoder(model, held_out)})
            return model

        return self._stage(self._own / "encoder", BASE_SETTINGS | {"adapt", "rollouts", "pose", "encoder"}, train)

    def _paper(self) -> Path:
        def train(checkpoint: Path) -> Model:
            rollouts, model = self.rollouts(), self._from_base()
            policy_stages.adapt_to_rollouts(model, self._load_demonstrations(), rollouts, self._recipe, checkpoint)
            return model

        return self._stage(self._own / "joint", BASE_SETTINGS | {"rollouts", "paper"}, train)

    def _stage(self, folder: Path, settings: set[str], train: Callable[[Path], Model]) -> Path:
        result, checkpoint = self._claim(folder, settings) / RUN_MODEL, folder / f"{folder.name}.checkpoint"
        if not result.exists():
            model = train(checkpoint)
            model.card = model.card.model_copy(
                update={"recipe": self._recipe.model_dump(include=settings | {"method"})}
            )
            save_model(model, result)
            checkpoint.unlink(missing_ok=True)
        return result

    def _claim(self, folder: Path, settings: set[str]) -> Path:
        """Work that was done under other settings is neither reused nor overwritten."""
        note, wanted = folder / "recipe.json", self._recipe.model_dump(mode="json", include=settings)
        if not note.exists():
            write_atomically(note, json.dumps(wanted, indent=1).encode())
        found = json.loads(note.read_bytes())
        if changed := [name for name in wanted if found.get(name) != wanted[name]]:
            raise ConfigError(f"{folder} was made with another {', '.join(changed)}; delete it or choose another --out")
        return folder

    def _fresh(self, card: Card) -> Model:
        torch.manual_seed(self._recipe.seed)
        return Model(card).requires_grad_(False)

    def _from_base(self) -> Model:
        """The frame backbone starts from the policy's, where they are of one kind."""
        base = load_model(self._base())
        model = self._fresh(base.card.model_copy(update={"method": self._recipe.method}))
        model.backbone, model.base = base.backbone, base.base
        if self._recipe.architecture.frame_backbone == self._recipe.architecture.observation_backbone:
            model.encoder.backbone.load_state_dict(base.backbone.state_dict())
        return model

    def _load_demonstrations(self) -> Demonstrations:
        return Demonstrations(self.demonstrations(), self._recipe.architecture)

    def _split_rollouts(self) -> tuple[list[Path], list[Path], list[Path]]:
        """For the pose head, for the encoder, and held out. A station's rollouts stay together."""
        paths = self.rollouts()
        stations = len(paths) // ROLLOUTS_PER_STATION
        ends = [round(stations * POSE_SHARE), stations - max(1, round(stations * HELD_OUT_SHARE)), stations]
        pose, fitted, held_out = (end * ROLLOUTS_PER_STATION for end in ends)
        return paths[:pose], paths[pose:fitted], paths[fitted:held_out]
