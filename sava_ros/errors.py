"""Mistakes that a user can mend. Each message names the cause in one line."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

USER_ERROR_STATUS = 2


class SavaError(Exception):
    """The root of every error that is shown without a traceback."""


class ConfigError(SavaError):
    """A bad argument, robot file, shift file or recipe."""


class ModelError(SavaError):
    """A model file that cannot be used."""


class DataError(SavaError):
    """A trial, bag, image or store that cannot be used."""


class EvidenceError(DataError):
    """A trial that can be read, but not believed."""


class RefusedError(SavaError):
    """A request that the station's state does not allow. Nothing has changed."""


class DeviceError(SavaError):
    """An arm, hand or camera that cannot be used. The message says how to mend it."""


class SetupError(SavaError):
    """Something missing from this machine."""


def first_problem(error: "ValidationError") -> str:
    problem = error.errors()[0]
    where = ".".join(str(part) for part in problem["loc"])
    what = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "string_type" and isinstance(problem["input"], int | float):
        what += "; put it in quotes"
    return f"{where}: {what}" if where else what
