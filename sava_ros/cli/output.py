"""Results go to stdout and everything else to stderr."""

import json
import sys
from typing import Any

from sava_ros import cluster


def show(result: dict[str, Any], text: str, as_json: bool) -> None:
    if cluster.rank() == 0:
        print(json.dumps(result) if as_json else text)


def note(text: str) -> None:
    print(text, file=sys.stderr)
