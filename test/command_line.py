"""Runs `sava` as a user would."""

import json
import subprocess
import sys

from sava_ros.cli.main import app

SAVA = [sys.executable, "-m", "sava_ros"]


def sava(*arguments, **options):
    return subprocess.run([*SAVA, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def sava_json(*arguments):
    result = sava(*arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def in_process(capsys, *arguments):
    """The same command line without a new interpreter, which would spend seconds on importing torch."""
    capsys.readouterr()
    app([*map(str, arguments), "--json"], standalone_mode=False)
    return json.loads(capsys.readouterr().out)
