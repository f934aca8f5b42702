"""Figures over several seeds."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import mean, stdev

Figures = Mapping[str, float]

SEEDS = (0, 1, 2)


def over_seeds(folder: Path, name: str, measure: Callable[[int], Figures], seeds: tuple[int, ...]) -> None:
    """Print each figure's mean and standard deviation. A seed's figures are kept, and not measured again."""
    folder.mkdir(parents=True, exist_ok=True)
    found = []
    for seed in seeds:
        if not (file := folder / f"{name}-{seed}.json").exists():
            file.write_text(json.dumps(measure(seed)), "utf-8")
        found.append(json.loads(file.read_text("utf-8")))
    columns = {key: [one[key] for one in found] for key in found[0]}
    shown = (
        f"{key} {mean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")
        for key, values in columns.items()
    )
    print(f"{name}, {len(seeds)} seeds:", ", ".join(shown), flush=True)
