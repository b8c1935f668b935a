"""How much to collect and how long to train. The defaults make the shipped corn model, and `recipes/` the others."""

from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from sava_ros.files import read_settings
from sava_ros.model.card import Ablation, Architecture, Method
from sava_ros.robot.description import Settings

TASK_RECIPES = Path(__file__).parent / "recipes"


class Schedule(Settings):
    steps: PositiveInt
    batch: PositiveInt
    learning_rate: PositiveFloat = 2e-3
    slices: PositiveInt = 1  # a batch is computed in this many parts, to save memory


class Recipe(Settings):
    task: str = "corn"
    method: Method = "grounded"
    ablation: Ablation = ""
    seed: NonNegativeInt = 0
    architecture: Architecture = Architecture()
    demonstrations: PositiveInt = 4000
    rollouts: NonNegativeInt = 7000
    # If set, one simulated demonstration in ten has this instruction, and keeps still.
    idle_instruction: str = ""
    # With very few demonstrations a policy learns them by heart. This share of its samples gets
    # another moment's frames and a displaced pose, which leaves it only the motion so far to go by.
    blindfold: float = Field(0.0, ge=0, lt=1)
    # With little data a shift is read only roughly. Post-training is told shifts that are off
    # by about this share of `max_shift`, so the policy learns to mend the rest itself.
    doubt: float = Field(0.0, ge=0, le=1)
    # The base policy's readings are off by about this share of `max_shift`, so it learns to aim by sight.
    # A task needs it if it has less room than the estimate has error.
    by_sight: float = Field(0.0, ge=0, le=1)
    # The flow loss takes absolute errors in place of squares. Insertions need it.
    precise: bool = False
    # The encoder takes a group's errors together. An arm with a spare joint needs it: its elbow is
    # seen only roughly, and its hand well.
    correlated: bool = False
    base: Schedule = Schedule(steps=3000, batch=256)
    adapt: Schedule = Schedule(steps=2500, batch=512, learning_rate=1.5e-3)
    pose: Schedule = Schedule(steps=20000, batch=256)
    encoder: Schedule = Schedule(steps=2000, batch=32, learning_rate=1e-3)
    paper: Schedule = Schedule(steps=6000, batch=32, learning_rate=1.5e-3)  # `memory` too

    @property
    def variant(self) -> str:
        """The folder of a run that is this recipe's own."""
        return "-".join(filter(None, (self.method, self.ablation)))


def load_recipe(path: Path | None, **overrides: object) -> Recipe:
    """The overrides, then the file, then the task's own recipe."""
    file = read_settings(path.expanduser(), Recipe) if path else Recipe()
    given = {name: getattr(file, name) for name in file.model_fields_set}
    given |= {name: value for name, value in overrides.items() if value is not None}
    own = {recipe.stem: recipe for recipe in TASK_RECIPES.glob("*.yaml")}.get(given.get("task", file.task))
    return (read_settings(own, Recipe) if own else Recipe()).model_copy(update=given)
