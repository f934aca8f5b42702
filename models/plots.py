"""Figures for reports."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from cutline.core.errors import CutlineError, plain_os_errors


def plot_precision_coverage(
    curves: Mapping[str, Sequence[tuple[float, float]]], points: Mapping[str, tuple[float, float]], file: Path
) -> None:
    """Draw (coverage, precision) pairs, both in percent. The file's suffix chooses the format."""
    from matplotlib.figure import Figure  # It takes a second to import, and most jobs draw nothing.

    figure = Figure(figsize=(7.5, 4.5), dpi=150, layout="constrained")
    kind = file.suffix.lower().removeprefix(".") or "png"
    if kind not in figure.canvas.get_supported_filetypes():
        raise CutlineError(f"Cannot draw {file}: give it a name that ends in .png, .svg or .pdf.")
    axes = figure.add_subplot(xlim=(0, 100), ylim=(0, 100), xlabel="Coverage (%)", ylabel="Precision (%)")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    # Unclipped, or a mark at 100 is cut in half.
    for label, curve in curves.items():
        if curve:
            coverage, precision = zip(*sorted(curve, key=lambda pair: (pair[0], -pair[1])), strict=True)
            axes.plot(coverage, precision, marker=".", label=label, clip_on=False)
    for (label, point), marker in zip(points.items(), cycle("s^DvPX")):
        axes.plot(*point, marker=marker, markersize=8, linestyle="none", label=label, clip_on=False)
    if axes.lines:
        figure.legend(loc="outside right upper", frameon=False)
    with plain_os_errors():
        figure.savefig(file, format=kind)


def plot_losses(title: str, curves: Mapping[str, Sequence[float]], file: Path) -> None:
    """Draw each curve's loss by epoch."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(figsize=(7.5, 4.5), dpi=100, layout="constrained")
    axes = figure.add_subplot(title=title, xlabel="Epoch", ylabel="Loss for one caption")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    for label, losses in curves.items():
        axes.plot(range(1, len(losses) + 1), losses, marker=".", label=label)
    axes.legend(frameon=False)
    figure.savefig(file)
