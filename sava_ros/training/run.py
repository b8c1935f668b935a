"""A training run: a folder that fills up stage by stage, and can be stopped at any time."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from sava_ros import cluster
from sava_ros.errors import ConfigError
from sava_ros.files import read_record, write_atomically
from sava_ros.model.card import Card
from sava_ros.model.card_file import RUN_MODEL
from sava_ros.model.devices import best_device
from sava_ros.model.model import ENCODERS, Model
from sava_ros.model.model_file import load_model, save_model
from sava_ros.training import encoder_stages, policy_stages
from sava_ros.training.demonstrations import Demonstrations
from sava_ros.training.fit import Workplace
from sava_ros.training.own_data.source import SOURCE_FILE, Source, examples_in
from sava_ros.training.recipe import Recipe
from sava_ros.training.splits import EncoderData, hold_out, split_for_encoder

COMMON_SETTINGS = {"task", "seed", "architecture", "idle_instruction"}
BASE_SETTINGS = COMMON_SETTINGS | {"demonstrations", "blindfold", "by_sight", "precise", "base"}
ADAPT_SETTINGS = BASE_SETTINGS | {"adapt", "doubt"}
POSE_SETTINGS = ADAPT_SETTINGS | {"rollouts", "correlated", "pose"}


class Run:
    """The methods share the demonstrations and the base policy; each has a folder for the rest.

    A run that has imported demonstrations uses the data that it is given, and never the simulator.
    """

    def __init__(self, folder: Path, recipe: Recipe) -> None:
        if recipe.ablation and (recipe.method != "paper" or not recipe.architecture.is_compact):
            raise ConfigError("an ablation needs method: paper, and the compact backbones")
        self._shared, self._own, self._recipe = folder, folder / recipe.variant, recipe
        self._is_imported, self._suffix = (folder / SOURCE_FILE).exists(), ""
        if not self._is_imported:
            from sava_ros.training.collect import simulated_source

            self._source = simulated_source(recipe)
            return
        self._source = read_record(folder / SOURCE_FILE, Source)
        if self._source.image_size != recipe.architecture.image_size:
            raise ConfigError(f"{folder} was imported at image_size {self._source.image_size}; use the same --recipe")
        counts = {"demonstrations": len(self.demonstrations()), "rollouts": len(self.rollouts())}
        # More rollouts come later, and only the stages that use them are done again.
        self._recipe, self._suffix = recipe.model_copy(update=counts), f"-{counts['rollouts']}"

    def demonstrations(self) -> list[Path]:
        if self._is_imported:
            return examples_in(self._shared / "demonstrations")
        from sava_ros.training.collect import collect, demonstrate

        folder = self._claim(self._shared / "demonstrations", COMMON_SETTINGS)
        return collect(partial(demonstrate, self._recipe), folder, self._recipe.demonstrations)

    def rollouts(self) -> list[Path]:
        if self._is_imported:
            return examples_in(self._shared / "rollouts")
        from sava_ros.training.collect import collect, roll_out

        if self._recipe.method == "grounded":
            policy, folder = self._adapted(), self._claim(self._own / "rollouts", ADAPT_SETTINGS)
        else:  # the base policy's, which `memory` and the ablations learn from too
            policy, folder = self._base(), self._claim(self._shared / "paper/rollouts", BASE_SETTINGS)
        return collect(partial(roll_out, self._recipe, policy), folder, self._recipe.rollouts)

    def train(self) -> Path:
        """Do whatever is still to do, and return the finished model."""
        last = {"grounded": self._encoder, "shift-data": self._adapted}.get(self._recipe.method, self._paper)()
        if cluster.rank() == 0:
            write_atomically(self._own / RUN_MODEL, last.read_bytes())
        cluster.wait_for_all()
        return self._own / RUN_MODEL

    def adopt_base(self, finished: Path) -> None:
        """Take that model's base policy in place of training one, so that methods are compared on the same one."""

        def take(_: Workplace) -> Model:
            model = load_model(finished)
            model.card = model.card.model_copy(update={"held_out": {}})
            return model

        self._stage(self._shared / "base", BASE_SETTINGS, take)

    def _base(self) -> Path:
        def train(place: Workplace) -> Model:
            demonstrations, source = self._load_demonstrations(), self._source
            statistics = demonstrations.statistics(source.robot)
            card = Card(
                **source.model_dump(include={"robot", "task", "instruction", "time_limit"}),
                method="grounded",
                trained_on="simulation" if source.simulated else "hardware",
                architecture=self._recipe.architecture,
                statistics=statistics.model_copy(update={"standing_offset": source.standing_offset}),
                recipe={},
            )
            model = self._fresh(card)
            policy_stages.train_base(model, demonstrations, self._recipe, place)
            if self._is_imported:
                unseen = Demonstrations(hold_out(self.demonstrations())[1], self._recipe.architecture)
                _note_held_out(model, policy_stages.check_policy(model, unseen, place))
            return model

        return self._stage(self._shared / "base", BASE_SETTINGS, train)

    def _adapted(self) -> Path:
        def train(place: Workplace) -> Model:
            model = self._from_base()
            policy_stages.adapt_to_shifts(model, self._load_demonstrations(), self._recipe, place)
            return model

        return self._stage(self._own / "adapt", ADAPT_SETTINGS, train)

    def _pose(self) -> Path:
        def train(place: Workplace) -> Model:
            paths, model = self._encoder_data().pose, load_model(self._adapted(), best_device())
            encoder_stages.train_pose(model, paths, self._recipe, place)
            return model

        return self._stage(self._own / f"pose{self._suffix}", POSE_SETTINGS, train)

    def _encoder(self) -> Path:
        def train(place: Workplace) -> Model:
            model, data = load_model(self._pose(), best_device()), self._encoder_data()
            encoder_stages.train_encoder(model, data, self._recipe, place)
            _note_held_out(model, encoder_stages.check_encoder(model, data, place))
            return model

        return self._stage(self._own / f"encoder{self._suffix}", POSE_SETTINGS | {"encoder"}, train)

    def _paper(self) -> Path:
        def train(place: Workplace) -> Model:
            rollouts, model = self.rollouts(), self._from_base()
            policy_stages.adapt_to_rollouts(model, self._load_demonstrations(), rollouts, self._recipe, place)
            return model

        if not self._recipe.rollouts:
            raise ConfigError(
                f"the {self._recipe.method} method learns from rollouts; collect some with a grounded model first"
            )
        return self._stage(self._own / f"joint{self._suffix}", BASE_SETTINGS | {"rollouts", "paper"}, train)

    def _stage(self, folder: Path, settings: set[str], train: Callable[[Workplace], Model]) -> Path:
        result = self._claim(folder, settings) / RUN_MODEL
        place = Workplace(folder / f"{folder.name}.checkpoint", self._shared / "features")
        if not result.exists():
            model = train(place)
            recipe = self._recipe.model_dump(include=settings | {"method"})
            model.card = model.card.model_copy(update={"recipe": recipe})
            cluster.wait_for_all()
            if cluster.rank() == 0:
                save_model(model, result)
                place.checkpoint.unlink(missing_ok=True)
            cluster.wait_for_all()
        return result

    def _claim(self, folder: Path, settings: set[str]) -> Path:
        """Work that was done under other settings is neither reused nor overwritten."""
        note = folder / "recipe.json"
        if not note.exists():
            write_atomically(
                note, json.dumps(self._recipe.model_dump(mode="json", include=settings), indent=1).encode()
            )
        found = read_record(note, Recipe)
        if changed := [name for name in sorted(settings) if getattr(found, name) != getattr(self._recipe, name)]:
            raise ConfigError(f"{folder} was made with another {', '.join(changed)}; delete it or choose another --out")
        return folder

    def _fresh(self, card: Card) -> Model:
        torch.manual_seed(self._recipe.seed)
        return Model(card).requires_grad_(False).to(best_device())

    def _from_base(self) -> Model:
        """The frame backbone starts from the policy's, where they are of one kind."""
        base = load_model(self._base(), best_device())
        model = self._fresh(base.card.model_copy(update=self._recipe.model_dump(include={"method", "ablation"})))
        model.backbone, model.base = base.backbone, base.base
        architecture = self._recipe.architecture
        if self._recipe.method in ENCODERS and architecture.frame_backbone == architecture.observation_backbone:
            model.encoder.backbone.load_state_dict(base.backbone.state_dict())
        return model

    def _load_demonstrations(self) -> Demonstrations:
        """Without a simulator to evaluate in, some are kept back to measure the policy on."""
        paths = self.demonstrations()
        return Demonstrations(hold_out(paths)[0] if self._is_imported else paths, self._recipe.architecture)

    def _encoder_data(self) -> EncoderData:
        return split_for_encoder(self.demonstrations(), self.rollouts())


def _note_held_out(model: Model, figures: dict[str, float]) -> None:
    model.card = model.card.model_copy(update={"held_out": model.card.held_out | figures})
