"""What `tables.py` measured, for people."""

import numpy as np
from matplotlib.figure import Figure


def _cell(scores):
    if not scores:
        return ""
    low, high = scores["steady_interval"]
    text = f"{100 * scores['steady']:.1f} ({100 * low:.0f} to {100 * high:.0f})"
    if "recovery" in scores:
        low, high = scores["recovery_interval"]
        text += f"; recovery {100 * scores['recovery']:.1f} ({100 * low:.0f} to {100 * high:.0f})"
    return text + f"; {scores['episodes']} episodes" * (scores["episodes"] != 400)


def markdown_tables(results):
    lines = ["Simulated success in percent, over 400 episodes, with 95% intervals."]
    for part in filter(results.get, ("steady", "tries", "workstations", "ablations")):
        tasks = results[part]
        lines += ["", f"| {part} | {' | '.join(tasks)} |", "|---" * (len(tasks) + 1) + "|"]
        for key in sorted({key for rows in tasks.values() for key in rows}):
            lines.append(f"| {key} | {' | '.join(_cell(rows.get(key)) for rows in tasks.values())} |")
    return "\n".join(lines) + "\n"


def _geometry(methods):
    figure = Figure((10, 4.2 * len(methods)), layout="constrained")
    for (matrix, plane), (method, found) in zip(
        figure.subplots(len(methods), 2, squeeze=False), methods.items(), strict=True
    ):
        labels = found["labels"]
        figure.colorbar(matrix.imshow(found["cosines"], cmap="RdBu_r", vmin=-1, vmax=1))
        matrix.set_xticks(range(len(labels)), labels, rotation=90)
        matrix.set_yticks(range(len(labels)), labels)
        matrix.set_title(f"{method}: cosines of the mean tokens")
        for number, (label, points) in enumerate(zip(labels, found["points"], strict=True)):
            plane.scatter(*np.transpose(points), 14, f"C{number // 2}", "ox"[number % 2], label=label)
        plane.legend(fontsize=7, loc="center left", bbox_to_anchor=(1, 0.5))
        plane.set_title(f"The first two components, {sum(found['explained'][:2]):.0%} of the variance")
    return figure


def _sizes(tasks):
    figure = Figure((1 + 3.2 * len(tasks), 3.2), layout="constrained")
    for axes, (task, rows) in zip(figure.subplots(1, len(tasks), squeeze=False)[0], tasks.items(), strict=True):
        for method in sorted({key.split("/")[1] for key in rows}):
            found = [(int(key.split("/")[0]), row) for key, row in rows.items() if key.endswith(f"/{method}")]
            points = sorted((at, row["steady"], *row["steady_interval"]) for at, row in found)
            degrees, rate, low, high = np.transpose(points)
            axes.plot(degrees, 100 * rate, "o-", label=method)
            axes.fill_between(degrees, 100 * low, 100 * high, alpha=0.2)
        axes.axvline(8, color="grey", linestyle=":", label="trained range")
        axes.set(title=task, xlabel="largest shift, degrees", ylabel="steady success, %", ylim=(-2, 102))
    figure.axes[0].legend()
    return figure


def draw_figures(results, folder):
    for task, methods in results.get("geometry", {}).items():
        _geometry(methods).savefig(folder / f"geometry_{task}.png")
    if "sizes" in results:
        _sizes(results["sizes"]).savefig(folder / "sizes.png")
