"""Reading users' small files and writing ours so that a crash leaves old or new, never half."""

import os
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from sava_ros.errors import ConfigError, DataError, first_problem

MAX_SETTINGS_BYTES = 4_000_000
T = TypeVar("T")


class _UniqueKeys(yaml.CSafeLoader):
    """YAML keeps the last of two equal keys, which could drop a limit unnoticed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.YAMLError(f"the key {key.value!r} comes again on line {key.start_mark.line + 1}")
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_settings(path: Path, schema: type[T]) -> T:
    """Parse a YAML or JSON file (JSON is YAML) and check it against `schema`."""
    try:
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            raise ConfigError(f"{path} is larger than {MAX_SETTINGS_BYTES // 10**6} MB")
        content = yaml.load(path.read_bytes(), Loader=_UniqueKeys)
        return TypeAdapter(schema).validate_python(content)
    except OSError as error:
        raise ConfigError(f"cannot read {path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise ConfigError(f"cannot parse {path}: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        raise ConfigError(f"{path}: {first_problem(error)}") from error


def read_record(path: Path, schema: type[T]) -> T:
    """Read JSON that this package wrote."""
    try:
        return TypeAdapter(schema).validate_json(path.read_bytes())
    except ValidationError as error:
        raise DataError(f"{path} is damaged or from a newer release ({first_problem(error)})") from error


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
