"""`sava bench`."""

from dataclasses import asdict
from typing import Annotated

import typer

from sava_ros.cli.options import Json, ModelPath
from sava_ros.cli.output import show
from sava_ros.errors import ConfigError

USUAL = ("compact_chunk", "token_cost", "station", "help")
NAMES = (*USUAL, "model_chunk", "paper_chunk", "dino_token")


def bench(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help=f"Of {', '.join(NAMES)}.")] = None,
    model: ModelPath = "",
    trials: Annotated[int, typer.Option(min=1, max=100, help="Of 15 s each, for `station` and `dino_token`.")] = 3,
    as_json: Json = False,
) -> None:
    """Measure speed beside baselines, on a private station. By default, the first four."""
    if unknown := set(names or ()) - set(NAMES):
        raise ConfigError(f"no benchmark {min(unknown)!r}; there are: {', '.join(NAMES)}")
    from sava_ros.bench.chunks import time_chunks, time_token
    from sava_ros.bench.commands import time_command
    from sava_ros.model.card_file import find_model

    path, timings = find_model(model, "corn"), []
    for name in names or [*USUAL, *["model_chunk"] * bool(model)]:
        if name in ("station", "dino_token"):  # the others need no ROS
            from sava_ros.bench.station import time_dino_token, time_station

            timings += time_station(path, trials) if name == "station" else time_dino_token(trials)
        elif name == "paper_chunk":
            from sava_ros.bench.paper_size import time_paper_chunk

            timings += time_paper_chunk()
        elif name == "help":
            timings += time_command(name, "--help")
        elif name == "token_cost":
            timings += time_token(path)
        else:
            timings += time_chunks(name, path if name == "model_chunk" else find_model(None, "corn"))
    lines = [f"{'':<28}{'p50 ms':>10}{'p99 ms':>10}"]
    for timing in timings:
        details = ", ".join(f"{key.replace('_', ' ')} {value:g}" for key, value in timing.details.items())
        lines.append(f"{timing.name:<28}{timing.p50_ms:>10.2f}{timing.p99_ms:>10.2f}  {details}")
    show({"results": list(map(asdict, timings))}, "\n".join(lines), as_json)
