"""Runs `sava` as a user would."""

import json
import subprocess
import sys

SAVA = [sys.executable, "-m", "sava_ros"]


def sava(*arguments, **options):
    return subprocess.run([*SAVA, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def sava_json(*arguments):
    result = sava(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
