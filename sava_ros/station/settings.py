"""The launch arguments, and the station file that holds them and describes the hardware."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, field_validator, model_validator

from sava_ros.drivers.settings import CameraSettings, MarvinSettings, PiperSettings, WujiSettings
from sava_ros.errors import ConfigError, first_problem
from sava_ros.files import read_settings
from sava_ros.model.card_file import read_card, shipped_models
from sava_ros.robot.description import Settings
from sava_ros.robot.topics import Images
from sava_ros.safety.workspace import Workspace

Network = Literal["localhost", "subnet"]
Emulation = Literal["none", "servos", "physics"]
NO_MODEL = "none"
CONSOLE_PORT = 8770
ROS_NAME = r"^/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*$"


class Arguments(Settings):
    station: str = Field("", description="A YAML file of these arguments and of the hardware. Those given here win.")
    robot: str = Field("piper", description="A shipped robot's name, or a robot file. In the simulator, the task's.")
    driver: Literal["sim", "hardware", "external"] = Field(
        "sim", description="sim, hardware, or external: your own nodes supply the topics."
    )
    emulate: Emulation = Field(
        "none", description="Run the hardware drivers on emulated devices: none, servos or physics."
    )
    task: str = Field("corn", description="The simulator's task, and which shipped model is the default.")
    model: str = Field("", description="A model file, a folder with one, or none. Default: the task's shipped model.")
    instruction: str = Field("", description="For a model that reads language. Default: its own.")
    data_dir: str = Field("", description="Where trials and the context are kept. Default: under XDG_DATA_HOME.")
    policy: Literal["model", "external"] = Field(
        "model", description="model, or external: your own policy runs, and its commands and readings are corrected."
    )
    quota: float = Field(0.0, ge=0, description="Gigabytes of bags to keep; 0 keeps all.")
    record: Literal["jpeg", "raw"] = Field("jpeg", description="How raw images are kept in bags: jpeg or raw.")
    shift: str = Field("none", description="A simulated robot's hidden shift: none, bias, encoder, mixed or a file.")
    seed: int = Field(0, ge=0, lt=2**63, description="Draws the simulator's shift and scenes.")
    namespace: str = Field(
        "/sava", pattern=r"^/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*$", description="The nodes' namespace."
    )
    network: Network = Field("localhost", description="Who can discover the nodes: localhost or subnet.")
    images: Images = Field("raw", description="With driver:=external: raw, or compressed for JPEG and PNG.")
    use_sim_time: bool = Field(False, description="With driver:=external: keep time by /clock.")
    console: bool = Field(True, description="Serve the operator's web page, and the topics for RViz.")
    console_port: int = Field(CONSOLE_PORT, ge=0, le=65535, description="The page's port; 0 takes any free one.")
    console_host: str = Field(
        "127.0.0.1", description="The address that it listens on. Beyond loopback it needs a secret."
    )
    console_secret: str = Field("", description="A file that holds the secret which the page then asks for.")

    @field_validator("namespace")
    @classmethod
    def _make_absolute(cls, namespace: str) -> str:
        return "/" + namespace.lstrip("/")


class StationSettings(Arguments):
    pipers: dict[str, PiperSettings] = {}
    marvin: MarvinSettings | None = None
    hands: dict[str, WujiSettings] = {}
    cameras: dict[str, CameraSettings] = {}
    workspace: Workspace | None = None
    start_pose: dict[str, tuple[float, ...]] = {}
    remap: dict[str, Annotated[str, Field(pattern=ROS_NAME)]] = {}

    @model_validator(mode="after")
    def _require_a_stated_driver(self) -> "StationSettings":
        if (self.pipers or self.marvin) and "driver" not in self.model_fields_set:
            raise ValueError("driver is missing; expected hardware in a file that lists devices")
        return self

    @property
    def is_real(self) -> bool:
        return self.driver == "hardware" and self.emulate == "none"

    @property
    def is_simulated(self) -> bool:
        return self.driver == "sim" or self.emulate != "none"


def describe_arguments() -> dict[str, str]:
    return {
        name: f"{field.description} Default: {field.default}." if field.default != "" else f"{field.description}"
        for name, field in Arguments.model_fields.items()
    }


def _paired(settings: StationSettings) -> StationSettings:
    """In the simulator a task names its robot, and a robot its first task."""
    if settings.driver == "sim" and len(given := {"robot", "task"} & settings.model_fields_set) == 1:
        for task, file in shipped_models().items():
            pair = {"task": task, "robot": read_card(file).robot.name}
            if all(getattr(settings, name) == pair[name] for name in given):
                return settings.model_copy(update=pair)
    return settings


def read_arguments(arguments: dict[str, Any]) -> StationSettings:
    """An empty argument counts as not given."""
    if unknown := arguments.keys() - describe_arguments().keys():
        raise ConfigError(f"no argument {min(unknown)!r}; there are: {', '.join(describe_arguments())}")
    given = {name: value for name, value in arguments.items() if value != ""}
    from_file = {}
    if "station" in given:
        path = Path(given["station"]).expanduser().absolute()
        from_file, given["station"] = dict(read_settings(path, StationSettings)), str(path)
    try:
        return _paired(StationSettings(**(from_file | given)))
    except ValidationError as error:
        raise ConfigError(first_problem(error)) from error
